#include "stream/threads.hpp"

#include <sched.h>

#include <algorithm>
#include <system_error>

namespace lanecrypt {

unsigned available_cores() {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return static_cast<unsigned>(CPU_COUNT(&allowed));
    }
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

bool ThreadBudget::take() {
    int spare = spare_;
    while (spare > 0 && !spare_.compare_exchange_weak(spare, spare - 1)) {
    }
    return spare > 0;
}

Helpers::~Helpers() {
    // While this thread only waits, the last file's work may use its core.
    budget_.give_back();
    for (std::thread& thread : threads_) {
        thread.join();
    }
    budget_.reclaim();
}

bool Helpers::start(const std::function<void()>& work) {
    if (!budget_.take()) {
        return false;
    }
    try {
        threads_.emplace_back([this, work] {
            work();
            budget_.give_back();
        });
        return true;
    } catch (const std::system_error&) {
        budget_.give_back();
        return false;
    }
}

} // namespace lanecrypt
