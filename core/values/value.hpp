// One value on its way through a batch: cut from the text, decoded, opened, sealed, encoded and joined again.
#pragma once

#include "formats/common/choices.hpp"

namespace lanecrypt::values {

// Of a line that is read or written, without its end, and so of a plaintext.
inline constexpr std::size_t longest_line = mebibyte;
// A batch fits a core's second-level cache, and fills the widest kernel many times.
inline constexpr std::size_t most_in_a_batch = 2048;

// What other fields of a CSV row say of a value. An IV is empty if its field is.
struct Row {
    ByteView iv{};
    ByteView aad{};
    ByteView new_iv{}; // to seal with
    ByteView new_aad{};
    ByteView held_iv{}; // what the column of new IVs holds so far
    ByteView new_iv_field{};
};

struct Value {
    enum class State : std::uint8_t {
        live,
        failed,
        kept,    // it stays as the text holds it
        literal, // no value: an empty line
    };

    ByteView source; // as the text holds it
    ByteView bytes;  // what it has become so far
    std::uint64_t line = 0;
    State state = State::live;
    bool wrapped = false; // in ENC(...)
    Encoding encoding = Encoding::base64;
    std::uint8_t column = 0; // which of those that were named
    std::uint8_t style = 0;  // the layout's own
    const Origin* origin = nullptr;
    const Row* row = nullptr;
    const Byte* record = nullptr; // where its row starts, in a layout that joins such values together

    [[nodiscard]] bool is_live() const { return state == State::live; }
};

} // namespace lanecrypt::values
