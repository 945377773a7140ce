// The settings that several formats share.
#pragma once

#include "codec/encoding.hpp"
#include "formats/common/format.hpp"

namespace lanecrypt {

namespace setting {
inline constexpr Setting salt{"salt", "the salt"};
inline constexpr Setting no_header{"no-header", "no header"};
inline constexpr Setting offset{"offset", "the offset"};
inline constexpr Setting length{"length", "the length"};
inline constexpr Setting max_kdf_memory{"max-kdf-memory", "the cap on KDF memory"};
inline constexpr Setting max_output{"max-output", "the cap on output"};
inline constexpr Setting salt_text{"salt-text", "a salt as text"};
inline constexpr Setting iv_text{"iv-text", "an IV as text"};
inline constexpr Setting key_size{"key-size", "the key's size"};
inline constexpr Setting encoding{"encoding", "the encoding"};
inline constexpr Setting wrap{"wrap", "the line length"};
inline constexpr Setting identity{"identity", "an identity"};
inline constexpr Setting salvage{"salvage", "salvage"};
inline constexpr Setting preset{"preset", "a preset"};
inline constexpr Setting charset{"charset", "the charset"};
inline constexpr Setting skip_existing{"skip-existing", "leave to keep what is done"};
} // namespace setting

// With these, each message brings its own.
namespace values {
inline constexpr Setting iv_column{"iv-column", "a column of IVs"};
inline constexpr Setting aad_column{"aad-column", "a column of associated data"};
} // namespace values

// What the user said of the scheme. Each format fills in its own defaults.
struct SchemeChoice {
    std::optional<CipherSpec> cipher;
    std::optional<ModeSpec> mode;
    std::optional<Padding> padding;

    // A bare aes takes its size from `key_size`, in bytes.
    static SchemeChoice of(const Settings& settings, std::size_t key_size = 0);
    // Warns if the file names another.
    void note_ignored(const Scheme& named, const Job& job) const;
};

struct ByteRange {
    std::uint64_t offset = 0;
    std::optional<std::uint64_t> length{};

    static ByteRange of(const Settings& settings);
    // A usage error for an offset in a mode that can't seek.
    void check(const Scheme& scheme) const;
};

// Empty if the settings don't say.
std::optional<Encoding> encoding_of(const Settings& settings);
std::vector<std::string> encoding_names();

// In MiB.
std::uint32_t kdf_memory_cap(const Settings& settings);
// Refuses a header that asks for more.
void check_kdf_memory(std::uint64_t mebibytes, std::uint32_t cap);

// Empty if it is drawn for each file.
std::optional<Bytes> fixed_salt(const Settings& settings);
std::optional<Bytes> fixed_iv(const Settings& settings);

// The cipher that a file names. One that lanecrypt lacks is a data error.
CipherSpec cipher_of_file(std::string_view name);

} // namespace lanecrypt
