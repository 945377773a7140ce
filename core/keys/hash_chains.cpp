#include "keys/hash_chains.hpp"

#include "base/libcrypto.hpp"
#include "base/refusal.hpp"

#include <openssl/evp.h>
#include <openssl/pkcs12.h>

#include <algorithm>

namespace lanecrypt {
namespace {

// `out` may be one of the parts.
void hash_into(Byte* out, Digest& hash, std::initializer_list<ByteView> parts) {
    for (const ByteView part : parts) {
        hash.update(part);
    }
    hash.finish(out);
}

} // namespace

KdfName KdfName::parse(std::string_view text) {
    // OpenSSL and Java both count in a signed 32-bit integer.
    constexpr std::uint32_t most = 0x7fffffff;
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
        return {lower_case(text), std::nullopt};
    }
    const auto count = parse_number(text.substr(colon + 1));
    if (!count || *count == 0 || *count > most) {
        throw Refusal(Failure::usage,
                      {setting::kdf, " can't count '", printable(text.substr(colon + 1)), "' iterations"},
                      {"give a number from 1 to ", most});
    }
    return {lower_case(text.substr(0, colon)), static_cast<std::uint32_t>(*count)};
}

Secret evp_bytes_to_key(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::size_t size) {
    Secret derived(round_up(size, digest.size));
    const auto hash = digest.start();
    ByteView previous;
    for (std::size_t at = 0; at < size; at += digest.size) {
        hash_into(derived.data() + at, *hash, {previous, passphrase, salt});
        previous = derived.view().subspan(at, digest.size);
    }
    derived.shrink(size);
    return derived;
}

Secret pbkdf1(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::uint32_t count) {
    Secret derived(digest.size);
    const auto hash = digest.start();
    hash_into(derived.data(), *hash, {passphrase, salt});
    for (std::uint32_t done = 1; done < count; ++done) {
        hash_into(derived.data(), *hash, {derived.view()});
    }
    return derived;
}

Secret sunjce_triple_des(ByteView passphrase, ByteView salt, std::uint32_t count) {
    const DigestAlgorithm& md5 = digest_named("md5");
    const ByteView second = salt.subspan(4, 4);
    Bytes first(salt.begin(), salt.begin() + 4);
    if (std::ranges::equal(first, second)) {
        std::ranges::reverse(first);
    }
    Secret derived(2 * md5.size);
    const auto hash = md5.start();
    Byte* out = derived.data();
    for (ByteView state : {ByteView(first), second}) {
        for (std::uint32_t done = 0; done < count; ++done) {
            hash_into(out, *hash, {state, passphrase});
            state = {out, md5.size};
        }
        out += md5.size;
    }
    return derived;
}

Secret mcrypt_keygen(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::size_t size) {
    Secret derived(round_up(size, digest.size));
    const auto hash = digest.start();
    for (std::size_t at = 0; at < size; at += digest.size) {
        hash_into(derived.data() + at, *hash, {salt, passphrase, derived.view().first(at)});
    }
    derived.shrink(size);
    return derived;
}

} // namespace lanecrypt
