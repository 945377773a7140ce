// Notices a text of many values that is given as one message.
#pragma once

#include "base/bytes.hpp"
#include "base/refusal.hpp"

namespace lanecrypt::values {

inline constexpr Setting lines{"lines", "a value on each line"};
inline constexpr Setting embedded{"embedded", "embedded values"};
inline constexpr Setting column{"column", "a column"};

// Whether base64 goes on after its padding, on a new line. The second makes that a data error.
bool is_column(ByteView start);
void refuse_column(ByteView start);
// For a text that starts with a signature: a data error if its second line starts with the same.
void refuse_second_message(ByteView start);

} // namespace lanecrypt::values
