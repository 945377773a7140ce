// Decrypting part of a stream.
#pragma once

#include "formats/format.hpp"
#include "stream/segments.hpp"

namespace lanecrypt {

// How plaintext maps to the input: each `plain` bytes of it take up `stored` bytes.
struct Stride {
    std::size_t plain;
    std::size_t stored;
};

// Runs the plan as far as the job's range needs, and keeps only the range. The input stands at the
// start of stride `first`.
void decrypt_range(Plan plan, Stride stride, std::uint64_t first, Reader& input, Sink& output, const Job& job);

} // namespace lanecrypt
