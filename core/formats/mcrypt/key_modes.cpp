// libcrypto has crypt(3) only in its older interface.
#define OPENSSL_SUPPRESS_DEPRECATED
#include "formats/mcrypt/mhash.hpp"

#include "base/hex.hpp"
#include "base/text.hpp"
#include "keys/s2k.hpp"

#include <lanecrypt/error.hpp>
#include <openssl/des.h>

#include <algorithm>

namespace lanecrypt::mcrypt {
namespace {

Secret filled_or_cut(ByteView bytes, std::size_t size) {
    Secret key(size);
    copy_bytes(bytes.first(std::min(size, bytes.size())), key.data());
    return key;
}

// Phil Karn's DES program sets each byte's top bit to make its parity odd.
Secret with_top_parity(Secret key) {
    for (Byte& byte : key.bytes()) {
        const unsigned low = byte & 0x7fU;
        byte = static_cast<Byte>(low | (std::popcount(low) % 2 == 0 ? 0x80U : 0U));
    }
    return key;
}

// As in Unix crypt(1): the password hash, salted with the passphrase's first two letters. Empty for a bad salt.
Secret unix_crypt(ByteView passphrase) {
    constexpr std::size_t used = 8;
    constexpr std::size_t hash_size = 13;
    const Secret word = filled_or_cut(passphrase.first(std::min(used, passphrase.size())), used + 1);
    Secret hash(hash_size + 1);
    const char* const text = text_of(word.view()).data();
    hash.shrink(DES_fcrypt(text, text, reinterpret_cast<char*>(hash.data())) == nullptr ? 0 : hash_size);
    return hash;
}

// mcrypt's own: appends SHA-1(salt, passphrase, the key so far).
Secret mcrypt_keygen(ByteView passphrase, ByteView salt, std::size_t size) {
    const DigestAlgorithm& sha1 = digest_named("sha1");
    Secret key(round_up(size, sha1.size));
    const auto hash = sha1.start();
    for (std::size_t at = 0; at < size; at += sha1.size) {
        hash->hash_into(key.data() + at, {salt, passphrase, key.view().first(at)});
    }
    key.shrink(size);
    return key;
}

std::optional<S2k> s2k_of(const Header& header) {
    constexpr std::size_t salt_size = 8;
    for (const std::string_view form : {"simple", "salted", "isalted"}) {
        for (const std::string_view digest : {"md5", "sha1", "ripemd"}) {
            if (header.key_mode.starts_with("s2k-") && header.key_mode.substr(4) == concat(form, "-", digest)) {
                S2k s2k{&digest_named(digest == "ripemd" ? "ripemd160" : digest), header.salt};
                s2k.salt.resize(form == "simple" ? 0 : salt_size);
                s2k.count = form == "isalted" ? S2k::decode_count(0) : 0;
                return s2k;
            }
        }
    }
    return std::nullopt;
}

} // namespace

KeyMode key_mode_of(const Header& header) {
    const std::string& name = header.key_mode;
    const std::size_t size = header.key_size;
    if (name == "mcrypt-sha1") {
        return [&header, size](ByteView passphrase) { return mcrypt_keygen(passphrase, header.salt, size); };
    }
    // Despite its name, mcrypt-md5 hashes nothing.
    if (name == "asis" || name == "mcrypt-md5") {
        return [size](ByteView passphrase) { return filled_or_cut(passphrase, size); };
    }
    if (name == "pkdes") {
        return [size](ByteView passphrase) { return with_top_parity(filled_or_cut(passphrase, size)); };
    }
    if (name == "scrypt") {
        return [size](ByteView passphrase) { return filled_or_cut(unix_crypt(passphrase).view(), size); };
    }
    if (name == "hex") {
        return [size](ByteView passphrase) {
            return filled_or_cut(
                decode_secret_hex(text_of(passphrase), "the passphrase of a file in hex key mode").view(), size);
        };
    }
    if (const auto s2k = s2k_of(header)) {
        return [s2k, size](ByteView passphrase) { return s2k->derive(passphrase, size); };
    }
    throw Error(Failure::data, concat("it uses the key mode '", name, "', which lanecrypt does not support"),
                "open it with mcrypt");
}

} // namespace lanecrypt::mcrypt
