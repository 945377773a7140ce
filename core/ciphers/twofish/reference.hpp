// Twofish as in Schneier, Kelsey, Whiting, Wagner, Hall and Ferguson, "Twofish: A 128-Bit Block Cipher".
#pragma once

#include "ciphers/common/binary_field.hpp"
#include "engine/kernel.hpp"

#include <array>

namespace lanecrypt::twofish {

inline constexpr std::size_t rounds = 16;
inline constexpr BinaryField mds_field{0x169};

// The paper's "full keying": g is the XOR of one entry for each byte of its input.
struct Subkeys {
    std::array<std::array<std::uint32_t, 256>, 4> boxes;
    std::array<std::uint32_t, 8 + (2 * rounds)> K;

    void expand(ByteView key);

    [[nodiscard]] std::uint32_t g(std::uint32_t X) const {
        return boxes[0][byte_at(X, 0)] ^ boxes[1][byte_at(X, 1)] ^ boxes[2][byte_at(X, 2)] ^ boxes[3][byte_at(X, 3)];
    }
};

void reference(const Key& key, Direction direction, MutableBytes data);

} // namespace lanecrypt::twofish
