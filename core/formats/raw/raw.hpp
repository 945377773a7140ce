// Raw data: ciphertext alone, or after its salt and IV.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::raw {

inline constexpr Setting salt_prefix{"salt-prefix", "a stored salt"};
inline constexpr Setting aad{"aad", "the associated data"};
inline constexpr Setting magic{"magic", "fixed first bytes"};
inline constexpr Setting iv_size{"iv-size", "the size of a stored IV"};

extern const Format format;

// For the library: one message under a key and IV, whose result is written as soon as it is known, and isn't judged.
// In gcm no plaintext is known before the tag has held, at finish().
std::unique_ptr<Stage> piecewise(const Settings& settings, ByteView key, Direction direction, Sink& output);

} // namespace lanecrypt::raw
