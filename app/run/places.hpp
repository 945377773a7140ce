// Whether two paths lead to one place. A folder may ignore case, and on exFAT each spelling even has its own inode.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace lanecrypt::app {

class Places {
public:
    // From the root, with no link but perhaps the last name. A path costs only what it doesn't share with the one
    // before.
    std::string of(const std::string& path);
    // Equal for places that any folder might take for the same.
    static std::size_t key_of(const std::string& place);
    // For places with one key. Spellings that differ are the same only if a file shows it.
    bool are_same(const std::string& place, const std::string& other);

private:
    struct Step {
        std::size_t size; // of the folder as it was given
        std::string resolved;
    };

    [[nodiscard]] std::string step_into(const std::string& resolved, const std::string& name) const;

    int links_left_ = 8;
    std::string given_;
    std::vector<Step> steps_;
    std::set<std::string> minding_case_; // folders
};

} // namespace lanecrypt::app
