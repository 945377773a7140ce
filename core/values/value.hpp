// One value on its way through a batch: cut from the text, decoded, opened, sealed, encoded and joined again.
#pragma once

#include "formats/common/choices.hpp"

namespace lanecrypt::values {

// Of a line that is read or written, without its end, and so of a plaintext.
inline constexpr std::size_t longest_line = mebibyte;
// A batch fits a core's second-level cache, and fills the widest kernel many times.
inline constexpr std::size_t most_in_a_batch = 2048;

struct Value {
    enum class State : std::uint8_t {
        live,
        failed,
        literal, // no value: an empty line, or the text between embedded ones
    };

    ByteView source; // as the text holds it
    ByteView bytes;  // what it has become so far
    std::uint64_t line = 0;
    State state = State::live;
    bool wrapped = false; // in ENC(...)
    Encoding encoding = Encoding::base64;
    const Origin* origin = nullptr;

    [[nodiscard]] bool is_live() const { return state == State::live; }
};

} // namespace lanecrypt::values
