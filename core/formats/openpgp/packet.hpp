// Packet framing (RFC 4880, 4.2), for the packets outside the encryption and those inside alike.
#pragma once

#include "stream/reader.hpp"

#include <string>

namespace lanecrypt::openpgp {

enum class Tag : std::uint8_t {
    public_key_session = 1,
    signature = 2,
    passphrase_session = 3,
    one_pass_signature = 4,
    compressed = 8,
    encrypted = 9,
    marker = 10,
    literal = 11,
    encrypted_with_mdc = 18,
    aead = 20,
    padding = 21,
};

inline constexpr std::size_t longest_header = 6;
// Before the encrypted data, and again inside it.
inline constexpr std::size_t most_packets = 256;
// For all but the packets that carry the data.
inline constexpr std::size_t largest_side_packet = 64 * kibibyte;

struct Length {
    enum class Kind : std::uint8_t { final, partial, to_the_end };

    Kind kind = Kind::final;
    std::uint64_t size = 0;
    std::size_t encoded_size = 0; // in a header, with the tag
};

struct Header {
    Tag tag;
    Length length;
};

constexpr bool starts_packet(Byte first) { return first >= 0x80; }
Tag tag_of(Byte first);

// Each is empty if the bytes are too few. A header's first byte starts a packet.
std::optional<Header> parse_header(ByteView bytes);
std::optional<Length> parse_length(ByteView bytes);

[[noreturn]] void refuse_malformed(const std::string& problem);
[[noreturn]] void refuse_truncated(std::string_view where);
[[noreturn]] void refuse_over_limit(const std::string& what);

// The body of the last packet of the input, with its partial lengths taken out.
class BodySource final : public Source {
public:
    BodySource(Reader& input, Length first) : input_(input), length_(first) {}

    std::size_t read_some(MutableBytes buffer) override;
    void cancel() override { input_.cancel(); }

private:
    Reader& input_;
    Length length_; // what is left of it
};

} // namespace lanecrypt::openpgp
