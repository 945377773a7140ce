// The header's syntax and its MAC. What a stanza means is in stanzas.hpp.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::age {

inline constexpr std::size_t file_key_size = 16;
inline constexpr std::size_t most_stanzas = 1024;
// Of the base64 in a stanza's body, and in armour.
inline constexpr std::size_t line_length = 64;

// The file key, wrapped for one recipient.
struct Stanza {
    std::string type;
    std::vector<std::string> arguments;
    Bytes body;
    std::size_t line = 0; // where it starts, if it was read
};

struct Header {
    std::vector<Stanza> stanzas;
    std::string text; // as far as the MAC covers it
    Bytes mac;

    static Header read(Reader& input);
    // A data error unless the MAC holds.
    void check(ByteView file_key) const;
};

std::string header_for(const std::vector<Stanza>& stanzas, ByteView file_key);
// Empty for any spelling but the one that an encoder gives.
std::optional<Bytes> decode_unpadded(std::string_view text);
bool starts_as_age(FileStart start);
[[noreturn]] void refuse_header(std::size_t line, const std::string& problem);

} // namespace lanecrypt::age
