// A hash kernel runs several chains of one compression function side by side. A constant row describes it.
#pragma once

#include "digest/digest.hpp"
#include "os/cpu.hpp"

#include <array>
#include <optional>

namespace lanecrypt::hash_lanes {

// Each step compresses `block`, and the result replaces the block's first words. The rest of the block, which is its
// padding, never changes. Words of 32 bits are kept in the low halves.
struct Chain {
    std::array<std::uint64_t, 16> block;
    // The state before the even steps, and before the odd ones: the hash's own start, or HMAC's inner and outer key.
    std::array<std::array<std::uint64_t, 8>, 2> starts;
    // The results of the odd steps are XORed into this, as PBKDF2 needs.
    std::array<std::uint64_t, 8> sum;
};

// `fed` is how many words of each result go back into the block. No branch or address depends on the chains.
using KernelFunction = void(Chain* chains, std::uint64_t steps, std::size_t fed);

struct HashKernel {
    std::string_view digest; // md5, sha1, sha256 or sha512
    std::string_view name;
    Features needs;
    std::size_t lanes; // chains at once
    std::size_t cost;  // rough time for a step of them all
    KernelFunction* run;
};

std::span<const HashKernel> all_kernels();

// Compares PBKDF2 and repeated hashing on this kernel with libcrypto's, with other data in each lane. Gives the fault.
[[nodiscard]] std::optional<std::string> check_kernel(const HashKernel& kernel, std::size_t batches = 20);
// For timing: runs it for a moment, and returns the bytes of the blocks that it compressed.
std::size_t exercise(const HashKernel& kernel);

// By the SHA instructions of x86-64.
KernelFunction sha1_by_instructions, sha256_by_instructions;

} // namespace lanecrypt::hash_lanes
