// What the suffix of a file's name means.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

// The name of its plaintext. Empty if it has no format's suffix.
std::optional<std::string> plaintext_name(const std::string& path);
// For a message, as in ".lnc, .age".
std::string known_suffixes();
// Whether the suffix is one that only encrypted files have, unlike .asc and .nc.
bool is_named_as_encrypted(const std::string& path);
bool is_named_as_armored(const std::string& path);

// The default format's suffix is only ever that, so that no option turns its checks off. Returns the
// format to use, which is null if it is still open.
const Format* format_for_name(const std::string& path, const Format* named);

// Refuses an output whose name promises another format, unless the user has named this one.
void check_output_name(const std::string& path, const Format& written, bool is_stated);

} // namespace lanecrypt
