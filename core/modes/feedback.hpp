// CFB and OFB, with a whole block or r bits fed back (FIPS 81).
#pragma once

#include "modes/mode.hpp"

namespace lanecrypt {

std::unique_ptr<Mode> make_feedback(ModeSpec spec, KeyedCipher& cipher, Direction direction);

} // namespace lanecrypt
