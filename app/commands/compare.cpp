// Shows that each file of one tree has its plaintext in another. Only hashes of the plaintexts are kept.
#include "base/failure.hpp"
#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "operation/file_names.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {
namespace {

std::string below_root(const Input& input, const std::string& root) {
    return input.origin == Input::Origin::walked
               ? input.path.substr(input.path.find_first_not_of('/', root.find_last_not_of('/') + 1))
               : "";
}

// A file, as it is and as it opens. Each is worked out once, if it is needed.
class Views {
public:
    Views(const Operation& operation, FileTask& task, const Input& file)
        : operation_(operation), task_(task), file_(file) {}

    [[nodiscard]] bool is_encrypted() {
        if (!is_encrypted_) {
            InputFile bytes(open_input(file_));
            is_encrypted_ = operation_.is_encrypted(file_.path, bytes);
        }
        return *is_encrypted_;
    }
    const Fingerprint& as_it_is() {
        return as_it_is_ ? *as_it_is_ : as_it_is_.emplace(read([](Source& bytes) { return fingerprint_of(bytes); }));
    }
    // Against a plaintext, a match is all the proof that a result needs.
    const Fingerprint& opened(bool against_plaintext) {
        if (!is_encrypted()) {
            return as_it_is();
        }
        return opened_ ? *opened_ : opened_.emplace(read([&](Source& bytes) {
            const Opened opened = operation_.open(task_.job, file_.path, bytes, against_plaintext);
            if (&file_ == &task_.found) {
                task_.note(opened);
            }
            return opened.plaintext;
        }));
    }

private:
    template <typename Read>
    Fingerprint read(Read fingerprint) {
        InputFile bytes(open_input(file_));
        Fingerprint result = fingerprint(bytes);
        if (bytes.has_changed()) {
            throw Error(Failure::io, "it changed while it was read", "run again when nothing writes to it");
        }
        bytes.close();
        return result;
    }

    const Operation& operation_;
    FileTask& task_;
    const Input& file_;
    std::optional<bool> is_encrypted_;
    std::optional<Fingerprint> as_it_is_;
    std::optional<Fingerprint> opened_;
};

class Comparison {
public:
    Comparison(Session& session, const std::string& new_root)
        : session_(session), old_root_(session.options.files[0]), new_root_(new_root) {
        RunOptions options = session.options;
        options.files = {new_root};
        options.include.clear();
        new_files_ = find_inputs(options, session.protected_files).files;
        is_matched_ = std::vector<std::atomic<bool>>(new_files_.size());
        for (std::size_t index = 0; index < new_files_.size(); ++index) {
            const std::string name = below_root(new_files_[index], new_root);
            if (new_files_[index].skipped.empty()) {
                by_name_.emplace(std::hash<std::string>{}(name), index);
                by_name_.emplace(std::hash<std::string>{}(plaintext_name(name).value_or(name)), index);
            }
        }
    }

    void compare(FileTask& task) {
        const std::string name = below_root(task.found, old_root_);
        Views old(*session_.operation, task, task.found);
        std::exception_ptr failure;
        std::vector<std::size_t> partners = partners_of(name);
        for (const std::size_t index : partners) {
            const std::exception_ptr problem = failure_of([&] { require_same(task, old, name, new_files_[index]); });
            if (!problem) {
                is_matched_[index] = true;
                task.result.output = new_files_[index].path;
                return;
            }
            failure = failure ? failure : problem;
        }
        if (!failure) {
            throw Refusal(Failure::data,
                          {"missing: ", task.path(), old.is_encrypted() ? "" : " (in no format that lanecrypt opens)"},
                          {}, Cause::other_output);
        }
        is_matched_[partners[0]] = true;
        std::rethrow_exception(failure);
    }

    void note(const Input& input, const Outcome& outcome) {
        const std::string text = explained(outcome.failure).text;
        const std::scoped_lock lock(mutex_);
        findings_.emplace_back(&input, explained(outcome.failure).cause == Cause::other_output
                                           ? text
                                           : concat("can't be opened: ", input.path, ": ", text));
    }

