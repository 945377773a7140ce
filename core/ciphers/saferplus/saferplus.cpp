// SAFER+ as in Massey, Khachatrian and Kuregian's AES submission, with its original key schedule. Bytes and subkeys
// are counted from 0 here. Not constant-time: key and data choose the table entries.
#include "base/secret.hpp"
#include "ciphers/common/one_version.hpp"
#include "ciphers/safer/reference.hpp"
#include "engine/cipher.hpp"

namespace lanecrypt::saferplus {
namespace {

using safer::add_key;
using safer::exp45;
using safer::log45;
using safer::remove_key;
using safer::xor_comes_first;

using State = std::array<Byte, 16>;

constexpr State armenian_shuffle{8, 11, 12, 15, 2, 1, 6, 5, 10, 9, 14, 13, 0, 7, 4, 3};

// Four levels of 2-PHT on neighbours, with the shuffle between them.
State diffuse(State x) {
#pragma GCC unroll 16
    for (int level = 0; level < 4; ++level) {
        if (level > 0) {
            const State before = x;
#pragma GCC unroll 16
            for (std::size_t j = 0; j < 16; ++j) {
                x[j] = before[armenian_shuffle[j]];
            }
        }
#pragma GCC unroll 16
        for (std::size_t j = 0; j < 16; j += 2) {
            x[j + 1] += x[j];
            x[j] += x[j + 1];
        }
    }
    return x;
}

State undo_diffuse(State x) {
#pragma GCC unroll 16
    for (int level = 0; level < 4; ++level) {
        if (level > 0) {
            const State before = x;
#pragma GCC unroll 16
            for (std::size_t j = 0; j < 16; ++j) {
                x[armenian_shuffle[j]] = before[j];
            }
        }
#pragma GCC unroll 16
        for (std::size_t j = 0; j < 16; j += 2) {
            x[j] -= x[j + 1];
            x[j + 1] -= x[j];
        }
    }
    return x;
}

Byte bias(std::size_t n, std::size_t j) {
    const Byte power = exp45[((17 * (n + 1)) + j + 1) % 256];
    if (n == 0) {
        return 0;
    }
    return n <= 16 ? exp45[power] : power;
}

struct Subkeys {
    std::array<State, 33> K;
    std::size_t rounds;

    // `key` ends in its parity byte.
    void expand(ByteView key) {
        rounds = key.size() / 2;
        for (std::size_t n = 0; n <= 2 * rounds; ++n) {
            for (std::size_t j = 0; j < 16; ++j) {
                K[n][j] = static_cast<Byte>(std::rotl(key[(n + j) % key.size()], static_cast<int>(3 * n)) + bias(n, j));
            }
        }
    }

    [[nodiscard, gnu::noinline]] State encrypt(State x) const {
        for (std::size_t n = 0; n < 2 * rounds; n += 2) {
#pragma GCC unroll 16
            for (std::size_t j = 0; j < 16; ++j) {
                const Byte keyed = add_key(j, x[j], K[n][j]);
                x[j] = static_cast<Byte>(xor_comes_first(j) ? exp45[keyed] + K[n + 1][j] : log45[keyed] ^ K[n + 1][j]);
            }
            x = diffuse(x);
        }
#pragma GCC unroll 16
        for (std::size_t j = 0; j < 16; ++j) {
            x[j] = add_key(j, x[j], K[2 * rounds][j]);
        }
        return x;
    }

    [[nodiscard, gnu::noinline]] State decrypt(State x) const {
#pragma GCC unroll 16
        for (std::size_t j = 0; j < 16; ++j) {
            x[j] = remove_key(j, x[j], K[2 * rounds][j]);
        }
        for (std::size_t n = 2 * rounds; n > 0; n -= 2) {
            x = undo_diffuse(x);
#pragma GCC unroll 16
            for (std::size_t j = 0; j < 16; ++j) {
                const Byte second = K[n - 1][j];
                const Byte keyed = xor_comes_first(j) ? log45[static_cast<Byte>(x[j] - second)] : exp45[x[j] ^ second];
                x[j] = remove_key(j, keyed, K[n - 2][j]);
            }
        }
        return x;
    }
};

// mcrypt takes the 4-byte groups of key and block in reverse order.
enum class Form : std::uint8_t { paper, mcrypt };

template <Form Chosen>
struct SaferPlus {
    // In the machine's own order, the words are just the bytes in groups of four.
    using Block = std::array<std::uint32_t, 4>;
    static constexpr std::endian order = std::endian::native;

