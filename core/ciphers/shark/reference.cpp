#include "ciphers/shark/reference.hpp"

#include "ciphers/shark/field.hpp"

namespace lanecrypt::shark {
namespace {

// The Reed-Solomon generator g(X) = (X + x)(X + x^2)...(X + x^8), with the coefficient of X^k in byte k.
// Its term X^8 falls off the word.
constexpr std::uint64_t g = [] {
    std::uint64_t product = 1;
    for (std::size_t i = 1; i <= 8; ++i) {
        product = (product << 8) ^ scale(product, powers[i]);
    }
    return product;
}();

Byte dot_with_g(std::uint64_t a) {
    Byte sum = 0;
    for (std::size_t k = 0; k < 8; ++k) {
        sum ^= multiply(byte_at(g, k), byte_at(a, k));
    }
    return sum;
}

std::uint64_t encrypt(const RoundKeys& K, std::uint64_t a) {
    for (std::size_t r = 0; r < rounds; ++r) {
        a = diffuse(substitute(s_box, a ^ K[r]));
    }
    return undo_diffuse(a ^ K[rounds]);
}

std::uint64_t decrypt(const RoundKeys& K, std::uint64_t a) {
    a = diffuse(a) ^ K[rounds];
    for (std::size_t r = rounds; r-- > 0;) {
        a = substitute(inverse_s_box, undo_diffuse(a)) ^ K[r];
    }
    return a;
}

} // namespace

// The rows of the paper's matrix are X^15 down to X^8, modulo g(X). So it gives the next eight terms of
// the linear recurrence that has g as its polynomial.
std::uint64_t diffuse(std::uint64_t a) {
    for (int i = 0; i < 8; ++i) {
        a = (a >> 8) | (std::uint64_t{dot_with_g(a)} << 56);
    }
    return a;
}

std::uint64_t undo_diffuse(std::uint64_t a) {
    for (int i = 0; i < 8; ++i) {
        a = (a << 8) | multiply(byte_at(a, 7) ^ dot_with_g(a << 8), reciprocal(byte_at(g, 0)));
    }
    return a;
}

// The repeated key, encrypted in CFB under fixed round keys.
void expand_key(ByteView key, RoundKeys& K) {
    RoundKeys fixed{};
    for (std::size_t r = 0; r <= rounds; ++r) {
        fixed[r] = diffuse(std::uint64_t{s_box[r]} << 56);
    }
    for (std::size_t r = 0; r <= rounds; ++r) {
        K[r] = encrypt(fixed, r == 0 ? 0 : K[r - 1]) ^ load_be<std::uint64_t>(&key[8 * (r % 2)]);
    }
}

void reference(const Key& key, Direction direction, MutableBytes data) {
    RoundKeys K{};
    expand_key(key.bytes, K);
    for (std::size_t at = 0; at < data.size(); at += 8) {
        const auto a = load_be<std::uint64_t>(&data[at]);
        store_be(&data[at], direction == Direction::encrypt ? encrypt(K, a) : decrypt(K, a));
    }
}

} // namespace lanecrypt::shark
