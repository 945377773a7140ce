// Every way in which a key may have made a raw ciphertext, judged by the plaintext that it gives.
#pragma once

#include "formats/common/sample.hpp"

namespace lanecrypt::inventory {

enum class IvKind : std::uint8_t { none, zero, key, stored };

struct Guess {
    Scheme scheme; // the padding is still to be found
    ByteView key;
    IvKind iv_kind = IvKind::none;
    std::size_t iv_size = 0;
    double cost = 0; // the bits that it takes to say so, which are more for rare choices
    double bits = 0; // of evidence, after that cost
    Bytes plaintext{};

    [[nodiscard]] std::size_t stored_size() const { return iv_kind == IvKind::stored ? iv_size : 0; }
    [[nodiscard]] Secret iv(ByteView blob) const;
};

// Those with any evidence, the best first. `start` is the `whole` blob, or at least Sample::largest_size of it.
std::vector<Guess> best_guesses(ByteView start, bool whole, std::span<const ByteView> keys, Cap cap);

} // namespace lanecrypt::inventory
