// Instruction sets, and the widest one that this CPU and its operating system allow.
#pragma once

#include <cstdint>
#include <string_view>

namespace lanecrypt {

// Each includes those before it. Scalar assembly counts as mmx, which every x86-64 CPU has.
// avx512 is F, DQ, BW and VL.
enum class Isa : std::uint8_t { portable, mmx, sse2, avx2, avx512 };

// portable in a build without assembly.
Isa widest_isa();

// AMD's Zen 5 takes two cycles for the simplest vector operation, where others take one.
bool has_slow_vector_chains();

std::string_view name_of(Isa isa);
Isa parse_isa(std::string_view name);

} // namespace lanecrypt
