// How much some bytes look like a real file, and not like the noise that a wrong key gives.
#pragma once

#include "base/bytes.hpp"

namespace lanecrypt {

// Evidence that a wrong key gives about once in a million tries.
inline constexpr double convincing_bits = 20;

// The bits that a simple model of real files saves on this start of a file, compared with storing it as it is.
// Noise saves n bits with a chance of about 2^-n. If it is the `whole` file, a checksum at its end counts too.
double bits_saved(ByteView start, bool whole = false);

// Of a common kind of file. Noise has one about once in 10^7 times.
bool has_file_signature(ByteView start);

// Printable ASCII and white space only.
bool is_plain_text(ByteView bytes);
// The same, or other characters in UTF-8. Long text may be cut inside its first and last characters.
bool is_readable_text(ByteView bytes);

} // namespace lanecrypt
