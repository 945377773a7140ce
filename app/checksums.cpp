#include "checksums.hpp"

#include "base/hex.hpp"
#include "base/text.hpp"

namespace lanecrypt::app {

std::string checksum_line(ByteView checksum, const std::string& path) {
    std::string name;
    for (const char letter : path) {
        switch (letter) {
        case '\\':
            name += "\\\\";
            break;
        case '\n':
            name += "\\n";
            break;
        case '\r':
            name += "\\r";
            break;
        default:
            name += letter;
        }
    }
    return concat(name == path ? "" : "\\", encode_hex(checksum), "  ", name, "\n");
}

} // namespace lanecrypt::app
