// What a kernel needs of the CPU, what this CPU has, and the user's cap on that.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lanecrypt {

// A set. Scalar assembly counts as mmx, which every x86-64 CPU has.
enum class Features : std::uint16_t {
    none = 0,
    mmx = 1U << 0U,
    sse2 = 1U << 1U,
    aes = 1U << 2U, // with SSE4.1
    neon = 1U << 3U,
    avx2 = 1U << 4U,
    vaes = 1U << 5U,
    gfni = 1U << 6U,
    avx512 = 1U << 7U, // F, DQ, BW and VL
    vbmi = 1U << 8U,
    sha = 1U << 9U, // with SSE4.1
    all = (1U << 10U) - 1,
};

constexpr Features operator|(Features a, Features b) {
    return static_cast<Features>(static_cast<unsigned>(a) | static_cast<unsigned>(b)); // NOLINT(*OutOfRange): a set
}
constexpr bool includes(Features set, Features wanted) { return (set | wanted) == set; }

// Which kernels the engine may choose.
struct Cap {
    Features allowed = Features::all;
    bool constant_time = false; // only kernels whose branches and addresses depend on no secret

    // Whether the cap, the CPU and its operating system all allow it.
    [[nodiscard]] bool permits(Features needs) const;
    // The widest instruction set that it permits.
    [[nodiscard]] std::string_view name() const;
};

Cap cap_named(std::string_view name);
std::vector<std::string> cap_names();
// The narrowest cap that allows these.
std::string_view name_of(Features needs);

// Whether libcrypto's AES runs in hardware, which no cap changes.
bool has_aes_instructions();

} // namespace lanecrypt
