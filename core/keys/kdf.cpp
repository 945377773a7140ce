#include "keys/kdf.hpp"

#include "base/refusal.hpp"
#include "keys/hash_lanes.hpp"
#include "keys/pkcs12.hpp"

#include <sodium.h>

#include <algorithm>
#include <mutex>

namespace lanecrypt {
namespace {

using Family = Kdf::Family;

// Each digest of output is a chain that starts from the last digest, the passphrase and the salt. PBKDF1 is the first.
Secret evp_many(const DigestAlgorithm& digest, std::uint32_t count, std::span<const KdfInput> inputs, std::size_t size,
                Cap cap) {
    const std::size_t step = digest.size;
    Secret derived(inputs.size() * size);
    Secret hashes(inputs.size() * step);
    const HashLanes lanes(digest, cap);
    const auto hash = digest.start();
    for (std::size_t done = 0; done < size; done += step) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            const ByteView last = hashes.view().subspan(i * step, done == 0 ? 0 : step);
            hash->hash_into(hashes.data() + (i * step), {last, inputs[i].passphrase, inputs[i].salt});
        }
        lanes.rehash(hashes.bytes(), count - 1);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            copy_bytes(hashes.view().subspan(i * step, std::min(step, size - done)),
                       derived.data() + (i * size) + done);
        }
    }
    return derived;
}

// Each half of the salt starts a chain, and the passphrase follows at every step.
Secret sunjce_many(std::uint32_t count, std::span<const KdfInput> inputs, Cap cap) {
    const DigestAlgorithm& md5 = digest_named("md5");
    const auto hash = md5.start();
    Secret hashes(2 * inputs.size() * md5.size);
    std::vector<ByteView> suffixes;
    for (const auto& [passphrase, salt] : inputs) {
        if (salt.size() != 8) {
            throw Error(Failure::usage, concat("sunjce-3des-md5 takes a salt of 8 bytes, not ", salt.size()));
        }
        Bytes first(salt.begin(), salt.begin() + 4);
        if (std::ranges::equal(first, salt.last(4))) {
            std::ranges::reverse(first);
        }
        for (const ByteView half : {ByteView(first), salt.last(4)}) {
            hash->hash_into(hashes.data() + (suffixes.size() * md5.size), {half, passphrase});
            suffixes.push_back(passphrase);
        }
    }
    HashLanes(md5, cap).rehash(hashes.bytes(), count - 1, suffixes);
    return hashes;
}

// .NET repeats PBKDF1's last iteration for each digest of output, after its number in decimal from the second on.
Secret dotnet_stream(const DigestAlgorithm& digest, ByteView base, std::size_t key_size, std::size_t iv_size) {
    const std::size_t left_over = round_up(key_size, digest.size) - key_size;
    Secret stream(round_up(std::max(key_size + iv_size, 2 * left_over), digest.size));
    const auto hash = digest.start();
    for (std::size_t number = 0; number * digest.size < stream.size(); ++number) {
        hash->hash_into(stream.data() + (number * digest.size),
                        {bytes_of(number == 0 ? "" : std::to_string(number)), base});
    }
    // A second call that needs more than the first left over takes that part from the wrong place, inside the key.
    if (left_over < iv_size) {
        copy_bytes(stream.view().subspan(left_over, left_over), stream.data() + key_size);
    }
    return stream;
}

// The state is the seed's hash. Each output is the state's hash, and is then added to it, with one more, in Java's
// signed bytes.
Secret sha1prng(ByteView seed, std::size_t size) {
    const DigestAlgorithm& sha1 = digest_named("sha1");
    const auto hash = sha1.start();
    Secret state(sha1.size);
    hash->hash_into(state.data(), {seed});
    Secret stream(round_up(size, sha1.size));
    for (std::size_t at = 0; at < size; at += sha1.size) {
        hash->hash_into(stream.data() + at, {state.view()});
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
    digest.start()->hash_into(key.data(), {passphrase});
    if (!in_hex) {
        return key;
    }
    Secret hex((2 * key.size()) + 1);
    sodium_bin2hex(reinterpret_cast<char*>(hex.data()), hex.size(), key.data(), key.size());
    return hex;
}

Secret fitted(ByteView passphrase, std::size_t size, bool folding) {
    Secret key(size);
    for (std::size_t at = 0; size > 0 && at < passphrase.size() && (at < size || folding); ++at) {
        key.data()[at % size] ^= passphrase[at];
    }
    return key;
}

// For the families that take no lanes. It may give more than was asked for.
Secret derive_alone(const Kdf& kdf, const KdfInput& input, std::size_t key_size, std::size_t iv_size) {
    switch (kdf.family) {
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
    // `one` gives at least the bytes for the input of that index.
    const auto gathered = [&](const auto& one) {
        Secret derived(inputs.size() * size);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            copy_bytes(one(i).view().first(given), derived.data() + (i * size));
        }
        return derived;
    };
    switch (family) {
    case Family::evp:
    case Family::pbkdf1:
        return evp_many(*digest, count, inputs, size, cap);
    case Family::pbkdf2:
        return HashLanes(*digest, cap).pbkdf2(inputs, count, size);
    case Family::pkcs12:
        return pkcs12_many(*this, inputs, key_size, iv_size, cap);
    case Family::sunjce_3des: {
        const Secret pairs = sunjce_many(count, inputs, cap);
        return gathered([&](std::size_t i) { return Secret(pairs.view().subspan(i * longest(), size)); });
    }
    case Family::dotnet: {
        const Secret bases = evp_many(*digest, std::max(count, 2U) - 1, inputs, digest->size, cap);
        return gathered([&](std::size_t i) {
            return dotnet_stream(*digest, bases.view().subspan(i * digest->size, digest->size), key_size, iv_size);
        });
    }
    default:
        return gathered([&](std::size_t i) { return derive_alone(*this, inputs[i], key_size, iv_size); });
    }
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
