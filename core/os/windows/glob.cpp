// Windows has no fnmatch, and its own patterns lack [a-z]. Here case is ignored, and either slash divides names.
#include "os/file.hpp"

#include <tuple>
#include <utf8proc.h>

namespace lanecrypt {
namespace {

using Text = std::u32string_view;

std::u32string folded(std::string_view text) {
    std::u32string codes;
    while (!text.empty()) {
        utf8proc_int32_t code = 0;
        const auto size = utf8proc_iterate(bytes_of(text).data(), std::ssize(text), &code);
        codes += code == '\\' ? U'/' : static_cast<char32_t>(utf8proc_tolower(code));
        text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
    }
    return codes;
}

// The size of the pattern's first element, or 0 if that doesn't match.
std::size_t match_one(Text pattern, char32_t code) {
    const bool negated = pattern.starts_with(U"[!") || pattern.starts_with(U"[^");
    const std::size_t first = negated ? 2 : 1;
    const std::size_t end = pattern.starts_with('[') ? pattern.find(']', first + 1) : Text::npos;
    if (end == Text::npos) {
        return pattern.starts_with('?') || pattern.starts_with(code) ? 1 : 0;
    }
    bool found = false;
    for (std::size_t at = first; at < end; ++at) {
        const char32_t least = pattern[at];
        at += at + 2 < end && pattern[at + 1] == '-' ? 2U : 0U;
        found = found || (least <= code && code <= pattern[at]);
    }
    return found != negated ? end + 1 : 0;
}

// Only the last star ever needs to take more.
bool matches(Text pattern, Text name) {
    std::optional<std::pair<Text, Text>> after_star;
    while (!name.empty()) {
        if (pattern.starts_with('*')) {
            pattern.remove_prefix(1);
            after_star = {pattern, name};
        } else if (const std::size_t size = match_one(pattern, name[0]); size > 0) {
            pattern.remove_prefix(size);
            name.remove_prefix(1);
        } else if (after_star) {
            after_star->second.remove_prefix(1);
            std::tie(pattern, name) = *after_star;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*') == Text::npos;
}

} // namespace

bool matches_glob(const std::string& pattern, const std::string& name) {
    return matches(folded(pattern), folded(name));
}

} // namespace lanecrypt
