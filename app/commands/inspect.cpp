#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "formats/dispatch.hpp"
#include "formats/strangers.hpp"
#include "operation/file_names.hpp"
#include "ui/messages.hpp"
#include "ui/tables.hpp"

#include <algorithm>

namespace lanecrypt::app {
namespace {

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

Facts facts_of(FileTask& task) {
    Reader reader(task.input);
    if (const Stranger* const stranger = stranger_in(reader.peek(FileStart::usual_size))) {
        task.result.format = stranger->name;
    }
    EncryptedInput input(reader, format_for_name(task.path(), nullptr));
    task.result.format = input.format().name;
    Facts facts = input.inspect();
    for (const Fact& fact : facts) {
        if (const auto* const cipher = std::get_if<std::string>(&fact.value);
            cipher != nullptr && fact.name == "cipher") {
            task.job.found.cipher = *cipher;
        }
    }
    task.finish();
    return facts;
}

int run(const Invocation& call) {
    Session session(call, Purpose::examine);
    const bool json = call.has(setting::json);
    const char* separator = "[\n  ";
    const auto list = [&](const std::string& path, Facts facts) {
        facts.insert(facts.begin(), {"file", path});
        print(std::exchange(separator, ",\n  ") + as_json(facts));
    };
    Work work{.run =
                  [&](FileTask& task) {
                      json ? list(task.path(), facts_of(task)) : print(as_text(task.path(), facts_of(task)));
                  },
              .in_turn = true};
    if (json) {
        work.on_failure = [&](const Input& input, const Outcome& outcome) {
            list(input.path, {{"format", std::string(outcome.format.empty() ? "unknown" : outcome.format)},
                              {"error", explained(outcome.failure).text}});
            return true;
        };
    }
    const int status = session.run(work);
    if (json) {
        print(*separator == '[' ? "[]\n" : "\n]\n");
    }
    return status;
}

} // namespace

const Command commands::inspect{.id = in::inspect,
                                .name = "inspect",
                                .summary = "Say what a file is, without a key",
                                .takes_files = true,
                                .examples = "  lanecrypt inspect report.pdf.lnc backup.enc",
                                .run = run};

} // namespace lanecrypt::app
