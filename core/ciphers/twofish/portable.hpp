// Each word of each block has a register, and the halves trade roles instead of places. Not constant-time: key and
// data choose the table entries.
#pragma once

#include "ciphers/twofish/reference.hpp"
#include "engine/adapters.hpp"

namespace lanecrypt::twofish {

struct Portable {
    using Word = std::uint32_t;
    static constexpr std::size_t words = 4;
    static constexpr std::endian order = std::endian::little;

    Subkeys subkeys;

    void expand(const Key& key, Direction /*both*/) { subkeys.expand(key.bytes); }

    // From words `From` and `From` + 1 to the other two.
    template <Direction Way, std::size_t From, std::size_t N>
    void round(Lanes<Portable, N>& R, std::size_t r) const {
        unrolled<N>([&](auto i) {
            const auto& boxes = subkeys.boxes;
            const Word T0 = subkeys.g(R[From][i]);
            const Word X = R[From + 1][i]; // its rotation by a byte is in the choice of boxes
            const Word T1 =
                boxes[1][byte_at(X, 0)] ^ boxes[2][byte_at(X, 1)] ^ boxes[3][byte_at(X, 2)] ^ boxes[0][byte_at(X, 3)];
            const Word F0 = T0 + subkeys.K[(2 * r) + 8] + T1;
            const Word F1 = T0 + subkeys.K[(2 * r) + 9] + (2 * T1);
            Word& R2 = R[2 - From][i];
            Word& R3 = R[3 - From][i];
            R2 = Way == Direction::encrypt ? std::rotr(R2 ^ F0, 1) : std::rotl(R2, 1) ^ F0;
            R3 = Way == Direction::encrypt ? std::rotl(R3, 1) ^ F1 : std::rotr(R3 ^ F1, 1);
        });
    }

    template <std::size_t N>
    void whiten(Lanes<Portable, N>& R, std::size_t first) const {
        unrolled<words * N>([&](auto n) { R[n % words][n / words] ^= subkeys.K[first + (n % words)]; });
    }

    template <Direction Way, std::size_t N>
    void crypt(Lanes<Portable, N>& R) const {
        constexpr bool encrypting = Way == Direction::encrypt;
        whiten<N>(R, encrypting ? 0 : 4);
        for (std::size_t step = 0; step < rounds; step += 2) {
            round<Way, 0, N>(R, encrypting ? step : rounds - 1 - step);
            round<Way, 2, N>(R, encrypting ? step + 1 : rounds - 2 - step);
        }
        R = {R[2], R[3], R[0], R[1]};
        whiten<N>(R, encrypting ? 4 : 0);
    }

    template <std::size_t N>
    void encrypt(Lanes<Portable, N>& R) const {
        crypt<Direction::encrypt, N>(R);
    }

    template <std::size_t N>
    void decrypt(Lanes<Portable, N>& R) const {
        crypt<Direction::decrypt, N>(R);
    }
};

} // namespace lanecrypt::twofish
