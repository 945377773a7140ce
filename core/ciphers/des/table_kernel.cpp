#include "ciphers/des/table_kernel.hpp"

#include "ciphers/des/halves.hpp"
#include "ciphers/des/tables.hpp"

namespace lanecrypt::des {
namespace {

alignas(64) constexpr MergedTables merged = [] {
    MergedTables tables{};
    for (std::size_t byte = 0; byte < 8; ++byte) {
        const std::size_t box = box_in_byte[byte];
        for (unsigned bits = 0; bits < 64; ++bits) {
            const std::uint64_t output = std::uint64_t{substitute(box, bits)} << (28 - (4 * box));
            tables[byte][bits] = spread(static_cast<std::uint32_t>(permute(output, 32, P)));
        }
    }
    return tables;
}();

std::array<const std::uint64_t*, 8> merged_rows() {
    std::array<const std::uint64_t*, 8> rows{};
    for (std::size_t byte = 0; byte < 8; ++byte) {
        rows[byte] = merged[byte].data();
#ifdef __aarch64__
        // Arm's loads take an index or an offset, not both. Hiding the offset gives each row a register of its own.
        __asm__("" : "+r"(rows[byte]));
#endif
    }
    return rows;
}

// The chain value stays permuted and spread, so no block waits for IP or FP.
template <typename Function>
void chain_with(Function f, const RoundKeys& keys, const Byte* in, Byte* out, std::size_t blocks, Byte* state) {
    const Halves start = initial_permutation(load_be<std::uint64_t>(state) ^ keys.whiten_out);
    std::uint64_t left = spread(start.left);
    std::uint64_t right = spread(start.right);
    for (std::size_t at = 0; at < 8 * blocks; at += 8) {
        const Halves next = initial_permutation(load_be<std::uint64_t>(in + at) ^ keys.whiten_in ^ keys.whiten_out);
        left ^= spread(next.left);
        right ^= spread(next.right);
        for (std::size_t stage = 0; stage < keys.stages; ++stage) {
            for (std::size_t round = 16 * stage; round < 16 * (stage + 1); round += 2) {
                left ^= f(right ^ keys.subkeys[round]);
                right ^= f(left ^ keys.subkeys[round + 1]);
            }
            std::swap(left, right);
        }
        store_be(out + at, final_permutation({gathered(left), gathered(right)}) ^ keys.whiten_out);
    }
    std::memcpy(state, out + (8 * (blocks - 1)), 8);
}

// Two bytes of a spread half leave bits 6 and 7 free, and those choose the pair.
const std::vector<std::uint64_t>& paired_tables() {
    static const std::vector<std::uint64_t> tables = [] {
        std::vector<std::uint64_t> entries(std::size_t{1} << 14);
        for (std::size_t index = 0; index < entries.size(); ++index) {
            const std::size_t pair = (index >> 6) & 3;
            entries[index] = merged[2 * pair][index & 63] | merged[(2 * pair) + 1][index >> 8];
        }
        return entries;
    }();
    return tables;
}

} // namespace

void TableContext::load(const RoundKeys& round_keys) {
    keys = round_keys;
    tables = &merged;
}

// The shares have no bit in common. Mixing +, | and ^ stops the compiler from turning the tree into a chain.
void chain_on_tables(void* context, const Byte* in, Byte* out, std::size_t blocks, Byte* state) {
    const auto f = [row = merged_rows()](std::uint64_t x) {
        const auto pair = [&](std::size_t b) { return row[b][byte_at(x, b)] + row[b + 1][byte_at(x, b + 1)]; };
        return (pair(0) | pair(2)) + (pair(4) | pair(6));
    };
    chain_with(f, static_cast<const TableContext*>(context)->keys, in, out, blocks, state);
}

void chain_on_paired_tables(void* context, const Byte* in, Byte* out, std::size_t blocks, Byte* state) {
    const auto f = [tables = paired_tables().data()](std::uint64_t x) {
        const auto pair = [&](std::size_t p) { return (tables + (64 * p))[(x >> (16 * p)) & 0xffff]; };
        return (pair(0) | pair(1)) + (pair(2) | pair(3));
    };
    chain_with(f, static_cast<const TableContext*>(context)->keys, in, out, blocks, state);
}

} // namespace lanecrypt::des
