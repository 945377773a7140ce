#include "ciphers/des/round_keys.hpp"

#include "ciphers/des/bit_moves.hpp"
#include "ciphers/des/halves.hpp"
#include "ciphers/des/tables.hpp"

namespace lanecrypt::des {
namespace {

constexpr Moves pc1_moves = moves_of([](std::uint64_t key) { return permute(key, 64, PC1); });

constexpr Moves pc2_moves = moves_of([](std::uint64_t registers) {
    const std::uint64_t subkey = permute(registers, 56, PC2);
    std::uint64_t spread_subkey = 0;
    for (std::size_t byte = 0; byte < 8; ++byte) {
        spread_subkey |= ((subkey >> (42 - (6 * box_in_byte[byte]))) & 63) << (8 * byte);
    }
    return spread_subkey;
});

constexpr std::uint64_t register_mask = 0xfffffff;

// Turns C and D left by one bit each.
std::uint64_t turned(std::uint64_t registers) {
    constexpr std::uint64_t lowest_bits = 0x10000001;
    return ((registers << 1) & ~lowest_bits & ((register_mask << 28) | register_mask)) |
           ((registers >> 27) & lowest_bits);
}

void expand_stage(const Byte* key, bool forward, std::uint64_t* subkeys) {
    std::uint64_t registers = move_bits<pc1_moves>(load_be<std::uint64_t>(key));
    for (std::size_t round = 0; round < 16; ++round) {
        registers = left_shifts[round] == 1 ? turned(registers) : turned(turned(registers));
        subkeys[forward ? round : 15 - round] = move_bits<pc2_moves>(registers);
    }
}

} // namespace

void RoundKeys::expand(Variant variant, ByteView key, Direction direction) {
    const bool forward = direction == Direction::encrypt;
    stages = variant.stages;
    for (std::size_t stage = 0; stage < stages; ++stage) {
        const std::size_t part = forward ? stage : stages - 1 - stage;
        expand_stage(&key[8 * part % key.size()], forward != (stage == 1), &subkeys[16 * stage]);
    }
    whiten_in = variant.whitened ? load_be<std::uint64_t>(&key[forward ? 8 : 16]) : 0;
    whiten_out = variant.whitened ? load_be<std::uint64_t>(&key[forward ? 16 : 8]) : 0;
}

// They are the keys whose C and D both come round after two turns.
bool is_weak_key(ByteView key) {
    const std::uint64_t registers = move_bits<pc1_moves>(load_be<std::uint64_t>(key.data()));
    return turned(turned(registers)) == registers;
}

} // namespace lanecrypt::des
