// The checked settings of raw data. A message is these, of which only the ciphertext is always there:
// fixed bytes, salt, IV, ciphertext, GCM's tag.
#pragma once

#include "formats/common/bare_stream.hpp"
#include "keys/kdf.hpp"

namespace lanecrypt::raw {

inline constexpr std::string_view subject = "raw data";

// What comes of a secret and a salt.
struct Keyed {
    Scheme scheme; // the secret's size may choose the cipher
    Secret key;
    Secret iv; // empty if each message has its own

    [[nodiscard]] Keying with(ByteView own_iv) const {
        return {scheme, key.view(), own_iv.empty() ? iv.view() : own_iv};
    }
};

// Serves any number of threads.
class Recipe {
public:
    // Finds every usage error, and asks for no secret.
    Recipe(const Settings& settings, Keyring& keys, Direction direction);

    [[nodiscard]] bool has_tag() const { return scheme.mode.kind == ModeKind::gcm; }
    [[nodiscard]] std::size_t header_size() const { return magic.size() + stored_salt_size + stored_iv_size; }
    // Whether all messages begin from the same key and IV.
    [[nodiscard]] bool has_fixed_start() const {
        return stored_salt_size == 0 && stored_iv_size == 0 && brought_iv_size == 0 &&
               scheme.mode.kind != ModeKind::ecb;
    }

    [[nodiscard]] ByteView aad_of(const Message& message) const { return brings_aad ? message.aad : ByteView(aad); }

    // The secret to write with, or to read with where there is no choice.
    [[nodiscard]] ByteView secret() const;
    [[nodiscard]] bool has_choice() const { return keys_.count(kind_) > 1 || is_typed(); }
    [[nodiscard]] bool has_several() const { return keys_.count(kind_) > 1 && !is_typed(); }
    // The secret that `fits`, which is told the bits of evidence that the choice costs. If none does, that is an error
    // where there are several, and the last is given otherwise.
    [[nodiscard]] Secret choose(const Job& job, const std::function<bool(ByteView secret, double cost)>& fits) const;

    // With no stored salt, the last result is remembered.
    [[nodiscard]] std::shared_ptr<const Keyed> keyed(ByteView secret, ByteView stored_salt, Cap cap) const;
    // Only with stored salts.
    [[nodiscard]] std::vector<Keyed> keyed_many(std::span<const KdfInput> inputs, Cap cap) const;

    // Fills in the findings, and says what has been assumed.
    void note_use(const Job& job) const;
    // The data error for a message that doesn't start with `magic`.
    [[nodiscard]] Refusal lacks_magic() const;

    Scheme scheme;
    Bytes magic;
    std::size_t stored_salt_size = 0;
    std::size_t stored_iv_size = 0;
    std::size_t brought_iv_size = 0; // the usual one, if each message brings its IV
    Bytes aad;
    bool brings_aad;
    ByteRange range;
    std::optional<Encoding> encoding;
    Suspects suspects;

private:
    struct Shape {
        Scheme scheme;
        std::size_t key_size;
    };

    [[nodiscard]] bool is_typed() const;
    [[nodiscard]] bool takes_size(std::size_t secret_size) const;
    void check_secret();
    [[nodiscard]] Shape shape_for(std::size_t secret_size) const;
    void check_salt();
    void check_iv();
    void check_derived_iv(Direction direction) const;
    void name_suspects();

    Settings settings_;
    Keyring& keys_;
    Keyring::Kind kind_ = Keyring::Kind::key;
    std::optional<Kdf> kdf_;
    std::optional<std::size_t> key_size_;
    Bytes salt_;
    Bytes iv_;
    bool key_is_iv_ = false;
    std::size_t derived_iv_size_ = 0;
    mutable std::mutex mutex_;
    mutable Secret last_secret_;
    mutable std::shared_ptr<const Keyed> last_;
};

} // namespace lanecrypt::raw
