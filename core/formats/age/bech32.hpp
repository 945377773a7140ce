// Bech32 (BIP 173), in which age writes its keys. No branch or address depends on the bytes encoded.
#pragma once

#include "base/secret.hpp"

#include <optional>

namespace lanecrypt::age {

// `label` is all that comes before the data, with the separator 1. The result is in the label's letter case.
Secret encode_bech32(std::string_view label, ByteView bytes);
// Takes either letter case, but no mixture. Empty for another label, a stray character or a wrong checksum.
std::optional<Secret> decode_bech32(std::string_view label, std::string_view text);

} // namespace lanecrypt::age
