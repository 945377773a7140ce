// The limit on what compressed data may grow to, so that a small hostile file can't take hours or fill a disk.
#pragma once

#include "formats/common/choices.hpp"

namespace lanecrypt {

// `expanded` is all that has come out of a file's decompressors, and `stored` is the file's size so far as it is known.
inline void check_expansion(std::uint64_t expanded, std::uint64_t stored, const Policy& policy) {
    constexpr std::uint64_t most_ratio = 2000;
    // What is expanded is more than the output: it has framing, CRs, and perhaps several layers.
    constexpr std::uint64_t overhead = 8;
    if (policy.max_output && expanded > 16 * mebibyte && expanded / overhead > *policy.max_output) {
        throw Refusal(Failure::data, {"its compressed data expands far past ", setting::max_output},
                      "if you trust the file, raise that");
    }
    if (!policy.max_output && expanded > gibibyte && expanded / most_ratio > stored) {
        throw Refusal(Failure::data, {"its compressed data expands past 1 GiB and ", most_ratio, " times its size"},
                      {"if you trust the file, give ", setting::max_output, " with the size that you expect"});
    }
}

} // namespace lanecrypt
