// The sealed header, and the keys that it hides. docs/format.md describes every byte.
#pragma once

#include "formats/common/choices.hpp"

#include <array>

namespace lanecrypt::sealed {

inline constexpr std::size_t header_size = 160;
inline constexpr unsigned version = 1;
inline constexpr std::string_view magic = "\x89LNC\r\n\x1a\n";

// All that the chunks depend on.
struct Layout {
    Scheme scheme;
    std::size_t chunk_size = 0;
    std::string_view cipher_id{};
    std::size_t cipher_key_size = 0;

    // Usage errors for what the format doesn't allow.
    static Layout checked(CipherSpec cipher, ModeSpec mode, std::size_t chunk_size);
    [[nodiscard]] bool padded() const { return scheme.mode.needs_whole_blocks(); }
};

class Header {
public:
    // Makes every check that needs no secret.
    static Header read(Reader& input);
    // `cost` is used only if the keyring holds a passphrase.
    static Header wrap(const Layout& layout, ByteView file_key, Keyring& keys, Argon2Cost cost);

    // Checks the cost before asking the keyring for anything.
    [[nodiscard]] Secret unwrap(const Job& job, std::uint32_t max_kdf_mebibytes) const;
    [[nodiscard]] Secret payload_key(ByteView file_key) const;

    [[nodiscard]] ByteView bytes() const { return bytes_; }
    [[nodiscard]] const Layout& layout() const { return layout_; }
    // Empty for a file sealed with a key.
    [[nodiscard]] const std::optional<Argon2Cost>& cost() const { return cost_; }

private:
    void parse_fields();
    [[nodiscard]] std::optional<Secret> unwrap_with(Keyring& keys, ByteView secret) const;
    [[nodiscard]] Secret wrapping_keys(Keyring& keys, ByteView secret) const;

    std::array<Byte, header_size> bytes_{};
    Layout layout_;
    std::optional<Argon2Cost> cost_;
};

// A usage error for a key that is too short to seal with.
void check_key(Keyring& keys);

} // namespace lanecrypt::sealed
