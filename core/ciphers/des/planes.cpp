#include "ciphers/des/planes.hpp"

#include "ciphers/des/bit_moves.hpp"
#include "ciphers/des/halves.hpp"
#include "ciphers/des/tables.hpp"

namespace lanecrypt::des {
namespace {

// Of input 0 to 5 of an S-box, within its plane.
constexpr std::size_t place_of(std::size_t box, std::size_t input) { return (box ^ (source_of(box, input) / 4)) - 1; }

constexpr std::uint64_t matrix_entry(std::size_t from, std::size_t to) {
    return std::uint64_t{1} << ((8 * (7 - to)) + from);
}

// An S-box's four bits for every plane's byte. As a constant of its own, it stays within Clang's limit on steps.
constexpr auto plain_boxes = [] {
    std::array<std::array<unsigned, 128>, 8> boxes{};
    for (std::size_t box = 0; box < 8; ++box) {
        for (unsigned plane = 0; plane < 128; ++plane) {
            unsigned inputs = 0;
            for (std::size_t input = 0; input < 6; ++input) {
                inputs = (inputs << 1) | ((plane >> place_of(box, input)) & 1);
            }
            boxes[box][plane] = substitute(box, inputs);
        }
    }
    return boxes;
}();

constexpr PlaneWiring plane_wiring = [] {
    PlaneWiring wiring{};
    for (std::size_t box = 0; box < 8; ++box) {
        for (std::size_t input = 0; input < 6; ++input) {
            const std::size_t place = place_of(box, input);
            const std::size_t bit = E[(6 * box) + input] - 1U;
            wiring.expand[box][bit / 8 == box / 2 ? 0 : 1] |= matrix_entry(bit % 8, place);
            wiring.gather[box] |= bit / 4 == box ? matrix_entry(place, bit % 8) : 0;
            const std::size_t source = source_of(box, input);
            for (unsigned plane = 0; plane < 128; ++plane) {
                const unsigned outputs = plain_boxes[source / 4][plane];
                wiring.boxes[source / 4][plane] |= static_cast<Byte>(((outputs >> (3 - (source % 4))) & 1) << place);
            }
        }
    }
    return wiring;
}();

constexpr Moves to_places = moves_of([](std::uint64_t spread_subkey) {
    std::uint64_t placed = 0;
    for (std::size_t byte = 0; byte < 8; ++byte) {
        for (std::size_t input = 0; input < 6; ++input) {
            const std::uint64_t bit = (spread_subkey >> ((8 * byte) + 5 - input)) & 1;
            placed |= bit << ((8 * byte) + place_of(box_in_byte[byte], input));
        }
    }
    return placed;
});

} // namespace

void PlaneContext::load(const RoundKeys& keys) {
    stages = keys.stages;
    store_be(whiten_in.data(), keys.whiten_in);
    store_be(whiten_out.data(), keys.whiten_out);
    wiring = &plane_wiring;
    for (std::size_t round = 0; round < 16 * stages; ++round) {
        const std::uint64_t placed = move_bits<to_places>(keys.subkeys[round]);
        unrolled<8>([&](auto byte) {
            subkeys[round][box_in_byte[byte]] = static_cast<Byte>(placed >> (8 * byte)) * 0x01010101U;
        });
    }
}

} // namespace lanecrypt::des
