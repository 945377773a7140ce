#include "run/outputs.hpp"

#include "base/failure.hpp"
#include "operation/file_names.hpp"
#include "run/removal.hpp"

namespace lanecrypt::app {
namespace {

template <typename Key>
auto all_with(const std::vector<std::pair<Key, std::size_t>>& index, Key key) {
    return std::ranges::equal_range(index, key, {}, &std::pair<Key, std::size_t>::first);
}

Refusal shared_output(const std::string& name, const Input& first, const char* why) {
    return {Failure::usage,
            {"its output ", name, " is also that of ", first.path, why},
            "run it separately, with another output"};
}

} // namespace

Outputs::Outputs(const RunOptions& options, const Operation& operation, Inputs& inputs,
                 const ProtectedFiles& protected_files)
    : options_(options), operation_(operation), files_(inputs.files), protected_files_(protected_files),
      mirror_(options.output_dir) {
    check_options();
    index_inputs();
    if (files_.size() > 1) {
        settle_claims(inputs.files);
    }
}

void Outputs::check_options() const {
    if (options_.output && (files_.size() > 1 || (files_.size() == 1 && files_[0].origin == Input::Origin::walked))) {
        throw Error(Failure::usage,
                    options_.recursive ? "-o names one output, not a folder's"
                                       : concat("-o names one output, but there are ", files_.size(), " inputs"),
                    "use --output-dir");
    }
    if (operation_.replaces_inputs() && std::ranges::count(files_, "-", &Input::path) > 0) {
        throw Error(Failure::usage, "standard input can't be replaced", "name a file to change");
    }
    if (!options_.output_dir) {
        return;
    }
    if (std::ranges::count(files_, "-", &Input::path) > 0) {
        throw Error(Failure::usage, "standard input has no name to use in --output-dir", "use -o");
    }
    const auto folder = status_of(*options_.output_dir);
    if (folder ? folder->kind != FileKind::folder : !options_.is_tree() || options_.output_dir->empty()) {
        throw Error(Failure::io,
                    concat("can't write into ", *options_.output_dir, ": ",
                           folder ? "Not a directory" : "No such file or directory"),
                    "--output-dir takes a directory that exists");
    }
}

void Outputs::index_inputs() {
    for (std::size_t index = 0; index < files_.size(); ++index) {
        if (const Input& input = files_[index]; input.identity && input.skipped.empty()) {
            by_identity_.emplace_back(*input.identity, index);
            by_place_.emplace_back(Places::key_of(places_.of(input.path)), index);
        }
    }
    std::ranges::sort(by_identity_);
    std::ranges::sort(by_place_);
}

std::string Outputs::place_for(const Input& input, Places& places) const {
    const std::string name = name_for(input);
    return places.of(follows_links(input) ? without_links(name) : name);
}

// A name alone doesn't show that a file is an earlier run's output. Its claimant compares the two, and fails if they
// differ.
void Outputs::settle_claim_on_input(const std::string& place, const Input& claimant, std::deque<Input>& files) const {
    const bool resumes = options_.skip_existing || operation_.policy().removing;
    for (const auto& [key, index] : all_with(by_place_, Places::key_of(place))) {
        Input& input = files[index];
        if (&input != &claimant && input.origin == Input::Origin::walked && Places().of(input.path) == place) {
            input.is_claimed = true;
            if (operation_.has_values() || (operation_.purpose() == Purpose::decrypt && resumes)) {
                input.skipped = "another file's output";
            }
        }
    }
}

// Even with --force, one output of a run must not replace another.
void Outputs::settle_claims(std::deque<Input>& files) {
    Places output_places;
    std::unordered_multimap<std::size_t, std::size_t> claims;
    for (std::size_t index = 0; index < files.size(); ++index) {
        Input& input = files[index];
        input.failure = !input.is_due() ? input.failure : failure_of([&] {
            const std::string place = place_for(input, output_places);
            if (input.origin == Input::Origin::walked && place == places_.of(input.path)) {
                return;
            }
            const std::size_t key = Places::key_of(place);
            for (auto [claim, end] = claims.equal_range(key); claim != end; ++claim) {
                if (place_for(files[claim->second], output_places) == place) {
                    throw shared_output(name_for(input), files[claim->second], "");
                }
                twins_.try_emplace(key);
            }
            claims.emplace(key, index);
            settle_claim_on_input(place, input, files);
        });
    }
    // One that has turned out to be another's output needs none of its own.
    for (Input& input : files) {
        input.failure = input.skipped.empty() ? input.failure : nullptr;
    }
}

void Outputs::claim(const FileTask& task, const std::function<void()>& settle) {
    if (twins_.empty()) {
        settle();
        return;
    }
    const std::scoped_lock lock(mutex_);
    const std::string place = place_for(task.found, places_);
    const auto group = twins_.find(Places::key_of(place));
    for (const std::size_t twin : group != twins_.end() ? group->second : std::vector<std::size_t>{}) {
        if (places_.are_same(place, place_for(files_[twin], places_))) {
            throw shared_output(task.target->name, files_[twin], ", as that folder ignores case");
        }
    }
    settle();
    if (group != twins_.end()) {
        group->second.push_back(task.index);
    }
}

bool Outputs::follows_links(const Input& input) const {
    return options_.output || !options_.is_tree() || (!options_.output_dir && input.origin == Input::Origin::named);
}

std::string Outputs::name_for(const Input& input) const {
    if (options_.output || input.path == "-") {
        return options_.output.value_or("-");
    }
    const std::string leaf = split_path(input.path).second;
    const auto own = operation_.output_name_for(leaf, options_.output_dir.has_value());
    if (!own && !(options_.is_tree() && options_.output_dir)) {
        throw Error(Failure::usage, "its name doesn't end in one of " + known_suffixes(),
                    options_.is_tree() ? "give --output-dir, where it keeps its name" : "name the output with -o");
    }
    const std::string name = mirror_.path_for(input) + own.value_or(leaf);
    return name == "-" ? "./-" : name;
}

// Empty unless the file that is there is one that no output may replace.
std::optional<std::string> Outputs::role_of(const OutputTarget& target) const {
    const auto of_input = [&](std::size_t index) {
        return files_.size() == 1 ? "the input" : "the input " + files_[index].path;
    };
    const auto is_safe = [&](std::size_t index) { return !operation_.has_values() || files_[index].skipped.empty(); };
    if (const auto own = protected_files_.find(target.existing->identity); own != protected_files_.end()) {
        return own->second.role;
    }
    for (const auto& [identity, index] : all_with(by_identity_, target.existing->identity)) {
        if (is_safe(index)) {
            return of_input(index);
        }
    }
    Places places;
    const std::string place = places.of(without_links(target.name));
    const std::size_t key = Places::key_of(place);
    for (const auto& [identity, file] : protected_files_) {
        if (const std::string other = places.of(without_links(file.path));
            Places::key_of(other) == key && places.are_same(place, other)) {
            return file.role;
        }
    }
    for (const auto& [same_key, index] : all_with(by_place_, key)) {
        if (is_safe(index) && places.are_same(place, places.of(files_[index].path))) {
            return of_input(index);
        }
    }
    return std::nullopt;
}

void Outputs::check(FileTask& task) const {
    OutputTarget& target = *task.target;
    if (target.existing && (target.existing->is_regular() || target.existing->kind == FileKind::disk)) {
        if (const auto role = role_of(target)) {
            target.refuse_same_as(*role);
        }
    }
    if (target.holds_a_file() && task.job.policy.salvaging) {
        throw Refusal(Failure::usage,
                      {"the output ", target.name, " already exists, and ", setting::salvage, " replaces nothing"},
                      {"give another name with ", setting::output});
    }
    target.check(options_.force, {});
    // What only looks random is no ground for losing a file.
    task.job.policy.excusing_noise = task.job.policy.excusing_noise && !target.holds_a_file();
}

void Outputs::aim(FileTask& task) {
    const std::string& name = task.output_name = name_for(task.found);
    operation_.check_output_name(name);
    if (options_.dry_run && options_.is_tree() && options_.output_dir && !status_of(split_path(name).first)) {
        return;
    }
    const OutputTarget& target = task.target.emplace(
        follows_links(task.found) ? OutputTarget::named(name) : OutputTarget::within(mirror_.open(task.found), name));
    if (target.folder && !options_.dry_run) {
        NewFile::remove_leftover(*target.folder, target.leaf);
    }
    if (task.job.policy.removing) {
        check_removable(task, protected_files_);
    }
    const bool may_be_own = operation_.replaces_inputs() || operation_.purpose() == Purpose::convert;
    const bool is_input = target.holds_a_file() && target.existing->identity == task.input.status().identity;
    // A walk that converts meets its own outputs, so those are compared, and never replaced.
    const bool meets_input = options_.force && may_be_own && task.found.origin == Input::Origin::walked &&
                             target.holds_a_file() && role_of(target);
    if (operation_.replaces_inputs() && !is_input) {
        throw Error(Failure::usage, "only a regular file can be replaced", "for a pipe, use convert");
    }
    if (is_input && may_be_own && Places().of(name) == Places().of(task.path())) {
        aim_at_input(task);
    } else if (target.holds_a_file() && !is_input && (options_.skip_existing || meets_input)) {
        task.older_output = target.folder->open_file(target.leaf, name);
    } else {
        check(task);
    }
}

void Outputs::aim_at_input(FileTask& task) const {
    task.replaces_input = task.job.policy.removing || operation_.replaces_inputs();
    if (task.replaces_input) {
        task.target->check(true, protected_files_);
    } else if (task.found.origin == Input::Origin::named) {
        const Phrase rename("name another with ", Brief{setting::output});
        throw Refusal(Failure::usage, {"the output (", task.target->name, ") is the same file as the input"},
                      operation_.rival_of_removal() != nullptr ? rename
                                                               : Phrase(rename, "; or if it has an integrity check, ",
                                                                        setting::remove_input, " replaces it"));
    } else {
        task.is_own_output = true;
    }
}

bool Outputs::replace_older(FileTask& task) const {
    if (!options_.force || role_of(*task.target)) {
        return false;
    }
    task.older_output = {};
    check(task);
    return true;
}

Phrase Outputs::way_to_replace(const FileTask& task) const {
    if (role_of(*task.target)) {
        return {"that file is never replaced, as the run reads it too: move it away, or give ", setting::output_dir};
    }
    return {task.job.policy.removing ? "the input was kept; " : "", "give ", setting::force, " to make it again"};
}

} // namespace lanecrypt::app
