#include "base/text.hpp"
#include "batch.hpp"
#include "columns.hpp"
#include "commands/commands.hpp"
#include "file_names.hpp"
#include "formats/dispatch.hpp"
#include "json.hpp"
#include "messages.hpp"

#include <algorithm>

namespace lanecrypt::app {
namespace {

Json as_json(const std::string& path, const Facts& facts) {
    Json::Fields fields{{"file", path}};
    for (const Fact& fact : facts) {
        fields.emplace_back(fact.name, std::visit([](const auto& value) { return Json(value); }, fact.value));
    }
    return Json::object(fields);
}

std::string as_text(const std::string& path, const Facts& facts) {
    std::vector<Row> rows;
    for (const Fact& fact : facts) {
        std::string label = "  " + fact.name;
        std::ranges::replace(label, '_', ' ');
        const auto shown = []<typename Value>(const Value& value) -> std::string {
            if constexpr (std::same_as<Value, bool>) {
                return value ? "yes" : "no";
            } else {
                return without_controls(concat(value));
            }
        };
        rows.push_back({label, std::visit(shown, fact.value)});
    }
    return concat(without_controls(shown_name(path)), "\n", in_columns("ll", rows));
}

int run(const Arguments& arguments) {
    std::vector<Json> described;
    const int status = each_in_turn(arguments, [&](const std::string& path, InputFile& input) {
        const Facts facts = EncryptedInput(input, format_for_name(path, nullptr), false).inspect();
        arguments.json ? described.push_back(as_json(path, facts)) : print(as_text(path, facts));
    });
    if (arguments.json) {
        print(Json::array(described).text() + "\n");
    }
    return status;
}

} // namespace

const Command commands::inspect{.name = "inspect",
                                .summary = "Say what a file is, without a key",
                                .options = "--json",
                                .takes_files = true,
                                .examples = "  lanecrypt inspect report.pdf.lnc backup.enc",
                                .run = run};

} // namespace lanecrypt::app
