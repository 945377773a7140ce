// Java's password-based algorithms: those of SunJCE, and the AES ones of Bouncy Castle.
#pragma once

#include "formats/common/bare_stream.hpp"
#include "keys/kdf.hpp"

namespace lanecrypt::jasypt {

inline constexpr std::string_view subject = "the Jasypt format";

struct Algorithm {
    std::string_view name; // Java's
    std::string_view cipher;
    std::size_t key_size;
    Kdf::Family family;
    std::string_view digest;

    [[nodiscard]] Kdf kdf(std::uint32_t count) const { return {family, &digest_named(digest), count}; }
    [[nodiscard]] Scheme scheme() const;
    // Jasypt makes both as long as a block.
    [[nodiscard]] std::size_t salt_size() const { return cipher.starts_with("aes") ? 16 : 8; }
    [[nodiscard]] std::size_t stored_iv_size() const { return cipher.starts_with("rc4") ? 16 : salt_size(); }
    // The others derive an IV.
    [[nodiscard]] bool needs_iv() const { return family == Kdf::Family::pbkdf2; }
    [[nodiscard]] bool is_bouncy_castles() const { return name.ends_with("-BC"); }
    [[nodiscard]] bool takes_salt_of(std::size_t size) const;
};

// Jasypt stores an IV if it has a generator. An algorithm that derives one skips that, but not in Bouncy Castle from
// version 1.80.
enum class StoredIv : std::uint8_t { none, skipped, used };

// What the user said.
struct Stated {
    std::vector<const Algorithm*> algorithms; // that fit it, the commonest first
    bool names_algorithm;
    std::uint32_t count;
    std::optional<Bytes> salt;
    std::optional<Bytes> iv;
    bool stores_salt;
    StoredIv stored_iv;
    std::string charset;

    static Stated of(const Settings& settings);
};

// The same, and a usage error if the only secret is a key.
Stated checked(const Settings& settings, Keyring& keys);

// One algorithm, with the rest of what was stated, which must outlive it.
struct Method {
    Method(const Algorithm& chosen, const Stated& said);

    [[nodiscard]] StoredIv usual_iv() const;
    [[nodiscard]] std::string kdf_name() const { return concat(algorithm->name, ":", stated->count); }
    // The key and then any IV, for each input.
    [[nodiscard]] Secret derive(std::span<const KdfInput> inputs, Cap cap) const;
    [[nodiscard]] ByteView derived_at(const Secret& all, std::size_t index) const;
    [[nodiscard]] Keying keying(ByteView derived, StoredIv use, ByteView stored_iv) const;
    // The settings that make a value in this way.
    [[nodiscard]] Choices choices(StoredIv iv, bool stores_salt) const;
    [[nodiscard]] Suspects suspects() const;
    void note_use(const Job& job) const;

    const Algorithm* algorithm;
    const Stated* stated;
    Scheme scheme;
    std::size_t derived_iv_size;
};

} // namespace lanecrypt::jasypt
