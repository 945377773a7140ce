#include "modes/stealing.hpp"

#include <array>

namespace lanecrypt {
namespace {

using Block = std::array<Byte, largest_block>;

// Where the cut-short block and the whole one stand in the ciphertext.
struct Layout {
    std::size_t block;
    std::size_t partial;
    std::size_t partial_at;
    std::size_t whole_at;
};

Layout layout_of(const Scheme& scheme, std::size_t size) {
    const std::size_t block = scheme.cipher.block_size();
    const std::size_t partial = size - block;
    const bool swapped = scheme.padding == Padding::cs3 || (scheme.padding == Padding::cs2 && partial < block);
    return {.block = block, .partial = partial, .partial_at = swapped ? block : 0, .whole_at = swapped ? 0 : partial};
}

} // namespace

void encrypt_stolen(const Scheme& scheme, Mode& mode, ByteView tail, Byte* out) {
    const Layout layout = layout_of(scheme, tail.size());
    Block previous{};
    mode.process(tail.data(), previous.data(), layout.block);
    // CBC's own XOR brings in the stolen bytes; ECB has to copy them.
    Block last = scheme.mode.kind == ModeKind::ecb ? previous : Block{};
    copy_bytes(tail.subspan(layout.block), last.data());
    mode.process(last.data(), out + layout.whole_at, layout.block);
    copy_bytes({previous.data(), layout.partial}, out + layout.partial_at);
}

void decrypt_stolen(const Scheme& scheme, Mode& mode, KeyedCipher& cipher, ByteView tail, Byte* out) {
    const Layout layout = layout_of(scheme, tail.size());
    Block last{};
    cipher.crypt(Direction::decrypt, {&tail[layout.whole_at], last.data(), 1});
    Block previous = last;
    copy_bytes(tail.subspan(layout.partial_at, layout.partial), previous.data());
    mode.process(previous.data(), out, layout.block);
    if (scheme.mode.kind == ModeKind::cbc) {
        xor_bytes(last.data(), last.data(), previous.data(), layout.partial);
    }
    copy_bytes({last.data(), layout.partial}, out + layout.block);
}

} // namespace lanecrypt
