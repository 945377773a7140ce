// Walks text that may not be UTF-8, as a file's name may not.
#pragma once

#include "base/bytes.hpp"

#include <utf8proc.h>

#include <optional>

namespace lanecrypt::app {

// Calls visit(bytes, code point). A byte that isn't UTF-8 comes alone, with no code point.
template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        utf8proc_int32_t code = 0;
        const auto size = utf8proc_iterate(bytes_of(text).data(), static_cast<utf8proc_ssize_t>(text.size()), &code);
        const std::string_view character = text.substr(0, size > 0 ? static_cast<std::size_t>(size) : 1);
        visit(character, size > 0 ? std::optional(code) : std::nullopt);
        text.remove_prefix(character.size());
    }
}

} // namespace lanecrypt::app
