// Errors that name what lanecrypt can't open, or can't open with the options given.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

// For a value that has failed, or a text in which none was found: a data error if it is or holds another program's.
// `reading` is the format that was tried, if one was named.
void refuse_stranger(ByteView text, const Format* reading = nullptr);

// A data error that names the stranger, or whose cause is that nothing was recognised.
[[noreturn]] void refuse_unrecognised(Reader& file);

} // namespace lanecrypt
