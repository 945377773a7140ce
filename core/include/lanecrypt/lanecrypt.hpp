// The lanecrypt library. Start with seal() and unseal(); RawStream is for data whose form someone else chose.
// Every failure is a lanecrypt::Error, or std::bad_alloc. Nothing here prints, prompts or exits.
#pragma once

#include <lanecrypt/error.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lanecrypt::inline v1 {

// A copy of a key or passphrase, wiped when its last holder goes. Threads may share one.
class LANECRYPT_API Credential {
public:
    // 16 or more random bytes.
    [[nodiscard]] static Credential key(std::span<const std::uint8_t> bytes);
    // The same in hex, as `lanecrypt keygen` writes it.
    [[nodiscard]] static Credential hex_key(std::string_view text);
    // UTF-8, and not empty. Argon2id runs once for all that one Credential seals at one cost.
    [[nodiscard]] static Credential passphrase(std::string_view text);

    // Having no moves, a Credential is never empty.
    Credential(const Credential&) = default;
    Credential& operator=(const Credential&) = default;
    ~Credential() = default;

private:
    struct State;
    friend struct CredentialAccess;

    explicit Credential(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

struct SealOptions {
    std::string cipher = "aes-256";
    std::string mode = "ctr";
    std::uint32_t kdf_memory_mib = 256; // Argon2id, for a passphrase
    std::uint32_t kdf_passes = 3;
    bool armor = false;   // write base64
    unsigned threads = 1; // 0 is one for each core
};

struct UnsealOptions {
    std::uint32_t max_kdf_memory_mib = 1024; // the most that a file may ask for
    unsigned threads = 1;
};

// Encrypts and authenticates, as `lanecrypt encrypt` does.
[[nodiscard]] LANECRYPT_API std::vector<std::uint8_t>
seal(std::span<const std::uint8_t> plain, const Credential& credential, const SealOptions& options = {});
// Returns all of the plaintext, verified, or throws.
[[nodiscard]] LANECRYPT_API std::vector<std::uint8_t>
unseal(std::span<const std::uint8_t> sealed, const Credential& credential, const UnsealOptions& options = {});

// The same in bounded memory. Both read `in` to its end and flush `out`. After an exception, discard the output:
// unseal() writes only verified bytes, but they may be just the start of the plaintext.
LANECRYPT_API void seal(std::istream& in, std::ostream& out, const Credential& credential,
                        const SealOptions& options = {});
LANECRYPT_API void unseal(std::istream& in, std::ostream& out, const Credential& credential,
                          const UnsealOptions& options = {});

// Names are those of the command line. The key and IV are copied when a RawStream is made.
struct RawOptions {
    std::string cipher{};
    std::string mode{};    // empty for a stream cipher, or if `cipher` is a name such as "des-ede3-cbc"
    std::string padding{}; // empty for the mode's default
    std::span<const std::uint8_t> key{};
    std::span<const std::uint8_t> iv{};
};

// One message of bare ciphertext. Nothing detects a change to it, and a fresh IV is the caller's duty.
class LANECRYPT_API RawStream {
public:
    [[nodiscard]] static RawStream encrypting(const RawOptions& options);
    [[nodiscard]] static RawStream decrypting(const RawOptions& options);

    RawStream(RawStream&& other) noexcept;
    RawStream& operator=(RawStream&& other) noexcept;
    RawStream(const RawStream&) = delete;
    RawStream& operator=(const RawStream&) = delete;
    ~RawStream();

    // Takes a piece of any size, and returns the output that is ready. The last few blocks wait for finish().
    [[nodiscard]] std::vector<std::uint8_t> update(std::span<const std::uint8_t> piece);
    // Returns the rest, and wipes the key. Any call after it, or after an exception, is a usage error.
    [[nodiscard]] std::vector<std::uint8_t> finish();

private:
    class State;

    explicit RawStream(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

// Sizes are in bytes.
struct CipherInfo {
    std::string name;
    std::size_t block_size; // 0 for a stream cipher
    std::vector<std::size_t> key_sizes;
    std::string standing; // "sound", "legacy" or "broken"
    std::string remark;   // why
};

[[nodiscard]] LANECRYPT_API std::vector<CipherInfo> list_ciphers();
// Of the library that is running, as in "1.0.0".
[[nodiscard]] LANECRYPT_API std::string_view version() noexcept;

} // namespace lanecrypt::inline v1
