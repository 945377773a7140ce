#include "os/cpu.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

#if LANECRYPT_ASM
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#elif defined(__APPLE__)
#include <sys/sysctl.h>
#endif

namespace lanecrypt {
namespace {

using enum Features;

struct Level {
    std::string_view name;
    Features base;
    Features allowed;
};

constexpr Features up_to_128_bits = mmx | sse2 | aes | sha | neon;
constexpr std::array<Level, 5> levels{{{"portable", none, none},
                                       {"mmx", mmx, mmx},
                                       {"sse2", sse2, up_to_128_bits},
                                       {"avx2", avx2, up_to_128_bits | avx2 | vaes | gfni},
                                       {"avx512", avx512, all}}};

#if LANECRYPT_ASM
struct Leaf {
    explicit Leaf(unsigned number) { __get_cpuid_count(number, 0, &eax, &ebx, &ecx, &edx); }

    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0; // NOLINT(*isolate-declaration)
};

constexpr Features when(unsigned bits, unsigned wanted, Features found) {
    return (bits & wanted) == wanted ? found : none;
}

Features detect() {
    const Leaf basic(1);
    const Leaf more(7);
    // CPUID says what the CPU has; XCR0 says which registers the system saves.
    unsigned saved = 0;
    if (when(basic.ecx, bit_OSXSAVE | bit_AVX, all) == all) {
        __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    }
    const Features ymm = avx2 | when(more.ecx, bit_VAES, vaes) | when(more.ecx, bit_GFNI, gfni);
    const Features zmm = when(more.ebx, 0U | bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL,
                              avx512 | when(more.ecx, bit_AVX512VBMI, vbmi));
    return mmx | sse2 | when(basic.ecx, bit_AES | bit_SSE4_1, aes) |
           when(more.ebx, bit_SHA, when(basic.ecx, bit_SSE4_1, sha)) |
           when(more.ebx, bit_AVX2, when(saved, 0x06, ymm) | when(saved, 0xe6, zmm));
}
#else
#ifdef __ARM_NEON
Features detect() { return neon; }
#else
Features detect() { return none; }
#endif
#endif

} // namespace

bool Cap::permits(Features needs) const {
    static const Features present = detect();
    return includes(allowed, needs) && includes(present, needs);
}

std::string_view Cap::name() const {
    return std::ranges::find_if(levels.rbegin(), levels.rend(), [&](const Level& level) { return permits(level.base); })
        ->name;
}

Cap cap_named(std::string_view name) { return {find_named(levels, "instruction set", name).allowed}; }

std::vector<std::string> cap_names() { return names_in(levels); }

std::string_view name_of(Features needs) {
    return std::ranges::find_if(levels, [&](const Level& level) { return includes(level.allowed, needs); })->name;
}

bool has_aes_instructions() {
#ifdef __x86_64__
    return __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
#elif defined(__aarch64__) && defined(__linux__)
    return (~getauxval(AT_HWCAP) & (HWCAP_AES | HWCAP_PMULL)) == 0;
#elif defined(__APPLE__)
    return std::ranges::all_of(std::array{"hw.optional.arm.FEAT_AES", "hw.optional.arm.FEAT_PMULL"},
                               [](const char* name) {
                                   int present = 0;
                                   std::size_t size = sizeof present;
                                   return sysctlbyname(name, &present, &size, nullptr, 0) == 0 && present != 0;
                               });
#else
    return false;
#endif
}

} // namespace lanecrypt
