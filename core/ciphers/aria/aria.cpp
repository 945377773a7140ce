#include "ciphers/common/libcrypto_rows.hpp"
#if LANECRYPT_ASM
#include "ciphers/aria/planes.hpp"
#endif

namespace lanecrypt::aria {

extern "C" BatchFunction lanecrypt_aria_avx512, lanecrypt_aria_gfni, lanecrypt_aria_vaes, lanecrypt_aria_aesni;

namespace {

constexpr libcrypto::Algorithm algorithm{.name = "ARIA", .named_with_key_bits = true};

constexpr std::array kernels{
#if LANECRYPT_ASM
    plane_kernel<Planes>("aria-avx512", PlaneUnit::avx512, lanecrypt_aria_avx512),
    plane_kernel<Planes>("aria-gfni", PlaneUnit::gfni, lanecrypt_aria_gfni),
    plane_kernel<Planes>("aria-vaes", PlaneUnit::vaes, lanecrypt_aria_vaes),
    plane_kernel<Planes>("aria-aesni", PlaneUnit::aesni, lanecrypt_aria_aesni),
#endif
    libcrypto::block_kernel<algorithm>("aria-libcrypto", Timing::variable, 400),
};

constexpr std::string_view plain = "00112233445566778899aabbccddeeff";
constexpr std::string_view counting = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
constexpr std::array<KnownAnswer, 3> answers{{
    {"RFC 5794, A.1", counting.substr(0, 32), plain, "d718fbd6ab644c739da95f3be6451778"},
    {"RFC 5794, A.2", counting.substr(0, 48), plain, "26449c1805dbe7aa25a468ce263a9e79"},
    {"RFC 5794, A.3", counting, plain, "f92bd7c79fb72e2f2b8f80c1972d24fc"},
}};

constexpr Cipher any_size{.name = "aria",
                          .remark = "a Korean standard",
                          .evidence = "one example of RFC 5794",
                          .answers = answers,
                          .reference = libcrypto::reference<algorithm>,
                          .kernels = kernels,
                          .library = &libcrypto::library_of<algorithm>};

constexpr std::array family{libcrypto::sized(any_size, "aria-128", "aria128", 16),
                            libcrypto::sized(any_size, "aria-192", "aria192", 24),
                            libcrypto::sized(any_size, "aria-256", "aria256", 32)};

} // namespace

std::span<const Cipher> ciphers() { return family; }

} // namespace lanecrypt::aria
