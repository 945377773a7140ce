// What the digest and mac commands share.
#pragma once

#include "stream/input_file.hpp"

namespace lanecrypt::app {

// Feeds the whole input to a Digest or a Mac, and closes it, so that no result is shown for a file that fails.
template <typename Checksum>
void read_into(InputFile& input, Checksum& checksum) {
    Bytes buffer(128 * kibibyte);
    while (const std::size_t size = input.read_some(buffer)) {
        checksum.update({buffer.data(), size});
    }
    input.close();
}

// "HEX  NAME" and a newline. As in sha256sum, a line whose name needed escapes starts with a backslash.
std::string checksum_line(ByteView checksum, const std::string& path);

} // namespace lanecrypt::app
