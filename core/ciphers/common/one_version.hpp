// For ciphers whose readable version is also their kernel. The published answers pin the arithmetic, so comparing
// kernel and reference checks what lies around it: lanes, masks, chaining, and a stream's position.
#pragma once

#include "engine/adapters.hpp"

namespace lanecrypt {

template <typename Context>
void reference_of(const Key& key, Direction direction, MutableBytes data) {
    Context context{};
    context.expand(key, direction);
    const auto crypt = direction == Direction::encrypt ? crypt_batches<Context, 1, Direction::encrypt>
                                                       : crypt_batches<Context, 1, Direction::decrypt>;
    const std::size_t blocks = data.size() / (Context::words * sizeof(typename Context::Word));
    crypt(&context, data.data(), data.data(), blocks, nullptr, nullptr);
}

template <typename Context>
void stream_reference_of(const Key& key, Direction direction, MutableBytes data) {
    Context context{};
    context.expand(key, direction);
    for (Byte& byte : data) {
        context.apply_keystream(&byte, &byte, 1);
    }
}

// The context for a cipher written on one block: `Block` is an array of words in byte order `order`,
// and `encrypt` and `decrypt` take one and return one.
template <typename Plain>
struct BlockByBlock {
    using Block = Plain::Block;
    using Word = Block::value_type;
    static constexpr std::size_t words = std::tuple_size_v<Block>;
    static constexpr std::endian order = Plain::order;

    Plain plain;

    void expand(const Key& key, Direction /*both*/) { plain.expand(key); }

    template <std::size_t N>
    void encrypt(Lanes<BlockByBlock, N>& lanes) const {
        each_block<N>(lanes, [&](const Block& block) INLINED { return plain.encrypt(block); });
    }

    template <std::size_t N>
    void decrypt(Lanes<BlockByBlock, N>& lanes) const {
        each_block<N>(lanes, [&](const Block& block) INLINED { return plain.decrypt(block); });
    }

    // The compiler makes vectors of this loop if `crypt` has no look-up, and no loop of its own.
    template <std::size_t N, typename Crypt>
    static void each_block(Lanes<BlockByBlock, N>& lanes, Crypt crypt) {
        for (std::size_t i = 0; i < N; ++i) {
            Block block{};
            unrolled<words>([&](auto w) { block[w] = lanes[w][i]; });
            block = crypt(block);
            unrolled<words>([&](auto w) { lanes[w][i] = block[w]; });
        }
    }
};

template <typename Context>
constexpr std::array<Kernel, 1> one_block_kernel(std::string_view name, Timing timing) {
    return {portable_kernel<Context, 1>(name, timing, 1)};
}

// A key as words, filled with zeros up to `Count` of them.
template <typename Word, std::endian Order, std::size_t Count>
std::array<Word, Count> key_words(ByteView key) {
    std::array<Word, Count> words{};
    for (std::size_t i = 0; i < Count && i < key.size() / sizeof(Word); ++i) {
        words[i] = load<Word, Order>(&key[i * sizeof(Word)]);
    }
    return words;
}

} // namespace lanecrypt