    void list() {
        std::ranges::sort(findings_, {}, [](const auto& finding) -> const std::string& { return finding.first->path; });
        for (const auto& [input, text] : findings_) {
            print(without_controls(text) + "\n");
        }
        for (std::size_t index = 0; index < new_files_.size() && session_.options.include.empty(); ++index) {
            if (const Input& file = new_files_[index]; !is_matched_[index] && file.skipped.empty()) {
                print(without_controls(file.failure
                                           ? concat("can't be opened: ", file.path, ": ", explained(file.failure).text)
                                           : "only in NEW: " + file.path) +
                      "\n");
            }
        }
        // A walk mirrors the folder itself, so its copy is one level down.
        const std::string leaf = split_path(old_root_.substr(0, old_root_.find_last_not_of('/') + 1)).second;
        const std::string below = concat(new_root_, new_root_.ends_with('/') ? "" : "/", leaf);
        const bool any_matched = std::ranges::any_of(is_matched_, [](const auto& flag) { return flag.load(); });
        if (!any_matched && !findings_.empty() && !leaf.starts_with('.') && !leaf.empty() && status_of(below)) {
            notes_for("").tell({"no name matched; the new folder may be ", below});
        }
    }

private:
    // The likeliest first: its own name with a suffix, as in a backup.
    [[nodiscard]] std::vector<std::size_t> partners_of(const std::string& name) const {
        std::vector<std::size_t> partners;
        for (const std::string& wanted : {name, plaintext_name(name).value_or(name)}) {
            const std::size_t before = partners.size();
            for (auto [entry, end] = by_name_.equal_range(std::hash<std::string>{}(wanted)); entry != end; ++entry) {
                const std::string other = below_root(new_files_[entry->second], new_root_);
                if ((other == wanted || plaintext_name(other) == wanted) &&
                    std::ranges::count(partners, entry->second) == 0) {
                    partners.push_back(entry->second);
                }
            }
            std::sort(partners.begin() + static_cast<std::ptrdiff_t>(before), partners.end());
        }
        return partners;
    }

    // An encrypted file may itself be the plaintext of the other, which then has one suffix more.
    void require_same(FileTask& task, Views& old, const std::string& name, const Input& partner) const {
        Views fresh(*session_.operation, task, partner);
        const auto in_new = [&](const auto& view) {
            try {
                return view();
            } catch (const Error& error) {
                throw Refusal(error.failure(), {"can't be opened: ", partner.path, ": ", Refusal::of(error).problem},
                              Refusal::of(error).fix, Cause::other_output);
            }
        };
        const std::string old_leaf = name.empty() ? split_path(task.path()).second : name;
        const std::string new_leaf = name.empty() ? split_path(partner.path).second : below_root(partner, new_root_);
        const bool new_is_encrypted = in_new([&] { return fresh.is_encrypted(); });
        const bool may_be_backup = plaintext_name(new_leaf) == old_leaf;
        const bool may_be_restored = plaintext_name(old_leaf) == new_leaf;
        const auto opened_new = [&](bool proven) { return in_new([&] { return fresh.opened(proven); }); };
        const bool is_same = (may_be_backup && new_is_encrypted && opened_new(true).matches(old.as_it_is())) ||
                             (may_be_restored && old.is_encrypted() &&
                              old.opened(true).matches(in_new([&] { return fresh.as_it_is(); }))) ||
                             old.opened(!new_is_encrypted).matches(opened_new(!old.is_encrypted()));
        if (!is_same) {
            throw Refusal(Failure::data, {"differs: ", task.path(), " and ", partner.path}, {}, Cause::other_output);
        }
    }

    Session& session_;
    std::string old_root_;
    std::string new_root_;
    std::deque<Input> new_files_;
    std::unordered_multimap<std::size_t, std::size_t> by_name_; // by its hash, with and without a suffix
    std::vector<std::atomic<bool>> is_matched_;
    std::mutex mutex_;
    std::vector<std::pair<const Input*, std::string>> findings_;
};

int run_compare(const Invocation& call) {
    if (call.files.size() != 2) {
        throw Error(Failure::usage, "compare takes two files or two folders", "give the old, then the new");
    }
    std::vector<FileStatus> sides;
    for (const std::string& path : call.files) {
        sides.push_back(Descriptor::open(path, Descriptor::Access::read, path).status());
    }
    if (sides[0].kind != sides[1].kind || (!sides[0].is_regular() && sides[0].kind != FileKind::folder)) {
        throw Error(Failure::usage, "compare takes two regular files or two folders", "check the names");
    }
    RunOptions options = run_options(call);
    options.files.pop_back();
    options.recursive = !sides[0].is_regular();
    Session session(call, Purpose::compare, call, options);
    Comparison comparison(session, call.files[1]);
    return session.run({.run = [&](FileTask& task) { comparison.compare(task); },
                        .on_end =
                            [&](std::size_t /*index*/, const Input& input, const Outcome& outcome) {
                                if (outcome.failure) {
                                    comparison.note(input, outcome);
                                }
                                return false;
                            },
                        .before_summary = [&](const Inputs&) { comparison.list(); }});
}

} // namespace

const Command commands::compare{.id = in::compare,
                                .name = "compare",
                                .summary = "Prove that two files or two folders hold the same plaintext",
                                .takes_files = true,
                                .examples = R"(  lanecrypt compare photos backup/photos -k my.key
  lanecrypt compare share new/share --passphrases known.txt -i me.txt)",
                                .usual = "key-file passphrase-file passphrases identity include exclude report",
                                .run = run_compare};

} // namespace lanecrypt::app
