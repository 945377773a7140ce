#include "ciphers/des/bitsliced.hpp"
#include "ciphers/des/bitsliced_round.hpp"
#include "ciphers/des/halves.hpp"
#include "ciphers/des/tables.hpp"

namespace lanecrypt::des {
namespace {

static_assert(offsetof(BitslicedContext, whiten_in) == 5120 && offsetof(BitslicedContext, masks) == 5184);

template <std::size_t N>
using BitList = std::array<std::uint32_t, N>;

constexpr BitList<32> every_bit = [] {
    BitList<32> bits{};
    for (unsigned i = 0; i < 32; ++i) {
        bits[i] = 1U << i;
    }
    return bits;
}();

constexpr BitList<32> bits_by_slot = [] {
    BitList<32> bits{};
    for (unsigned i = 0; i < 32; ++i) {
        bits[((IP[i] - 1U) ^ 7U) / 2] = 0x80000000U >> i;
    }
    return bits;
}();

// In half of a spread word: the last input of four S-boxes, then the first.
constexpr BitList<8> repeated_bits{1U << 0, 1U << 8, 1U << 16, 1U << 24, 1U << 5, 1U << 13, 1U << 21, 1U << 29};

// Four masks at a time, since a sealed file needs over 2,000 of them for every 64 KiB.
template <std::size_t N>
std::int32_t* write_masks(std::uint32_t word, const BitList<N>& bits, std::int32_t* out) {
    using Four [[gnu::vector_size(16)]] = std::uint32_t;
    for (std::size_t i = 0; i < N; i += 4) {
        Four wanted{};
        std::memcpy(&wanted, &bits[i], sizeof wanted);
        const auto masks = (wanted & word) == wanted;
        std::memcpy(out + i, &masks, sizeof masks);
    }
    return out + N;
}

} // namespace

void BitslicedContext::load(const RoundKeys& keys) {
    stages = keys.stages;
    // The key bits that each half has in it.
    std::uint32_t in_read = gathered(keys.subkeys[0]);
    std::uint32_t in_written = 0;
    store_be(whiten_in.data(), keys.whiten_in ^ final_permutation({0, in_read}));
    std::int32_t* out = masks.data();
    for (std::size_t round = 0; round < 16 * stages; ++round) {
        if (round > 0 && round % 16 == 0) {
            std::swap(in_read, in_written);
            out = write_masks(in_read ^ gathered(keys.subkeys[round]), bits_by_slot, out);
            in_read = gathered(keys.subkeys[round]);
        }
        const std::uint32_t next = round % 16 == 15 ? 0 : gathered(keys.subkeys[round + 1]);
        const std::uint64_t repeated = keys.subkeys[round] ^ spread(in_read);
        out = write_masks(in_written ^ next ^ complemented_outputs, every_bit, out);
        out = write_masks(static_cast<std::uint32_t>(repeated), repeated_bits, out);
        out = write_masks(static_cast<std::uint32_t>(repeated >> 32), repeated_bits, out);
        in_written = std::exchange(in_read, next);
    }
    store_be(whiten_out.data(), keys.whiten_out ^ final_permutation({in_read, in_written}));
}

} // namespace lanecrypt::des
