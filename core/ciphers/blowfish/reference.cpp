#include "ciphers/blowfish/reference.hpp"

#include <algorithm>

namespace lanecrypt::blowfish {
namespace {

void encipher(const Subkeys& subkeys, std::uint32_t& xL, std::uint32_t& xR) {
    for (std::size_t i = 0; i < rounds; ++i) {
        xL ^= subkeys.P[i];
        xR ^= F(subkeys, xL);
        std::swap(xL, xR);
    }
    std::swap(xL, xR);
    xR ^= subkeys.P[rounds];
    xL ^= subkeys.P[rounds + 1];
}

template <std::endian Order>
void crypt(const Key& key, Direction direction, MutableBytes data) {
    Subkeys subkeys{};
    expand_key(key.bytes, subkeys, direction);
    for (std::size_t at = 0; at < data.size(); at += 8) {
        auto xL = load<std::uint32_t, Order>(&data[at]);
        auto xR = load<std::uint32_t, Order>(&data[at + 4]);
        encipher(subkeys, xL, xR);
        store<Order>(&data[at], xL);
        store<Order>(&data[at + 4], xR);
    }
}

} // namespace

void expand_key(ByteView key, Subkeys& subkeys, Direction direction) {
    subkeys = digits_of_pi;
    for (std::size_t i = 0; i < 4 * subkeys.P.size(); ++i) {
        subkeys.P[i / 4] ^= std::uint32_t{key[i % key.size()]} << (24 - (8 * (i % 4)));
    }
    std::uint32_t xL = 0;
    std::uint32_t xR = 0;
    const auto replace = [&](std::span<std::uint32_t> entries) {
        for (std::size_t i = 0; i < entries.size(); i += 2) {
            encipher(subkeys, xL, xR);
            entries[i] = xL;
            entries[i + 1] = xR;
        }
    };
    replace(subkeys.P);
    std::ranges::for_each(subkeys.S, replace);
    if (direction == Direction::decrypt) {
        std::ranges::reverse(subkeys.P);
    }
}

void reference(const Key& key, Direction direction, MutableBytes data) {
    crypt<std::endian::big>(key, direction, data);
}

void compat_reference(const Key& key, Direction direction, MutableBytes data) {
    crypt<std::endian::little>(key, direction, data);
}

} // namespace lanecrypt::blowfish
