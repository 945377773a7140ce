// The header of a .nc file, up to its IV. Names are kept as mcrypt wrote them.
#pragma once

#include "modes/mode_spec.hpp"
#include "stream/reader.hpp"

namespace lanecrypt::mcrypt {

struct Header {
    std::string algorithm;
    std::size_t key_size = 0;
    std::string mode;
    std::string key_mode;
    Bytes salt;
    std::string checksum;
    bool stores_iv = true; // else it is all zeros

    static Header read(Reader& input);
    // In lanecrypt's terms.
    [[nodiscard]] std::string cipher_name() const;
    [[nodiscard]] std::string mode_name() const;
    // A data error for what lanecrypt lacks. It has no padding, as mcrypt's is its own.
    [[nodiscard]] Scheme scheme() const;
};

bool has_magic(ByteView start);

} // namespace lanecrypt::mcrypt
