#include "keys/kdf.hpp"

#include "base/refusal.hpp"
#include "keys/dotnet.hpp"
#include "keys/hash_chains.hpp"
#include "keys/hash_lanes.hpp"

#include <sodium.h>

#include <algorithm>
#include <mutex>

namespace lanecrypt {
namespace {

using Family = Kdf::Family;

// Each digest of output is a chain that starts from the last digest, the passphrase and the salt. PBKDF1 is the first.
Secret evp_many(const Kdf& kdf, std::span<const KdfInput> inputs, std::size_t size, Cap cap) {
    const std::size_t step = kdf.digest->size;
    Secret derived(inputs.size() * size);
    Secret hashes(inputs.size() * step);
    const auto hash = kdf.digest->start();
    for (std::size_t done = 0; done < size; done += step) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            hash->update(hashes.view().subspan(i * step, done == 0 ? 0 : step));
            hash->update(inputs[i].passphrase);
            hash->update(inputs[i].salt);
            hash->finish(hashes.data() + (i * step));
        }
        rehash(*kdf.digest, hashes.bytes(), kdf.count - 1, cap);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            copy_bytes(hashes.view().subspan(i * step, std::min(step, size - done)),
                       derived.data() + (i * size) + done);
        }
    }
    return derived;
}

// The state is the seed's hash. Each output is the state's hash, and is then added to it, with one more, in Java's
// signed bytes.
Secret sha1prng(ByteView seed, std::size_t size) {
    const DigestAlgorithm& sha1 = digest_named("sha1");
    const auto hash = sha1.start();
    Secret state(sha1.size);
    hash->update(seed);
    hash->finish(state.data());
    Secret stream(round_up(size, sha1.size));
    for (std::size_t at = 0; at < size; at += sha1.size) {
        hash->update(state.view());
        hash->finish(stream.data() + at);
        int carry = 1;
        for (std::size_t i = 0; i < sha1.size; ++i) {
            carry += static_cast<std::int8_t>(state.data()[i]) + static_cast<std::int8_t>(stream.data()[at + i]);
            state.data()[i] = static_cast<Byte>(carry);
            carry >>= 8;
        }
    }
    return stream;
}

Secret hashed(const DigestAlgorithm& digest, ByteView passphrase, bool in_hex) {
    Secret key(digest.size);
    const auto hash = digest.start();
    hash->update(passphrase);
    hash->finish(key.data());
    if (!in_hex) {
        return key;
    }
    Secret hex((2 * key.size()) + 1);
    sodium_bin2hex(reinterpret_cast<char*>(hex.data()), hex.size(), key.data(), key.size());
    return hex;
}

Secret fitted(ByteView passphrase, std::size_t size, bool folding) {
    Secret key(size);
    for (std::size_t at = 0; at < passphrase.size() && (at < size || folding); ++at) {
        key.data()[at % size] ^= passphrase[at];
    }
    return key;
}

// For the families that take no lanes. It may give more than was asked for.
Secret derive_alone(const Kdf& kdf, const KdfInput& input, std::size_t key_size, std::size_t iv_size) {
    switch (kdf.family) {
    case Family::dotnet:
        return password_derive_bytes(*kdf.digest, input.passphrase, input.salt, kdf.count, key_size, iv_size);
    case Family::pkcs12: {
        Secret derived(key_size + iv_size);
        copy_bytes(pkcs12_kdf(*kdf.digest, input.passphrase, input.salt, kdf.count, Pkcs12Use::key, key_size).view(),
                   derived.data());
        if (iv_size > 0) {
            copy_bytes(pkcs12_kdf(*kdf.digest, input.passphrase, input.salt, kdf.count, Pkcs12Use::iv, iv_size).view(),
                       derived.data() + key_size);
        }
        return derived;
    }
    case Family::sunjce_3des:
        if (input.salt.size() != 8) {
            throw Error(Failure::usage, concat(kdf.stem(), " takes a salt of 8 bytes, not ", input.salt.size()));
        }
        return sunjce_triple_des(input.passphrase, input.salt, kdf.count);
    case Family::scrypt:
        return scrypt(input.passphrase, input.salt, kdf.count, kdf.block_factor, kdf.parallelism, key_size + iv_size);
    case Family::hash:
    case Family::hash_hex:
        return hashed(*kdf.digest, input.passphrase, kdf.family == Family::hash_hex);
    case Family::sha1prng:
        return sha1prng(input.passphrase, key_size);
    default:
        return fitted(input.passphrase, key_size, kdf.family == Family::xor_fold);
    }
}

} // namespace

Secret Kdf::derive(ByteView passphrase, ByteView salt, std::size_t key_size, std::size_t iv_size, Cap cap) const {
    const KdfInput input{passphrase, salt};
    return derive_many({&input, 1}, key_size, iv_size, cap);
}

Secret Kdf::derive_many(std::span<const KdfInput> inputs, std::size_t key_size, std::size_t iv_size, Cap cap) const {
    const std::size_t size = key_size + iv_size;
    const std::size_t given = gives_iv() ? size : key_size;
    check_total_size(given);
    if (family == Family::evp || family == Family::pbkdf1) {
        return evp_many(*this, inputs, size, cap);
    }
    if (family == Family::pbkdf2) {
        return pbkdf2_many(*digest, inputs, count, size, cap);
    }
    Secret derived(inputs.size() * size);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        copy_bytes(derive_alone(*this, inputs[i], key_size, iv_size).view().first(given), derived.data() + (i * size));
    }
    return derived;
}

// libsodium's takes three fifths of the time of libcrypto's.
Secret scrypt(ByteView passphrase, ByteView salt, std::uint64_t n, std::uint32_t r, std::uint32_t p, std::size_t size) {
    Secret key(size);
    const auto never_null = [&](ByteView bytes) { return bytes.empty() ? key.data() : bytes.data(); };
    static std::mutex turn;
    const std::scoped_lock lock(turn);
    if (crypto_pwhash_scryptsalsa208sha256_ll(never_null(passphrase), passphrase.size(), never_null(salt), salt.size(),
                                              n, r, p, key.data(), size) != 0) {
        throw Error(Failure::io, concat("can't get ", 128 * n * r / mebibyte, " MiB of memory for scrypt"),
                    "free some, or use a larger machine");
    }
    return key;
}

} // namespace lanecrypt
