// Just enough to write JSON.
#pragma once

#include <concepts>
#include <string>
#include <utility>
#include <vector>

namespace lanecrypt::app {

class Json {
public:
    using Fields = std::vector<std::pair<std::string, Json>>;

    // Bytes that aren't UTF-8, as a file name may hold, become U+FFFD.
    Json(std::string_view text);
    Json(const std::string& text) : Json(std::string_view(text)) {}
    Json(const char* text) : Json(std::string_view(text)) {}
    Json(bool value) : text_(value ? "true" : "false") {}
    Json(double value);
    template <std::integral Number>
    Json(Number value) : text_(std::to_string(value)) {}

    static Json object(const Fields& fields);
    static Json array(const std::vector<Json>& items);

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    Json() = default;

    std::string text_;
};

} // namespace lanecrypt::app
