#include "ui/tables.hpp"

#include "codec/base64.hpp"

#include <nlohmann/json.hpp>
#include <utf8proc.h>

#include <algorithm>

namespace lanecrypt::app {
namespace {

bool is_utf8(std::string_view text) {
    return utf8proc_decompose(bytes_of(text).data(), std::ssize(text), nullptr, 0, UTF8PROC_STABLE) >= 0;
}

constexpr auto spelt = [](const auto& value) {
    return nlohmann::json(value).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
};

} // namespace

std::string in_columns(std::string_view alignment, const std::vector<Row>& rows) {
    std::vector<std::size_t> widths(alignment.size());
    for (const Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths.at(i) = std::max(widths.at(i), row[i].size());
        }
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string filler(widths[i] - row[i].size(), ' ');
            line += (alignment[i] == '>' ? filler + row[i] : row[i] + filler) + "  ";
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

// Field by field: to destroy a whole object takes memory, and there may be none.
std::string as_json(const Facts& facts, EmptyText empty) {
    Row fields;
    for (const Fact& fact : facts) {
        const auto* const text = std::get_if<std::string>(&fact.value);
        const bool is_null = text != nullptr && text->empty() && empty == EmptyText::is_null;
        fields.push_back(concat(spelt(fact.name), ":", is_null ? "null" : std::visit(spelt, fact.value)));
        if (text != nullptr && !is_utf8(*text)) {
            fields.push_back(concat(spelt(fact.name + "_base64"), ":", spelt(base64_of(bytes_of(*text)))));
        }
    }
    return concat("{", join(fields, ","), "}");
}

std::string with_list(std::string object, std::string_view name, const Row& texts) {
    Row items;
    std::ranges::transform(texts, std::back_inserter(items), spelt);
    return object.insert(object.size() - 1, concat(",", spelt(name), ":[", join(items, ","), "]"));
}

std::string as_json(const std::vector<Facts>& objects) {
    Row lines;
    std::ranges::transform(objects, std::back_inserter(lines), [](const Facts& facts) { return as_json(facts); });
    return lines.empty() ? "[]\n" : concat("[\n  ", join(lines, ",\n  "), "\n]\n");
}

} // namespace lanecrypt::app
