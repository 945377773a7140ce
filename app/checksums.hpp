// What the digest and mac commands share.
#pragma once

#include "stream/input_file.hpp"

namespace lanecrypt::app {

// Closes the input too, so that no result is shown for a file that fails.
inline void read_into(InputFile& input, Sink& checksum) {
    copy_all(input, checksum);
    input.close();
}

// "HEX  NAME" and a newline. As in sha256sum, a line whose name needed escapes starts with a backslash.
std::string checksum_line(ByteView checksum, const std::string& path);

} // namespace lanecrypt::app
