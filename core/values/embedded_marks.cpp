#include "values/embedded_marks.hpp"

#include <algorithm>
#include <cctype>

namespace lanecrypt::values {
namespace {

using syntax::is_among;
using syntax::Piece;
using syntax::Style;

// Enough of the text before a mark to tell what it stands in.
constexpr std::size_t near = 256;

bool is_alphanumeric(char character) { return std::isalnum(static_cast<Byte>(character)) != 0; }

// The size of what stands before the closing bracket. Those inside a plaintext come in pairs.
std::size_t content_size(std::string_view rest, std::string_view mark) {
    std::size_t depth = 0;
    for (std::size_t at = 0; at < rest.size(); ++at) {
        if (rest[at] == '(' && mark == encrypted_mark) {
            break;
        }
        depth += rest[at] == '(' ? 1U : 0U;
        if (rest[at] == ')' && depth-- == 0) {
            return at;
        }
    }
    return nowhere;
}

// Java's Properties.store writes = as \=, PHP's JSON writes / as \/, and Gson writes = as \u003d.
std::string bare_digits(std::string_view text, bool may_be_wrapped) {
    constexpr std::string_view gson = "\\u003d";
    std::string digits;
    while (!text.empty()) {
        const bool from_gson = text.starts_with(gson);
        text.remove_prefix(text.starts_with("\\=") || text.starts_with("\\/") ? 1 : 0);
        if (!may_be_wrapped || !is_among(text.front(), " \t\r\n")) {
            digits += from_gson ? '=' : text.front();
        }
        text.remove_prefix(from_gson ? gson.size() : 1);
    }
    return digits;
}

// Words, as in ENC(your-value-here), have no digit or sign of base64, and seldom its length.
bool looks_encrypted(std::string_view text) {
    constexpr std::size_t shortest = 11;
    constexpr std::size_t shortest_without_signs = 24;
    const auto is_digit = [](char character) { return is_alphanumeric(character) || is_among(character, "+/=-_\\"); };
    text = text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin()));
    if (text.size() < shortest) {
        return false;
    }
    return text.ends_with('=') ||
           (text.size() >= shortest_without_signs &&
            (text.size() % 4 == 0 || text.find_first_of("0123456789+") != nowhere)) ||
           (text.size() % 4 == 0 && text.find_first_of("0123456789+/") != nowhere);
}

Refusal unclosed(Style style, std::string_view mark) {
    const Phrase what(mark, " has no closing bracket");
    if (style == Style::yaml_plain) {
        return {Failure::data, {what, " before YAML ends the value"}, "put quotes around it"};
    }
    return {Failure::data, what,
            mark == plain_mark ? "keep it on one line, and encrypt a plaintext with unpaired brackets by itself"
                               : "put the whole value on one line, or get a complete copy"};
}

// A string that is one value and nothing else. Its end is then known, whatever brackets it holds.
std::optional<Marked> as_whole(const Piece& piece, std::string_view mark) {
    const std::size_t start = piece.style == Style::yaml_block ? piece.text.find('\n') : 0;
    const std::size_t at = piece.text.find(mark, start);
    if (!syntax::is_string(piece.style) || at == nowhere) {
        return std::nullopt;
    }
    Marked marked{.source = piece.text.substr(at, piece.text.rfind(')') + 1 - at), .place = Marked::Place::whole};
    std::string said;
    try {
        said = syntax::read(piece);
    } catch (const Error& error) {
        marked.flaw = Refusal::of(error);
        const std::string_view before = piece.text.substr(0, at);
        return before.find_first_not_of(" \t\r\n\"") == nowhere ? std::optional(marked) : std::nullopt;
    }
    const std::string_view text = trimmed(said);
    if (!text.starts_with(mark) || !text.ends_with(')') || marked.source.empty() ||
        find_mark(text, mark, 1) != nowhere) {
        return std::nullopt;
    }
    const std::string_view rest = text.substr(mark.size());
    // As in DEC(a) # see (b).
    if (const std::size_t size = content_size(rest, mark);
        size < rest.size() - 1 && is_among(rest[size + 1], " \t\n")) {
        return std::nullopt;
    }
    const std::string_view inside = rest.substr(0, rest.size() - 1);
    marked.content = mark == plain_mark ? inside : bare_digits(inside, true);
    marked.is_sure = mark == plain_mark || looks_encrypted(marked.content);
    return marked;
}