    Subkeys subkeys;

    static Block arranged(Block x) { return Chosen == Form::mcrypt ? Block{x[3], x[2], x[1], x[0]} : x; }

    void expand(const Key& key) {
        const std::size_t size = key.bytes.size();
        std::array<Byte, 33> extended{};
        for (std::size_t j = 0; j < size; ++j) {
            extended[j] = key.bytes[Chosen == Form::mcrypt ? size - 4 - round_down(j, 4) + (j % 4) : j];
            extended[size] ^= extended[j];
        }
        subkeys.expand(ByteView(extended).first(size + 1));
        wipe(extended);
    }

    [[nodiscard]] Block encrypt(Block x) const {
        return arranged(std::bit_cast<Block>(subkeys.encrypt(std::bit_cast<State>(arranged(x)))));
    }

    [[nodiscard]] Block decrypt(Block x) const {
        return arranged(std::bit_cast<Block>(subkeys.decrypt(std::bit_cast<State>(arranged(x)))));
    }
};

using Standard = BlockByBlock<SaferPlus<Form::paper>>;
using Mcrypt = BlockByBlock<SaferPlus<Form::mcrypt>>;

constexpr auto kernels = one_block_kernel<Standard>("safer+-portable", Timing::variable);
constexpr auto mcrypt_kernels = one_block_kernel<Mcrypt>("safer+-mcrypt-portable", Timing::variable);

constexpr std::array<KnownAnswer, 3> answers{{
    {"LibTomCrypt's 128-bit key", "2923be84e16cd6ae529049f1f1bbe9eb", "b3a6db3c870c3e99245e0d1c06b747de",
     "e01fb60a0cff54467f0d59f90939a5dc"},
    {"LibTomCrypt's 192-bit key", "48d38f75e6d91d2ae5c0f72b788187440e5f5000d4618dbe",
     "7b0515073b33821f187092da6454ceb1", "5c88043f395f640096828210c16fdb85"},
    {"LibTomCrypt's 256-bit key", "f3a88dfebef2eb71ffa0d03b75068c7e8778734dd0be82bedbc246412b8cfa30",
     "7f70f0a754863295aa5b68130be6fcf5", "580b1924ace5cad5aa416999dc68998a"},
}};
constexpr std::array<KnownAnswer, 2> mcrypt_answers{{
    {"libmcrypt 2.5.8's output", "c0967cd7eed18df1012b51ac263d0912", "12d54e15b55d3ade56d645048ebaf773",
     "4289f7f7f59c9e77d9c6c08c2688ae5a"},
    {"libmcrypt 2.5.8's output", "eb37dd28efd75541c4660287327fb3f3128c0b2b0aa41aa87db8dd45639ef0a5",
     "fec12ab6efe0634b7a536774a444dfb3", "c00bf3d7525f27c8803a2d49a5a0dde3"},
}};

constexpr Range key_sizes{.least = 16, .most = 32, .step = 8, .usual = 32};
constexpr std::string_view remark = "an AES candidate that missed the final; its 256-bit key schedule is flawed";

constexpr std::array<Cipher, 2> family{{
    {.name = "safer+",
     .block_size = 16,
     .key_sizes = key_sizes,
     .remark = remark,
     .evidence = "three answers from LibTomCrypt's tests, one for each key size",
     .answers = answers,
     .reference = reference_of<Standard>,
     .kernels = kernels},
    {.name = "safer+-mcrypt",
     .block_size = 16,
     .key_sizes = key_sizes,
     .remark = remark,
     .evidence = "no published vector: two of libmcrypt's outputs",
     .answers = mcrypt_answers,
     .reference = reference_of<Mcrypt>,
     .kernels = mcrypt_kernels},
}};

} // namespace

std::span<const Cipher> ciphers() { return family; }

} // namespace lanecrypt::saferplus
