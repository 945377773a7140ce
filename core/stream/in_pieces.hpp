// Independent work, shared out among the threads that a budget can spare.
#pragma once

#include "stream/threads.hpp"

#include <algorithm>
#include <exception>
#include <mutex>

namespace lanecrypt {

// Gives `work` each piece of 0 to `count`, until it returns false or throws. Returns how much it was given, which has
// no gaps. Of several errors, the earliest piece's is thrown.
inline std::size_t in_pieces(ThreadBudget& budget, std::size_t count, std::size_t piece,
                             const std::function<bool(std::size_t first, std::size_t size)>& work) {
    std::mutex mutex;
    std::size_t next = 0;
    std::size_t failed_at = count;
    std::exception_ptr failure;
    const auto drain = [&] {
        std::unique_lock lock(mutex);
        while (next < count) {
            const std::size_t first = next;
            const std::size_t size = std::min(piece, count - first);
            next += size;
            lock.unlock();
            std::exception_ptr error;
            bool goes_on = false;
            try {
                goes_on = work(first, size);
            } catch (...) {
                error = std::current_exception();
            }
            lock.lock();
            count = goes_on ? count : next;
            if (error && first < failed_at) {
                failed_at = first;
                failure = error;
            }
        }
    };
    {
        Helpers helpers(budget);
        for (std::size_t pieces = (count + piece - 1) / piece; pieces > 1 && helpers.start(drain);) {
            --pieces;
        }
        drain();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    return count;
}

} // namespace lanecrypt
