// Messages that refer to the user's choices. The core knows a choice as a Setting; only the program knows its flag.
#pragma once

#include "base/text.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt {

// Known by its address.
struct Setting {
    std::string_view name;    // stable, as in "iv-prefix"
    std::string_view words{}; // what the library's messages call it
};

// A run that encrypts again has two of many settings: one for what it reads, and one for what it writes.
enum class Side : std::uint8_t { main, renewed };

// The formats don't know which side they serve. While this lives, a setting that its thread names is on that side.
class SideScope {
public:
    explicit SideScope(Side side);
    SideScope(const SideScope&) = delete;
    SideScope& operator=(const SideScope&) = delete;
    ~SideScope();

private:
    Side outer_;
};

// Those that more than one layer speaks of. A format declares its own in its folder.
namespace setting {
inline constexpr Setting cipher{"cipher", "the cipher"};
inline constexpr Setting mode{"mode", "the mode"};
inline constexpr Setting padding{"padding", "the padding"};
inline constexpr Setting iv{"iv", "the IV"};
inline constexpr Setting iv_prefix{"iv-prefix", "a stored IV"};
inline constexpr Setting format{"format", "the format"};
inline constexpr Setting raw{"raw", "raw data"};
inline constexpr Setting armor{"armor", "base64"};
inline constexpr Setting key{"key", "the key"};
inline constexpr Setting key_file{"key-file", "a key file"};
inline constexpr Setting key_encoding{"key-encoding", "the key's encoding"};
inline constexpr Setting passphrase_file{"passphrase-file", "a passphrase file"};
inline constexpr Setting kdf{"kdf", "the KDF"};
inline constexpr Setting kdf_memory{"kdf-memory", "the KDF's memory"};
inline constexpr Setting output{"output", "the output"};
inline constexpr Setting output_dir{"output-dir", "an output folder"};
inline constexpr Setting recursive{"recursive", "a walk of folders"};
inline constexpr Setting force{"force", "leave to replace"};
inline constexpr Setting accept_doubtful{"accept-doubtful", "leave to accept a doubtful result"};
inline constexpr Setting allow_iv_reuse{"allow-iv-reuse", "leave to reuse an IV"};
inline constexpr Setting passphrases{"passphrases", "a list of passphrases"};
} // namespace setting

// A setting at its shortest, as in a command to copy.
struct Brief {
    const Setting& setting;
};

// Strings, whole numbers, settings and other phrases, in a row.
class Phrase {
public:
    using Spelling = std::string (*)(const Setting& setting, Side side, bool brief);

    template <typename... Parts>
    Phrase(const Parts&... parts) {
        (add(parts), ...);
    }

    [[nodiscard]] std::string text(Spelling spell = nullptr) const;
    [[nodiscard]] bool empty() const;
    // The same, with every setting on that side.
    [[nodiscard]] Phrase on(Side side) const;

private:
    struct Piece {
        std::string text;
        const Setting* setting = nullptr;
        bool brief = false;
        Side side = Side::main;
    };

    template <typename Part>
    void add(const Part& part) {
        if constexpr (std::same_as<Part, Phrase>) {
            pieces_.insert(pieces_.end(), part.pieces_.begin(), part.pieces_.end());
        } else if constexpr (std::same_as<Part, Setting>) {
            add_piece({std::string(part.words), &part});
        } else if constexpr (std::same_as<Part, Brief>) {
            add_piece({std::string(part.setting.words), &part.setting, true});
        } else {
            add_piece({concat(part)});
        }
    }
    void add_piece(Piece piece);

    std::vector<Piece> pieces_;
};

// The causes that a caller tells apart.
enum class Cause : std::uint8_t {
    other,
    bad_padding,
    doubt,
    key_size,
    other_output, // an output isn't what its input makes
    unavailable,  // the installed library lacks the algorithm
    unrecognised,
    only_raw, // raw data takes what this format doesn't
};

class Refusal : public Error {
public:
    Refusal(Failure failure, const Phrase& what, const Phrase& remedy = {}, Cause why = Cause::other);
    // Any error, in these terms.
    static Refusal of(const Error& error);

    Phrase problem;
    Phrase fix;
    Cause cause;
};

} // namespace lanecrypt
