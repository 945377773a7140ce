#include "modes/padding.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

// All ones if a < b, for values under 2^31.
std::uint32_t mask_if_less(std::uint32_t a, std::uint32_t b) {
    std::uint32_t mask = 0 - ((a - b) >> 31);
    __asm__("" : "+r"(mask)); // keeps the compiler from turning the mask back into a branch
    return mask;
}

} // namespace

std::size_t pad(Padding padding, std::size_t block_size, Byte* data, std::size_t size) {
    const bool counted = padding == Padding::pkcs5;
    const std::size_t fill = round_up(size + (counted ? 1 : 0), block_size) - size;
    std::fill_n(data + size, fill, static_cast<Byte>(counted ? fill : 0));
    return size + fill;
}

std::size_t pkcs5_length(ByteView last_block) {
    const auto size = static_cast<std::uint32_t>(last_block.size());
    const std::uint32_t length = last_block.back();
    std::uint32_t wrong = mask_if_less(size, length) & 1;
    for (std::uint32_t i = 0; i < size; ++i) {
        wrong |= mask_if_less(size - 1 - i, length) & (last_block[i] ^ length);
    }
    return length & mask_if_less(wrong, 1);
}

std::size_t trailing_zeros(ByteView last_block) {
    std::uint32_t count = 0;
    for (const Byte byte : last_block) {
        count = (count + 1) & mask_if_less(byte, 1);
    }
    return count;
}

} // namespace lanecrypt
