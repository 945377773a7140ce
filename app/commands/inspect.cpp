#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "operation/examiner.hpp"
#include "operation/file_names.hpp"
#include "ui/messages.hpp"
#include "ui/tables.hpp"

#include <algorithm>

namespace lanecrypt::app {
namespace {

using Kind = Description::Kind;

std::string as_text(const std::string& path, const Facts& facts) {
    std::vector<Row> rows;
    for (const Fact& fact : facts) {
        std::string label = "  " + fact.name;
        std::ranges::replace(label, '_', ' ');
        const auto shown = []<typename Value>(const Value& value) -> std::string {
            if constexpr (std::same_as<Value, std::string>) {
                return without_controls(value);
            } else {
                const char* const answer = value != Value{} ? "yes" : "no";
                return std::same_as<Value, bool> ? answer : std::to_string(value);
            }
        };
        rows.push_back({label, std::visit(shown, fact.value)});
    }
    return concat(without_controls(shown_name(path)), "\n", in_columns("<<", rows));
}

// With the secrets as they were given, but never one that was typed.
std::string command_for(const Invocation& call, const FileTask& task) {
    Choices choices;
    for (const Setting* given :
         {&setting::key, &setting::key_file, &setting::key_env, &setting::key_encoding, &setting::passphrase_file,
          &setting::passphrase_env, &setting::passphrase_fd, &setting::passphrases, &setting::identity,
          &setting::max_kdf_memory, &setting::max_output, &setting::accept_doubtful}) {
        // The search for raw settings finds the key's encoding too.
        const bool is_found = given == &setting::key_encoding && task.format == setting::raw.name;
        for (const std::string& value : is_found ? Row{} : call.all(*given)) {
            if (given != &setting::key_file || value == task.job.found.secret) {
                choices.emplace_back(given, given == &setting::key ? "KEY" : value);
            }
        }
    }
    std::ranges::copy(task.job.found.choices, std::back_inserter(choices));
    Row words = as_options(choices);
    if (const std::string& path = task.path(); path != "-") {
        words.push_back(path.starts_with('-') ? "./" + path : path);
        if (!plaintext_name(path)) {
            words.insert(words.end(), {spell(setting::output, Side::main, true), words.back() + ".plain"});
        }
    }
    std::ranges::transform(words, words.begin(), shell_word);
    return "lanecrypt decrypt " + join(words, " ");
}

// In a tree such a file is only counted.
[[noreturn]] void refuse_unsigned(const Description& file, bool has_key) {
    constexpr std::string_view unsigned_file = "not a lanecrypt file, nor any other format with a signature";
    if (file.kind == Kind::plain) {
        throw Error(Failure::data,
                    concat(file.text("what").empty() ? std::string(unsigned_file) : "it is " + file.text("what"),
                           ", and it shows no sign of encryption"));
    }
    if (has_key) {
        throw Error(Failure::data,
                    "it has no signature and looks random, and no settings make sense of it under the key",
                    "the key may be wrong, the IV kept elsewhere, or the plaintext too short or random to tell");
    }
    throw Refusal(Failure::data, {unsigned_file, ", but it looks random, as raw ciphertext does"},
                  {"if you have a key, give ", Brief{setting::key_file}, " to search for the settings"});
}

class Inventory {
public:
    Inventory(const Invocation& call, Session& session)
        : call_(call), keys_(session.keys), json_(call.has(setting::json)), is_tree_(session.options.is_tree()),
          examiner_({Purpose::examine, call, {}, call.cap(), session.options.has_many()}, session.keys) {}

    [[nodiscard]] bool is_slow() const { return is_tree_ || examiner_.has_secrets(); }

    void examine(FileTask& task) {
        Examined result = examiner_.examine(task);
        Description& file = result.file;
        if (result.tried) {
            file.set("opened", result.options.has_value());
        }
        if (result.options && !task.job.found.secret.empty()) {
            file.set("opened_by", task.job.found.secret);
        }
        if (!result.caveat.empty()) {
            file.set("caveat", result.caveat.text(spell));
        }
        if (result.options) {
            file.set("command", command_for(call_, task));
        }
        task.result.facts = file.facts;
        if (result.failure) {
            std::rethrow_exception(result.failure);
        }
        if (task.found.origin != Input::Origin::named) {
            return;
        }
        if (file.kind == Kind::plain || file.kind == Kind::random) {
            refuse_unsigned(file, keys_.holds_key());
        }
        if (file.way && !result.tried && examiner_.has_secrets()) {
            task.job.notes.tell("it takes another kind of secret, so none was tried");
        }
    }

