#include "ciphers/square/reference.hpp"

#include "ciphers/shark/field.hpp"

namespace lanecrypt::square {
namespace {

State read_state(const Byte* bytes) {
    return {load_be<std::uint32_t>(bytes), load_be<std::uint32_t>(bytes + 4), load_be<std::uint32_t>(bytes + 8),
            load_be<std::uint32_t>(bytes + 12)};
}

State gamma(const shark::ByteTable& box, State a) {
    for (std::uint32_t& row : a) {
        row = shark::substitute(box, row);
    }
    return a;
}

State pi(const State& a) {
    State b{};
    for (std::size_t i = 0; i < 4; ++i) {
        for (const std::uint32_t row : a) {
            b[i] = (b[i] << 8) | static_cast<Byte>(byte_at(row, 3 - i));
        }
    }
    return b;
}

State sigma(const State& k, const State& a) { return {a[0] ^ k[0], a[1] ^ k[1], a[2] ^ k[2], a[3] ^ k[3]}; }

State encrypt(const RoundKeys& k, State a) {
    a = sigma(k[0], inverse_theta(a));
    for (std::size_t t = 1; t <= rounds; ++t) {
        a = sigma(k[t], pi(gamma(shark::s_box, theta(a))));
    }
    return a;
}

State decrypt(const RoundKeys& k, State a) {
    for (std::size_t t = rounds; t >= 1; --t) {
        a = inverse_theta(gamma(shark::inverse_s_box, pi(sigma(k[t], a))));
    }
    return theta(sigma(k[0], a));
}

} // namespace

// Each row times c(x) = 2 + x + x^2 + 3x^3, modulo x^4 + 1.
State theta(State a) {
    for (std::uint32_t& row : a) {
        row = shark::scale(row, 2) ^ std::rotr(row, 8) ^ std::rotr(row, 16) ^ shark::scale(std::rotr(row, 24), 3);
    }
    return a;
}

// c(x)^4 is 1.
State inverse_theta(State a) { return theta(theta(theta(a))); }

void expand_key(ByteView key, RoundKeys& k) {
    k[0] = read_state(key.data());
    for (std::size_t t = 1; t <= rounds; ++t) {
        k[t][0] = k[t - 1][0] ^ std::rotl(k[t - 1][3], 8) ^ (std::uint32_t{shark::powers[t - 1]} << 24);
        for (std::size_t i = 1; i < 4; ++i) {
            k[t][i] = k[t - 1][i] ^ k[t][i - 1];
        }
    }
}

void reference(const Key& key, Direction direction, MutableBytes data) {
    RoundKeys k{};
    expand_key(key.bytes, k);
    for (std::size_t at = 0; at < data.size(); at += 16) {
        const State a = (direction == Direction::encrypt ? encrypt : decrypt)(k, read_state(&data[at]));
        for (std::size_t i = 0; i < 4; ++i) {
            store_be(&data[at + (4 * i)], a[i]);
        }
    }
}

} // namespace lanecrypt::square
