#include "stream/threads.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <system_error>

namespace lanecrypt {

namespace {

// Linux may leave a new thread waiting behind its parent for tens of milliseconds, with another core idle.
// Forbidding this core for a moment moves it at once.
void move_off_this_core([[maybe_unused]] std::thread& thread) {
#if defined(__linux__) && defined(CPU_CLR)
    cpu_set_t allowed;
    const int here = sched_getcpu();
    if (here >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cpu_set_t others = allowed;
        CPU_CLR(static_cast<std::size_t>(here), &others);
        pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
        pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
    }
#endif
}

} // namespace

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
        move_off_this_core(threads_.back());
        return true;
    } catch (const std::system_error&) {
        budget_.give_back();
        return false;
    }
}

} // namespace lanecrypt
