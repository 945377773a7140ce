// Whether a file with no signature may be ciphertext.
#pragma once

#include "formats/inventory/probe.hpp"

namespace lanecrypt::inventory {

// The name of the encoding under which it looks random, if there is one. Compressed data doesn't, nor does a hash in
// hex.
std::optional<std::string_view> random_encoding(const Probe& file, std::string_view name);

} // namespace lanecrypt::inventory
