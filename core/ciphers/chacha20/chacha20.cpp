// ChaCha20 is libcrypto's.
#include "ciphers/common/libcrypto_rows.hpp"

namespace lanecrypt::chacha20 {
namespace {

constexpr libcrypto::Algorithm algorithm{.name = "ChaCha20"};

constexpr Kernel kernel{.name = "chacha20-libcrypto",
                        .timing = Timing::constant,
                        .schedule = &libcrypto::schedule<algorithm>,
                        .encrypt = libcrypto::Contexts::stream,
                        .decrypt = libcrypto::Contexts::stream};

// The IV is the 32-bit little-endian block counter, then the nonce.
constexpr std::string_view zeros = "0000000000000000000000000000000000000000000000000000000000000000";
constexpr std::array<KnownAnswer, 2> answers{{
    {.source = "RFC 8439, A.1",
     .key = zeros,
     .plain = zeros,
     .encrypted = "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7",
     .iv = zeros.substr(0, 32)},
    {.source = "RFC 8439, 2.4.2",
     .key = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
     .plain = "4c616469657320616e642047656e746c",
     .encrypted = "6e2e359a2568f98041ba0728dd0d6981",
     .iv = "01000000000000000000004a00000000"},
}};

constexpr Cipher cipher{.name = "chacha20",
                        .block_size = 1,
                        .stream_iv_size = 16,
                        .key_sizes = Range::exactly(32),
                        .standing = Standing::sound,
                        .remark = "a current standard; a nonce must never repeat under one key",
                        .evidence = "the start of two examples of RFC 8439",
                        .answers = answers,
                        .reference = libcrypto::reference<algorithm, libcrypto::stream_use>,
                        .kernels = {&kernel, 1},
                        .library = &libcrypto::library_of<algorithm, libcrypto::stream_use>};

} // namespace

std::span<const Cipher> ciphers() { return {&cipher, 1}; }

} // namespace lanecrypt::chacha20
