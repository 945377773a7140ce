#include "run/outputs.hpp"

#include "formats/common/choices.hpp"
#include "run/removal.hpp"
#include "stream/syncing.hpp"
#include "stream/temporary_name.hpp"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>

namespace lanecrypt::app {
namespace {

// One spelling for each place. Neighbours share a folder, which is resolved once.
class Places {
public:
    std::string of(const std::string& path) {
        const auto [folder, leaf] = split_path(path);
        if (folder != folder_ || resolved_.empty()) {
            std::error_code error;
            folder_ = folder;
            resolved_ = std::filesystem::weakly_canonical(std::filesystem::absolute(folder + ".", error), error) / "";
            resolved_ = error ? "?" + folder : resolved_;
        }
        return resolved_ + leaf;
    }

private:
    std::string folder_;
    std::string resolved_;
};

} // namespace

Outputs::Outputs(const Invocation& call, Inputs& inputs, Naming naming, InPlace in_place,
                 const ProtectedFiles& protected_files)
    : call_(call), name_(call.text(setting::output)), folder_(call.text(setting::output_dir)), files_(inputs.files),
      naming_(std::move(naming)), in_place_(in_place), protected_files_(protected_files), mirror_(folder_) {
    check_options();
    if (files_.size() > 1) {
        settle_collisions(inputs.files);
    }
    for (std::size_t index = 0; index < files_.size(); ++index) {
        if (files_[index].identity && files_[index].skipped.empty()) {
            due_.emplace_back(*files_[index].identity, index);
        }
    }
    std::ranges::sort(due_);
}

void Outputs::check_options() const {
    call_.allow_one_of({&setting::output, &setting::output_dir});
    if (name_ && (files_.size() > 1 || (files_.size() == 1 && files_[0].origin == Input::Origin::walked))) {
        throw Error(Failure::usage,
                    call_.has(setting::recursive)
                        ? "-o names one output, not a folder's"
                        : concat("-o names one output, but there are ", files_.size(), " inputs"),
                    "use --output-dir");
    }
    if (!folder_) {
        return;
    }
    if (std::ranges::count(files_, "-", &Input::path) > 0) {
        throw Error(Failure::usage, "standard input has no name to use in --output-dir", "use -o");
    }
    std::error_code error;
    if (!std::filesystem::is_directory(*folder_, error) &&
        (!is_tree(call_) || error != std::errc::no_such_file_or_directory || folder_->empty())) {
        throw Error(Failure::io,
                    concat("can't write into ", *folder_, ": ", error ? error.message() : "Not a directory"),
                    "--output-dir takes a directory that exists");
    }
}

// Even with --force, one output of a run must not replace another.
void Outputs::settle_collisions(std::deque<Input>& files) const {
    Places input_places;
    Places output_places;
    std::unordered_map<std::string, Input*> claims;
    const auto is_own_output = [&](const Input& input, const std::string& place) {
        return input.origin == Input::Origin::walked && input_places.of(input.path) == place;
    };
    for (Input& input : files) {
        input.failure = !input.is_due() ? input.failure : failure_of([&] {
            const std::string name = name_for(input);
            const std::string place = output_places.of(follows_links(input) ? without_links(name) : name);
            const auto [claim, is_first] = claims.emplace(place, &input);
            if (is_first) {
                return;
            }
            // Beside x.gpg, x.lnc is what an earlier run of convert made of it.
            if (is_own_output(*claim->second, place) != is_own_output(input, place)) {
                Input* const made = is_own_output(input, place) ? &input : std::exchange(claim->second, &input);
                made->skipped = "another file's output";
                return;
            }
            throw Error(Failure::usage, concat("its output ", name, " is also that of ", claim->second->path),
                        "run it separately, with another output");
        });
    }
}

bool Outputs::follows_links(const Input& input) const {
    return name_ || !is_tree(call_) || (!folder_ && input.origin == Input::Origin::named);
}

std::string Outputs::name_for(const Input& input) const {
    if (name_ || input.path == "-") {
        return name_.value_or("-");
    }
    const std::string name = mirror_.path_for(input) + naming_(split_path(input.path).second);
    return name == "-" ? "./-" : name;
}

void Outputs::aim(FileTask& task) {
    const bool dry = call_.has(setting::dry_run);
    const std::string name = name_for(task.found);
    if (dry && is_tree(call_) && folder_ && !std::filesystem::exists(split_path(name).first)) {
        task.outcome.output = name;
        return;
    }
    OutputTarget& target = task.target.emplace(
        follows_links(task.found) ? OutputTarget::named(name) : OutputTarget::within(mirror_.open(task.found), name));
    if (target.folder && !dry) {
        TemporaryName::remove_leftover(*target.folder, target.leaf);
    }
    if (task.job.policy.removing) {
        check_removable(task, protected_files_);
    }
    const bool is_input =
        target.holds_a_file() && FileIdentity::of(*target.existing) == FileIdentity::of(task.input.status());
    if (is_input && in_place_ != InPlace::never && Places().of(name) == Places().of(task.path())) {
        aim_at_input(task);
    } else if (call_.has(setting::skip_existing) && target.holds_a_file() && !is_input) {
        keep_older_output(task);
    } else {
        check(target, call_.has(setting::force));
    }
    task.outcome.output = dry && task.outcome.skipped.empty() ? name : task.outcome.output;
}

void Outputs::aim_at_input(FileTask& task) const {
    task.replaces_input = task.job.policy.removing || in_place_ == InPlace::always;
    if (task.replaces_input) {
        task.target->check(true, protected_files_);
    } else if (task.found.origin == Input::Origin::named) {
        const Phrase rename("name another with ", Brief{setting::output});
        throw Refusal(Failure::usage, {"the output (", task.target->name, ") is the same file as the input"},
                      rival_of_removal(call_) != nullptr ? rename
                                                         : Phrase(rename, "; or if it has an integrity check, ",
                                                                  setting::remove_input, " replaces it"));
    } else {
        task.outcome.skipped = "already in that format";
    }
}

// A killed run may have named an output and not removed its input.
void Outputs::keep_older_output(FileTask& task) const {
    OutputTarget& target = *task.target;
    if (!task.job.policy.removing) {
        task.outcome.skipped = "its output exists";
        task.outcome.output = target.name;
        return;
    }
    check(target, true);
    const int number =
        openat(target.folder->number(), target.leaf.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (number < 0) {
        fail_with_errno("open", target.name);
    }
    task.older_output = {number, target.name};
}

void Outputs::check(OutputTarget& target, bool replacing) const {
    if (target.existing && !protected_files_.contains(FileIdentity::of(*target.existing))) {
        const FileIdentity identity = FileIdentity::of(*target.existing);
        const auto found = std::ranges::lower_bound(due_, std::pair(identity, std::size_t{0}));
        if (found != due_.end() && found->first == identity) {
            target.check(replacing,
                         {{identity, files_.size() == 1 ? "the input" : "the input " + files_[found->second].path}});
        }
    }
    target.check(replacing, protected_files_);
}

} // namespace lanecrypt::app
