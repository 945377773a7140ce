#include "ciphers/des/rotating.hpp"

#include "ciphers/des/halves.hpp"
#include "ciphers/des/tables.hpp"

#include <algorithm>
#include <stdexcept>

namespace lanecrypt::des {
namespace {

constexpr std::size_t lane_of(std::size_t box) {
    return static_cast<std::size_t>(std::ranges::find(box_in_byte, box) - box_in_byte.begin());
}

// From the order of a spread half to that of the lanes, and back. The even S-boxes are its upper bytes.
constexpr std::uint64_t reordered(std::uint64_t bits) {
    const std::uint64_t difference = ((bits >> 4) ^ bits) & 0x0303030300000000;
    return bits ^ difference ^ (difference << 4);
}

// The value, within its lane, of input 0 to 5 of an S-box.
constexpr Byte bit_of(std::size_t box, std::size_t input) {
    const std::size_t shift = 8 * lane_of(box);
    return static_cast<Byte>(reordered(std::uint64_t{32} >> input << shift) >> shift);
}

constexpr std::uint64_t truth_table(std::size_t output) {
    const std::size_t shift = 8 * lane_of(output / 4);
    std::uint64_t truth = 0;
    for (std::uint64_t lane = 0; lane < 64; ++lane) {
        const unsigned value = substitute(output / 4, static_cast<unsigned>(reordered(lane << shift) >> shift));
        truth |= std::uint64_t{(value >> (3 - (output % 4))) & 1} << lane;
    }
    return truth;
}

// Inputs `pair` and `pair + 1` of each S-box come from two tables, each of which can hold only one output
// of an S-box. Bit b of the result says which of box b's two comes from the first table.
constexpr std::size_t share_out(std::size_t pair) {
    for (std::size_t choices = 0; choices < 256; ++choices) {
        unsigned sources = 0;
        for (std::size_t box = 0; box < 8; ++box) {
            sources |= 1U << (source_of(box, pair + ((choices >> box) & 1)) / 4);
        }
        if (sources == 0xff) {
            return choices;
        }
    }
    throw std::logic_error("P doesn't give each S-box two middle bits");
}

constexpr void wire_rounds(RotatingWiring& wiring) {
    const std::size_t shared = share_out(0);
    const std::size_t middle = share_out(2);
    for (std::size_t box = 0; box < 8; ++box) {
        const auto connect = [&](std::size_t route, std::size_t table, std::size_t input) {
            const std::size_t source = source_of(box, input);
            wiring.routes[route][lane_of(box)] = lane_of(source / 4);
            wiring.fed_bits[route][lane_of(box)] = bit_of(box, input);
            wiring.truths[table][lane_of(source / 4)] =
                std::rotl(truth_table(source), std::countr_zero(bit_of(box, input)));
        };
        for (std::size_t side = 0; side < 2; ++side) {
            connect(2 * side, side, ((shared >> box) & 1) ^ side);
            connect((2 * side) + 1, side, 4 + (((shared >> ((box + 1) % 8)) & 1) ^ side));
            connect(4 + side, 2 + side, 2 + (((middle >> box) & 1) ^ side));
        }
    }
}

constexpr void wire_permutations(RotatingWiring& wiring) {
    for (std::size_t half = 0; half < 2; ++half) {
        for (std::size_t i = 0; i < 48; ++i) {
            const std::size_t lane = lane_of(i / 6);
            const std::size_t at = (8 * lane) + (i % 6);
            // Where the bit lies in the block, read as a little-endian word.
            const std::size_t place = (IP[(32 * half) + E[i] - 1U] - 1U) ^ 7U;
            wiring.input_bytes[half][at] = static_cast<Byte>(place / 8);
            wiring.input_bits[half][at] = static_cast<Byte>(1U << (place % 8));
            wiring.bit_values[at] = bit_of(i / 6, i % 6);
            wiring.output_bytes[place] = static_cast<Byte>((8 * half) + lane);
            wiring.output_bits[place] = bit_of(i / 6, i % 6);
        }
    }
}

constexpr RotatingWiring the_wiring = [] {
    RotatingWiring wiring{};
    wire_rounds(wiring);
    wire_permutations(wiring);
    return wiring;
}();

} // namespace

void RotatingContext::load(const RoundKeys& keys) {
    stages = keys.stages;
    store_be(whiten_in.data(), keys.whiten_in);
    store_be(whiten_out.data(), keys.whiten_out);
    wiring = &the_wiring;
    for (std::size_t stage = 0; stage < stages; ++stage) {
        const auto subkey = [&](std::size_t round) { return round < 16 ? keys.subkeys[(16 * stage) + round] : 0; };
        for (std::size_t i = 0; i < 18; ++i) {
            const std::uint64_t change = reordered(subkey(i) ^ (i >= 2 ? subkey(i - 2) : 0));
            for (std::size_t lane = 0; lane < 8; ++lane) {
                key_changes[stage][i][lane] = byte_at(change, lane);
            }
        }
    }
}

} // namespace lanecrypt::des