// The marks among other text.
class Search {
public:
    Search(const Piece& piece, std::string_view mark) : text_(piece.text), style_(piece.style), mark_(mark) {}

    std::vector<Marked> run(std::size_t most) {
        std::vector<Marked> found;
        for (std::size_t at = 0; found.size() < most && (at = find_mark(text_, mark_, done_)) != nowhere;) {
            std::ignore = pairs_up(text_.substr(paired_, at - std::min(at, paired_)));
            if (auto marked = mark_ == plain_mark ? plaintext_at(at) : ciphertext_at(at)) {
                found.push_back(std::move(*marked));
            }
        }
        return found;
    }

private:
    std::optional<Marked> ciphertext_at(std::size_t at) {
        const std::string_view rest = text_.substr(at + mark_.size());
        const std::size_t size = content_size(rest, mark_);
        const std::string_view inside = rest.substr(0, size != nowhere ? size : rest.find_first_of("( \r\n"));
        paired_ = done_ = at + mark_.size() + inside.size() + (size != nowhere ? 1 : 0);
        Marked marked{text_.substr(at, done_ - at), bare_digits(inside, false), place_of(at)};
        marked.is_sure = looks_encrypted(marked.content) && (size == nowhere || inside.find_first_of(" .<") == nowhere);
        // What is damaged past knowing still fails where only a value could stand.
        const bool is_damaged = style_ == Style::unknown && is_assigned(at, "") && !trimmed(inside).empty() &&
                                inside.find_first_of(" .<\"'") == nowhere;
        if (size == nowhere) {
            marked.flaw = unclosed(Style::unknown, mark_);
        }
        const bool is_value = (marked.is_sure && (size != nowhere || style_ != Style::comment)) || is_damaged;
        return is_value ? std::optional(marked) : std::nullopt;
    }

    std::optional<Marked> plaintext_at(std::size_t at) {
        const std::string_view rest = text_.substr(at + mark_.size());
        if (is_quoted_alone(at)) {
            paired_ = done_ = at + mark_.size();
            return std::nullopt;
        }
        const std::size_t size = content_size(rest, mark_);
        paired_ = done_ = size == nowhere ? text_.size() : at + mark_.size() + size + 1;
        Marked marked{text_.substr(at, done_ - at), std::string(rest.substr(0, size)), place_of(at)};
        marked.is_sure = syntax::is_string(style_) || (style_ == Style::unknown && is_assigned(at, "\"'"));
        if (style_ == Style::comment && (size == 0 || marked.content == "...")) {
            return std::nullopt;
        }
        paired_ = std::min(find_mark(text_, mark_, done_), text_.size());
        if (size == nowhere) {
            marked.flaw = unclosed(style_, mark_);
        } else if (!pairs_up(text_.substr(done_, paired_ - done_))) {
            // In DEC(a)b) the rest of a password would be left in the open.
            marked.flaw = {Failure::data, "a further closing bracket leaves the end of DEC( in doubt",
                           "encrypt a plaintext with unpaired brackets by itself, and put ENC( ) around it"};
        } else if (syntax::is_string(style_)) {
            unescape(marked);
        }
        return marked;
    }

