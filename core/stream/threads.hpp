// One allowance of threads, shared between the files of a run and the work within each.
#pragma once

#include "os/process.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace lanecrypt {

class ThreadBudget {
public:
    // `threads` includes the caller's own.
    explicit ThreadBudget(unsigned threads) : spare_(static_cast<int>(threads) - 1) {}

    [[nodiscard]] bool take();
    // How many take() would give just now.
    [[nodiscard]] std::size_t spare() const { return static_cast<std::size_t>(std::max(0, spare_.load())); }
    void give_back() { ++spare_; }
    // For a thread that had given its place back while it waited.
    void reclaim() { --spare_; }

private:
    std::atomic<int> spare_;
};

// Threads drawn from a budget, and joined at the end of the scope.
class Helpers {
public:
    explicit Helpers(ThreadBudget& budget) : budget_(budget) {}
    Helpers(const Helpers&) = delete;
    Helpers& operator=(const Helpers&) = delete;
    ~Helpers();

    // False if the budget or the system has no thread to give. `work` must not throw.
    bool start(const std::function<void()>& work);

private:
    ThreadBudget& budget_;
    std::vector<std::thread> threads_;
};

} // namespace lanecrypt