    // Files end in any order, and are printed in that of the inputs.
    void add(std::size_t index, const Input& input, const Outcome& outcome) {
        Description file{.facts = outcome.facts};
        if (file.facts.empty()) {
            file.facts = {{"format", "unknown"}, {"standing", "unknown"}};
        }
        const bool is_file = outcome.skipped.empty();
        std::string entry = is_file ? entry_for(input, outcome, file) : "";
        const std::scoped_lock lock(mutex_);
        if (is_file) {
            count(file);
        }
        for (early_.emplace(index, std::move(entry)); early_.contains(next_); ++next_) {
            if (const std::string ready = std::move(early_.extract(next_).mapped()); !ready.empty()) {
                print(json_ ? std::exchange(separator_, ",\n  ") + ready : ready);
            }
        }
    }

    void finish() const {
        if (json_) {
            print(*separator_ == '[' ? "[]\n" : "\n]\n");
        } else if (is_tree_) {
            print(totals());
        }
    }

private:
    static constexpr auto totalled = std::to_array<const char*>({"format", "cipher", "standing", "opened_by"});

    [[nodiscard]] std::string entry_for(const Input& input, const Outcome& outcome, const Description& file) const {
        const bool is_open = !file.text("command").empty();
        const Row options = as_options(outcome.found.choices);
        Facts facts = file.facts;
        if (json_) {
            facts.insert(facts.begin(), {"file", input.path});
            if (outcome.failure) {
                facts.push_back({"error", explained(outcome.failure).text});
            }
            return is_open ? with_list(as_json(facts), "options", options) : as_json(facts);
        }
        if (is_open && !options.empty()) {
            facts.insert(facts.end() - 1, {"options", join(options, " ")});
        }
        const std::string format = file.text("format");
        return format == "plain" || (outcome.failure && (format == "random" || outcome.facts.empty()))
                   ? ""
                   : as_text(input.path, facts);
    }

    void count(const Description& file) {
        const bool is_plain = file.text("format") == "plain";
        for (std::size_t at = 0; at < totalled.size(); ++at) {
            const std::string_view name = totalled.at(at);
            std::string value = file.text(name);
            if (name == "cipher" && value.empty() && !is_plain) {
                value = "unknown";
            }
            if (!value.empty()) {
                ++totals_.at(at)[name == "standing" && is_plain ? "plain" : value];
            }
        }
    }

    [[nodiscard]] std::string totals() const {
        std::string text;
        for (std::size_t at = 0; at < totalled.size(); ++at) {
            std::vector<Row> rows;
            for (const auto& [value, files] : totals_.at(at)) {
                rows.push_back({"  " + without_controls(value), concat(files)});
            }
            const std::string_view name = totalled.at(at);
            text += rows.empty()
                        ? ""
                        : concat("\nTotals by ", name == "opened_by" ? "secret" : name, "\n", in_columns("<>", rows));
        }
        return text;
    }

    const Invocation& call_;
    Keyring& keys_;
    bool json_;
    bool is_tree_;
    Examiner examiner_;

    std::mutex mutex_;
    std::map<std::size_t, std::string> early_;
    std::size_t next_ = 0;
    const char* separator_ = "[\n  ";
    std::array<std::map<std::string, std::size_t>, totalled.size()> totals_;
};

int run_inspect(const Invocation& call) {
    Session session(call, Purpose::examine);
    Inventory inventory(call, session);
    return session.run({.run = [&](FileTask& task) { inventory.examine(task); },
                        .in_turn = !inventory.is_slow(),
                        .on_end =
                            [&](std::size_t index, const Input& input, const Outcome& outcome) {
                                inventory.add(index, input, outcome);
                                return true;
                            },
                        .before_summary = [&](const Inputs& /*inputs*/) { inventory.finish(); }});
}

} // namespace

const Command commands::inspect{
    .id = in::inspect,
    .name = "inspect",
    .summary = "Say what files are, and with a secret, what opens them",
    .takes_files = true,
    .examples = R"(  lanecrypt inspect report.pdf.lnc backup.enc
  lanecrypt inspect -k old.key dump.bin   finds the cipher, mode and IV of raw ciphertext
  lanecrypt inspect --recursive share --passphrases known.txt --report before.jsonl)",
    .usual = "key-file passphrase-file passphrases identity recursive include exclude report json",
    .run = run_inspect};

} // namespace lanecrypt::app