    void unescape(Marked& marked) const {
        const bool is_quoted = style_ == Style::yaml_single || style_ == Style::yaml_double;
        const bool may_be_literal = style_ == Style::yaml_block || text_.find(syntax::cdata_start) != nowhere;
        const std::string_view quote = is_quoted ? text_.substr(0, 1) : "";
        try {
            marked.content =
                may_be_literal ? marked.content : syntax::read({concat(quote, marked.content, quote), style_});
        } catch (const Error& error) {
            marked.flaw = Refusal::of(error);
        }
    }

    [[nodiscard]] std::string_view before(std::size_t at) const {
        return text_.substr(at - std::min(at, near), std::min(at, near));
    }

    // As in source code that looks for the mark, or a setting that names it.
    [[nodiscard]] bool is_quoted_alone(std::size_t at) const {
        const std::string_view after = text_.substr(at + mark_.size());
        return (style_ == Style::json && text_ == mark_) ||
               (at > 0 && is_among(text_[at - 1], "\"'") && after.starts_with(text_[at - 1]));
    }

    // As in name = ENC(...), with nothing after it but a comment.
    [[nodiscard]] bool is_assigned(std::size_t at, std::string_view quotes) const {
        const std::string skipped = concat(" \t\r\n", quotes);
        const std::size_t sign = before(at).find_last_not_of(skipped);
        const std::size_t next = text_.find_first_not_of(skipped, done_);
        return sign != nowhere && is_among(before(at)[sign], "=:") && (next == nowhere || text_[next] == '#');
    }

    [[nodiscard]] Marked::Place place_of(std::size_t at) const {
        const std::string_view word = before(at).substr(before(at).find_last_of(" \t\"'>") + 1);
        const std::string_view after = text_.substr(done_);
        bool alone = style_ == Style::comment;
        if (syntax::is_string(style_)) {
            const bool is_default = word.starts_with("${") && word.ends_with(':') && after.starts_with('}');
            // As in a Compose file's list of NAME=value.
            const bool is_variable = syntax::is_yaml(style_) && word.size() > 1 && word.ends_with('=') &&
                                     word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == word.size() - 1;
            alone = (is_default || is_variable) && after.find_first_not_of("}\"' \t") == nowhere &&
                    trimmed(before(at)).size() <= word.size() + 1;
        } else if (style_ == Style::unknown) {
            alone = word.find("://") == nowhere &&
                    (after.empty() || (!is_alphanumeric(after.front()) && !is_among(after.front(), "@&/?")));
        }
        return alone ? Marked::Place::alone : Marked::Place::inside;
    }

    // Whether each closing bracket of this text outside the values has an opening one.
    [[nodiscard]] bool pairs_up(std::string_view text) {
        bool paired = true;
        for (const char character : text) {
            paired = paired && (character != ')' || open_brackets_ > 0);
            open_brackets_ += character == '(' ? 1U : 0U;
            open_brackets_ -= character == ')' && open_brackets_ > 0 ? 1U : 0U;
        }
        return paired;
    }

    std::string_view text_;
    Style style_;
    std::string_view mark_;
    std::size_t done_ = 0;
    std::size_t paired_ = 0; // the brackets before this have been counted
    std::size_t open_brackets_ = 0;
};

} // namespace

std::size_t find_mark(std::string_view text, std::string_view mark, std::size_t from) {
    std::size_t at = text.find(mark, from);
    while (at != nowhere && at > 0 && is_alphanumeric(text[at - 1])) {
        at = text.find(mark, at + 1);
    }
    return at;
}

std::vector<Marked> marked_in(const Piece& piece, std::string_view mark, std::size_t most) {
    if (piece.text.find(mark) == nowhere) {
        return {};
    }
    if (auto whole = as_whole(piece, mark)) {
        const bool is_example = mark == encrypted_mark && !whole->flaw &&
                                (whole->content.empty() || whole->content == "..." || whole->content.starts_with('<'));
        return is_example ? std::vector<Marked>{} : std::vector{std::move(*whole)};
    }
    return Search(piece, mark).run(most);
}

} // namespace lanecrypt::values
