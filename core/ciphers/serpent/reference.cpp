#include "ciphers/serpent/reference.hpp"

#include "ciphers/common/one_version.hpp"

namespace lanecrypt::serpent {
namespace {

Words mixed(const Words& x, const Words& k) { return {x[0] ^ k[0], x[1] ^ k[1], x[2] ^ k[2], x[3] ^ k[3]}; }

Words L(const Words& x) {
    auto [X0, X1, X2, X3] = x;
    X0 = std::rotl(X0, 13);
    X2 = std::rotl(X2, 3);
    X1 = std::rotl(X1 ^ X0 ^ X2, 1);
    X3 = std::rotl(X3 ^ X2 ^ (X0 << 3), 7);
    return {std::rotl(X0 ^ X1 ^ X3, 5), X1, std::rotl(X2 ^ X3 ^ (X1 << 7), 22), X3};
}

Words inverse_L(const Words& x) {
    auto [X0, X1, X2, X3] = x;
    X2 = std::rotr(X2, 22) ^ X3 ^ (X1 << 7);
    X0 = std::rotr(X0, 5) ^ X1 ^ X3;
    return {std::rotr(X0, 13), std::rotr(X1, 1) ^ X0 ^ X2, std::rotr(X2, 3), std::rotr(X3, 7) ^ X2 ^ (X0 << 3)};
}

struct Plain {
    using Block = Words;
    static constexpr std::endian order = std::endian::little;

    Subkeys subkeys;

    void expand(const Key& key) { subkeys.expand(key, Direction::encrypt); }

    [[nodiscard]] Block encrypt(Block B) const {
        for (std::size_t i = 0; i < rounds; ++i) {
            B = substitute(i, Direction::encrypt, mixed(B, subkeys.K[i]));
            B = i + 1 < rounds ? L(B) : mixed(B, subkeys.K[rounds]);
        }
        return B;
    }

    [[nodiscard]] Block decrypt(Block B) const {
        for (std::size_t i = rounds; i-- > 0;) {
            B = i + 1 < rounds ? inverse_L(B) : mixed(B, subkeys.K[rounds]);
            B = mixed(substitute(i, Direction::decrypt, B), subkeys.K[i]);
        }
        return B;
    }
};

} // namespace

Words substitute(std::size_t i, Direction direction, const Words& x) {
    const auto spread = [](std::uint32_t nibble, std::size_t bit) { return 0 - ((nibble >> bit) & 1U); };
    Words y{};
    for (std::uint32_t place = 0; place < 16; ++place) {
        const auto entry = static_cast<std::uint32_t>(s_boxes[i % 8] >> (60 - (4 * place)));
        const std::uint32_t from = direction == Direction::encrypt ? place : entry;
        const std::uint32_t to = direction == Direction::encrypt ? entry : place;
        std::uint32_t differs = 0;
        unrolled<4>([&](auto bit) { differs |= x[bit] ^ spread(from, bit); });
        unrolled<4>([&](auto bit) { y[bit] |= ~differs & spread(to, bit); });
    }
    return y;
}

void Subkeys::expand(const Key& key, Direction /*both*/) {
    // A short key is followed by a one bit, then zeros.
    for (std::size_t i = 0; i < 8; ++i) {
        w[i] = 4 * i < key.bytes.size() ? load_le<std::uint32_t>(&key.bytes[4 * i])
                                        : static_cast<std::uint32_t>(4 * i == key.bytes.size());
    }
    for (std::uint32_t i = 0; i < 4 * K.size(); ++i) {
        w[i + 8] = std::rotl(w[i] ^ w[i + 3] ^ w[i + 5] ^ w[i + 7] ^ 0x9e3779b9 ^ i, 11);
    }
    for (std::size_t i = 0; i < K.size(); ++i) {
        const std::uint32_t* const prekeys = &w[8 + (4 * i)];
        K[i] = substitute(35 - i, Direction::encrypt, {prekeys[0], prekeys[1], prekeys[2], prekeys[3]});
    }
}

void reference(const Key& key, Direction direction, MutableBytes data) {
    reference_of<BlockByBlock<Plain>>(key, direction, data);
}

} // namespace lanecrypt::serpent
