#include "stream/threads.hpp"

namespace lanecrypt {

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
        hint_other_core(threads_.back());
        return true;
    } catch (const std::exception&) { // no thread, or no memory for one
        budget_.give_back();
        return false;
    }
}

} // namespace lanecrypt
