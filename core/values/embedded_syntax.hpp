// The syntaxes of configuration files, as far as it takes to find each string, read it and write another.
#pragma once

#include "values/layout.hpp"

namespace lanecrypt::values::syntax {

// How a piece of a file is written.
enum class Style : std::uint8_t {
    unknown, // a line of a file in no known syntax
    markup,
    comment,
    properties,
    json,
    xml_text, // with any CDATA sections
    xml_attribute,
    yaml_plain,
    yaml_single,
    yaml_double,
    yaml_block,
};

constexpr bool is_string(Style style) { return style >= Style::properties; }
constexpr bool is_yaml(Style style) { return style >= Style::yaml_plain; }

// A string of YAML has its quotes or its header, since another may need others. The rest are without.
struct Piece {
    std::string_view text;
    Style style = Style::markup;
    std::size_t indent = 0; // of a block's lines
};

// Cuts any text into pieces, and rejects nothing. A copy can go on from the same place.
class Scanner {
public:
    // By the suffix, in any letter case.
    explicit Scanner(std::string_view path);

    // The piece that `rest` starts with. Neither is empty.
    Piece next(std::string_view rest) { return (this->*next_)(rest); }

private:
    Piece next_line(std::string_view rest);
    Piece next_of_properties(std::string_view rest);
    Piece next_of_json(std::string_view rest);
    Piece next_of_xml(std::string_view rest);
    Piece next_of_xml_tag(std::string_view rest);
    Piece next_of_yaml(std::string_view rest);
    Piece yaml_token(std::string_view rest);
    Piece yaml_node(std::string_view rest);
    [[nodiscard]] std::size_t yaml_plain_size(std::string_view rest) const;
    [[nodiscard]] Piece yaml_block(std::string_view rest) const;

    Piece (Scanner::*next_)(std::string_view rest) = &Scanner::next_line;
    char quote_ = 0;        // that has just opened a string, or is to close it
    bool at_value_ = false; // the key or the opening quote has been passed
    bool in_tag_ = false;
    std::size_t flow_depth_ = 0;
    std::size_t column_ = 0;
    std::size_t node_column_ = nowhere; // where the node began that may prove to be a key
    std::size_t least_indent_ = 0;      // of a line that goes on with the present value
};

// What the application reads. Both are data errors if they can't be sure of the text.
std::string read(const Piece& piece);
// What it would read as `text`, in place of a whole string.
std::string written(Style style, std::string_view text);
// The same for a part of a string. Empty if that depends on what stands around it.
std::optional<std::string> written_inside(Style style, std::string_view text);

// Whether no syntax would read the text as anything but itself.
bool needs_no_escape(std::string_view text);
bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

inline constexpr std::string_view cdata_start = "<![CDATA[";
inline constexpr std::string_view cdata_end = "]]>";

// Up to what is found at `at`, or all if it is nowhere.
inline std::string_view through(std::string_view text, std::string_view end, std::size_t from = 0) {
    const std::size_t at = text.find(end, from);
    return text.substr(0, at == nowhere ? at : at + end.size());
}

inline bool is_among(char character, std::string_view set) { return set.find(character) != nowhere; }

// The first of `ends` that no backslash escapes, or the text's size.
std::size_t find_unescaped(std::string_view text, std::string_view ends, std::size_t from = 0);

} // namespace lanecrypt::values::syntax
