// Neighbouring files and values were mostly made alike, so a search starts with what fitted them.
#pragma once

#include <algorithm>
#include <mutex>
#include <vector>

namespace lanecrypt {

// The last few things that fitted. Any thread may read it and add to it.
template <typename Fit, std::size_t Most = 8>
class Recent {
public:
    void note(const Fit& fit) const {
        const std::scoped_lock lock(mutex_);
        std::erase(fits_, fit);
        fits_.insert(fits_.begin(), fit);
        if (fits_.size() > Most) {
            fits_.pop_back();
        }
    }

    // The latest first.
    [[nodiscard]] std::vector<Fit> all() const {
        const std::scoped_lock lock(mutex_);
        return fits_;
    }

    // For indices: each one below `count`, starting with those that fitted.
    [[nodiscard]] std::vector<Fit> order(Fit count) const {
        const std::vector<Fit> first = all();
        std::vector<Fit> indices = first;
        for (Fit index = 0; index < count; ++index) {
            if (std::ranges::find(first, index) == first.end()) {
                indices.push_back(index);
            }
        }
        return indices;
    }

private:
    mutable std::mutex mutex_;
    mutable std::vector<Fit> fits_;
};

} // namespace lanecrypt
