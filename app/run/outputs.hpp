// Where each file of a run is written, and whether it may be.
#pragma once

#include "run/mirror.hpp"
#include "run/places.hpp"
#include "run/task.hpp"

#include <unordered_map>

namespace lanecrypt::app {

class Outputs {
public:
    // Fails the inputs that have no output of their own.
    Outputs(const RunOptions& options, const Operation& operation, Inputs& inputs,
            const ProtectedFiles& protected_files);

    [[nodiscard]] std::string name_for(const Input& input) const;

    // Any thread may call these.
    // Gives the task its target, and any older output that it may keep, or refuses.
    void aim(FileTask& task);
    // Drops that older output for a new one. False if that isn't allowed.
    bool replace_older(FileTask& task) const;
    [[nodiscard]] Phrase way_to_replace(const FileTask& task) const;
    // Runs `settle`, which gives the task's output its name, unless the folder takes that for another output's.
    void claim(const FileTask& task, const std::function<void()>& settle);

    [[nodiscard]] Mirror& mirror() { return mirror_; }

private:
    // Files, by the key of a place.
    using Index = std::vector<std::pair<std::size_t, std::size_t>>;

    void check_options() const;
    void index_inputs();
    void settle_claims(std::deque<Input>& files);
    void settle_claim_on_input(const std::string& place, const Input& claimant, std::deque<Input>& files) const;
    [[nodiscard]] bool follows_links(const Input& input) const;
    [[nodiscard]] std::string place_for(const Input& input, Places& places) const;
    [[nodiscard]] std::optional<std::string> role_of(const OutputTarget& target) const;
    void aim_at_input(FileTask& task) const;
    void check(FileTask& task) const;

    const RunOptions& options_;
    const Operation& operation_;
    const std::deque<Input>& files_;
    const ProtectedFiles& protected_files_;
    Mirror mirror_;
    std::vector<std::pair<FileIdentity, std::size_t>> by_identity_; // the inputs that no output may replace, sorted
    Index by_place_;                                                // the same

    std::mutex mutex_;
    Places places_;
    std::unordered_map<std::size_t, std::vector<std::size_t>>
        twins_; // files whose outputs differ only in spelling, once settled
};

} // namespace lanecrypt::app
