// What a run is told about its files.
#pragma once

#include "ui/progress.hpp"

#include <algorithm>
#include <vector>

namespace lanecrypt::app {

struct RunOptions {
    std::vector<std::string> files{};
    std::optional<std::string> list{}; // a file of more names
    bool zero_ended = false;           // each of those
    bool can_walk = false;             // the command has options for folders
    bool recursive = false;
    std::vector<std::string> include{};
    std::vector<std::string> exclude{};
    bool leaves_repositories = false; // a walk keeps out of .git

    std::optional<std::string> output{};
    std::optional<std::string> output_dir{};
    std::optional<std::string> report{};
    bool force = false;
    bool sync = true;
    bool preserve = false;
    bool skip_existing = false;
    bool dry_run = false;

    unsigned threads = 1;
    Progress::When progress = Progress::When::never;

    // Whether the files come from a walk or a list.
    [[nodiscard]] bool is_tree() const { return recursive || list; }
    [[nodiscard]] bool has_many() const { return is_tree() || files.size() > 1; }
    [[nodiscard]] bool reads_standard_input() const {
        return std::ranges::count(files, "-") > 0 || (list ? list == "-" : files.empty());
    }
    [[nodiscard]] bool writes_standard_output() const {
        return output ? output == "-" : reads_standard_input() && !is_tree();
    }
};

} // namespace lanecrypt::app
