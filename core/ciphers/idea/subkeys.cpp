#include "ciphers/idea/subkeys.hpp"

#include "base/secret.hpp"

namespace lanecrypt::idea {

Subkeys::Subkeys(const Key& key, Direction direction) {
    auto high = load_be<std::uint64_t>(key.bytes.data());
    auto low = load_be<std::uint64_t>(key.bytes.data() + 8);
    for (std::size_t at = 0; at < words_.size(); at += 8) {
        for (std::size_t i = 0; i < 4; ++i) {
            words_[at + i] = static_cast<std::uint16_t>(high >> (48 - (16 * i)));
            words_[at + 4 + i] = static_cast<std::uint16_t>(low >> (48 - (16 * i)));
        }
        const std::uint64_t carried = high >> 39;
        high = (high << 25) | (low >> 39);
        low = (low << 25) | carried;
    }
    if (direction == Direction::decrypt) {
        invert();
    }
}

Subkeys::~Subkeys() { wipe(words_); }

void Subkeys::invert() {
    // Every third subkey of these is to be inverted. Fermat's x^(2^16 - 1) takes the same steps for any x.
    std::array<std::uint16_t, 24> bases{};
    for (std::size_t i = 0; i < 18; ++i) {
        bases[i] = words_[3 * i];
    }
    auto inverses = bases;
    for (int step = 0; step < 15; ++step) {
        for (std::size_t i = 0; i < bases.size(); ++i) {
            inverses[i] = multiply(multiply(inverses[i], inverses[i]), bases[i]);
        }
    }
    auto forward = words_;
    for (std::size_t round = 0; round < 9; ++round) {
        const std::size_t to = 6 * round;
        const std::size_t from = 48 - to;
        const std::size_t crossed = round % 8 == 0 ? 0 : 1;
        words_[to] = inverses[from / 3];
        words_[to + 1] = static_cast<std::uint16_t>(-forward[from + 1 + crossed]);
        words_[to + 2] = static_cast<std::uint16_t>(-forward[from + 2 - crossed]);
        words_[to + 3] = inverses[(from / 3) + 1];
        if (round < 8) {
            words_[to + 4] = forward[from - 2];
            words_[to + 5] = forward[from - 1];
        }
    }
    wipe(bases);
    wipe(inverses);
    wipe(forward);
}

} // namespace lanecrypt::idea
