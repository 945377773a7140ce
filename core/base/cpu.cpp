#include "base/cpu.hpp"

#include "base/text.hpp"

#include <array>

#if LANECRYPT_ASM
#include <cpuid.h>
#endif

namespace lanecrypt {
namespace {

struct NamedIsa {
    std::string_view name;
    Isa isa;
};

constexpr std::array<NamedIsa, 5> isas{{{"portable", Isa::portable},
                                        {"mmx", Isa::mmx},
                                        {"sse2", Isa::sse2},
                                        {"avx2", Isa::avx2},
                                        {"avx512", Isa::avx512}}};

#if LANECRYPT_ASM
constexpr bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

Isa detect() {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    if (__get_cpuid(1, &eax, &ebx, &ecx, &edx) == 0 || !has_all(ecx, bit_OSXSAVE | bit_AVX)) {
        return Isa::sse2;
    }
    // CPUID says what the CPU has; XCR0 says which registers the system saves.
    constexpr unsigned ymm_state = 0x06;
    constexpr unsigned zmm_state = 0xe6;
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0 || !has_all(saved, ymm_state) || !has_all(ebx, bit_AVX2)) {
        return Isa::sse2;
    }
    constexpr unsigned avx512 = 0U | bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
    return has_all(saved, zmm_state) && has_all(ebx, avx512) ? Isa::avx512 : Isa::avx2;
}

bool is_zen5() {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    const bool amd = __get_cpuid(0, &eax, &ebx, &ecx, &edx) != 0 && ebx == signature_AMD_ebx;
    return amd && __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && ((eax >> 8) & 0xf) + ((eax >> 20) & 0xff) == 0x1a;
}
#else
Isa detect() { return Isa::portable; }
bool is_zen5() { return false; }
#endif

} // namespace

Isa widest_isa() {
    static const Isa widest = detect();
    return widest;
}

bool has_slow_vector_chains() {
    static const bool slow = is_zen5();
    return slow;
}

std::string_view name_of(Isa isa) { return isas.at(static_cast<std::size_t>(isa)).name; }

Isa parse_isa(std::string_view name) { return find_named(isas, "instruction set", name).isa; }

} // namespace lanecrypt
