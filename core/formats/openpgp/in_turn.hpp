// A step within a parallel transform that must take the segments in order, such as a hash. While one thread is in
// it, the others read, decipher and write.
#pragma once

#include "stream/plan.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace lanecrypt::openpgp {

class InTurn {
public:
    // Waits until every segment before this one has had its turn.
    template <typename Step>
    void run(const Segment& segment, Step step) {
        // The step is the bottleneck, and would stand idle while a sleeping thread was woken. One takes about this
        // long.
        const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
        while (offset_ != segment.offset && std::chrono::steady_clock::now() < patience) {
            std::this_thread::yield();
        }
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return offset_ == segment.offset || failure_; });
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        lock.unlock();
        step();
        lock.lock();
        offset_ += segment.data.size();
        changed_.notify_all();
    }

    // For all work that leads up to a turn. If it fails, so do those who would wait for that turn for ever.
    template <typename Work>
    auto guard(Work work) {
        try {
            return work();
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            failure_ = std::current_exception();
            changed_.notify_all();
            throw;
        }
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::atomic<std::uint64_t> offset_ = 0;
    std::exception_ptr failure_;
};

} // namespace lanecrypt::openpgp
