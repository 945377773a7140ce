// Filling the last block, and finding the fill again.
#pragma once

#include "base/refusal.hpp"
#include "modes/mode_spec.hpp"

namespace lanecrypt {

// Pads the `size` bytes at `data` to whole blocks, and returns the new size. Not for `none` or stealing.
std::size_t pad(Padding padding, std::size_t block_size, Byte* data, std::size_t size);

// How many bytes of a last block are padding, or 0 if it is malformed or there is none. Takes the same
// steps whatever the block holds.
std::size_t padding_length(Padding padding, ByteView last_block);
std::size_t pkcs5_length(ByteView last_block);

// The padding that a block shows good evidence of: two exact bytes or more, or else text that stops where the
// padding starts. The plaintext `before` it can add to that text. About one random block in 2,000 fits one.
std::optional<Padding> padding_that_fits(ByteView last_block, ByteView before = {});

// Whether a block that fits iso10126 might as well be from a DES program of the 1980s, whose last byte counts the
// bytes to keep. Read as padding, a count under 4 leaves noise that may pass for text, and one over 4 cuts text off.
bool may_count_data(ByteView last_block);

// The error for a plaintext whose last block failed to unpad, with the fix that its end supports.
Refusal bad_padding(ByteView plain, std::size_t block_size);

} // namespace lanecrypt
