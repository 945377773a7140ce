#include "json.hpp"

#include "base/hex.hpp"
#include "base/text.hpp"
#include "characters.hpp"
#include "columns.hpp"

namespace lanecrypt::app {

Json::Json(std::string_view text) : text_("\"") {
    for_each_character(text, [&](std::string_view character, std::optional<std::int32_t> code) {
        if (!code) {
            text_ += "\\ufffd";
        } else if (*code < 0x20 || *code == 0x7f) {
            text_ += "\\u00" + encode_hex(bytes_of(character));
        } else {
            text_ += concat(*code == '"' || *code == '\\' ? "\\" : "", character);
        }
    });
    text_ += '"';
}

Json::Json(double value) : text_(decimal(value, 2)) {}

Json Json::object(const Fields& fields) {
    std::vector<std::string> members;
    members.reserve(fields.size());
    for (const auto& [name, value] : fields) {
        members.push_back(concat(Json(name).text_, ": ", value.text_));
    }
    Json made;
    made.text_ = concat("{", join(members, ", "), "}");
    return made;
}

Json Json::array(const std::vector<Json>& items) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const Json& item : items) {
        texts.push_back(item.text_);
    }
    const bool a_line_each = !texts.empty() && texts[0].starts_with('{');
    Json made;
    made.text_ = a_line_each ? concat("[\n  ", join(texts, ",\n  "), "\n]") : concat("[", join(texts, ", "), "]");
    return made;
}

} // namespace lanecrypt::app
