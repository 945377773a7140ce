#include "ciphers/common/libcrypto_rows.hpp"
#if LANECRYPT_ASM
#include "ciphers/camellia/planes.hpp"
#endif

namespace lanecrypt::camellia {

extern "C" BatchFunction lanecrypt_camellia_avx512, lanecrypt_camellia_gfni, lanecrypt_camellia_vaes,
    lanecrypt_camellia_aesni;

namespace {

constexpr libcrypto::Algorithm algorithm{.name = "CAMELLIA", .named_with_key_bits = true};

constexpr std::array kernels{
#if LANECRYPT_ASM
    plane_kernel<Planes>("camellia-avx512", PlaneUnit::avx512, lanecrypt_camellia_avx512, 2),
    plane_kernel<Planes>("camellia-gfni", PlaneUnit::gfni, lanecrypt_camellia_gfni),
    plane_kernel<Planes>("camellia-vaes", PlaneUnit::vaes, lanecrypt_camellia_vaes),
    plane_kernel<Planes>("camellia-aesni", PlaneUnit::aesni, lanecrypt_camellia_aesni),
#endif
    libcrypto::block_kernel<algorithm>("camellia-libcrypto", Timing::variable, 350),
};

constexpr std::string_view long_digits = "0123456789abcdeffedcba987654321000112233445566778899aabbccddeeff";
constexpr std::string_view digits = long_digits.substr(0, 32);
constexpr std::array<KnownAnswer, 3> answers{{
    {"RFC 3713's 128-bit key", digits, digits, "67673138549669730857065648eabe43"},
    {"RFC 3713's 192-bit key", long_digits.substr(0, 48), digits, "b4993401b3e996f84ee5cee7d79b09b9"},
    {"RFC 3713's 256-bit key", long_digits, digits, "9acc237dff16d76c20ef7c919e3a7509"},
}};

constexpr Cipher any_size{.name = "camellia",
                          .remark = "a Japanese and ISO standard",
                          .evidence = "one example of RFC 3713",
                          .answers = answers,
                          .reference = libcrypto::reference<algorithm>,
                          .kernels = kernels,
                          .library = &libcrypto::library_of<algorithm>};

constexpr std::array family{libcrypto::sized(any_size, "camellia-128", "camellia128", 16),
                            libcrypto::sized(any_size, "camellia-192", "camellia192", 24),
                            libcrypto::sized(any_size, "camellia-256", "camellia256", 32)};

} // namespace

std::span<const Cipher> ciphers() { return family; }

} // namespace lanecrypt::camellia
