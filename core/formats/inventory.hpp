// What a file is, and how far it can still be trusted.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

struct Description {
    std::string format;          // with no signature, "random" or "plain"
    Facts facts{};               // the format first, and the standing last
    std::string_view standing{}; // "sound", "legacy", "broken" or "unknown"; empty for a plain file
    std::string cipher{};        // if the file says
    const Format* own = nullptr; // if lanecrypt reads it as one message
    Phrase opener{};             // for other encrypted files: the tool or the option
};

// Afterwards the file stands anywhere. A damaged header of lanecrypt's own formats is a data error.
Description describe(Reader& file, std::string_view file_name, const Format* by_name = nullptr);

// After a file has been opened.
std::string_view standing_of(std::string_view format, const Findings& found);

} // namespace lanecrypt
