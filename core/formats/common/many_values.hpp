// Notices a text of many values that is given as one message.
#pragma once

#include "base/bytes.hpp"
#include "base/refusal.hpp"

namespace lanecrypt::values {

inline constexpr Setting lines{"lines", "a value on each line"};
inline constexpr Setting embedded{"embedded", "embedded values"};

// Each takes the start of a text, and may throw a data error. This is for one that is about to be read as base64.
void refuse_column(ByteView start);
// And this for one in no known format.
void refuse_configuration(ByteView start);

} // namespace lanecrypt::values
