// CTR. The whole block is one big-endian counter that wraps to zero.
#pragma once

#include "modes/mode.hpp"

namespace lanecrypt {

std::unique_ptr<Mode> make_ctr(KeyedCipher& cipher);
void add_to_counter(MutableBytes counter, std::uint64_t amount);

} // namespace lanecrypt
