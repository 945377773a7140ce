#include "formats/common/pkcs_algorithms.hpp"

#include "base/hex.hpp"
#include "engine/registry.hpp"
#include "formats/common/choices.hpp"
#include "keys/pkcs12.hpp"
#include "modes/aead.hpp"
#include "modes/message_cipher.hpp"
#include "modes/padding.hpp"

#include <openssl/obj_mac.h>

#include <algorithm>
#include <bit>

namespace lanecrypt {
namespace {

using asn1::Tag;
using Family = Kdf::Family;

// Java stops at 5 million, and OWASP asks for at most 1.4 million.
constexpr std::uint64_t most_iterations = 10'000'000;
constexpr std::uint64_t most_iterations_in_all = 4 * most_iterations;

// RFC 2268, section 6: the version that stands for each number of effective key bits below 256.
constexpr std::string_view rc2_versions = "bd56eaf2a2f1ac2ab093d19c1b33fdd03004b6dc7ddf324bf7cb459b31bb215a"
                                          "419fe1d94a4d9edaa0682cc3275f80363eeefb951afecea834a913f0a63fd80c"
                                          "7824af2352c16717f56690e7e807b86048e61e53f392a4728c08156e860084fa"
                                          "f47f8a4219f6dbcd148d5012ba3c064eecb33511a1888e2b9499b77174d3e4bf"
                                          "3ade960ebc0aed77fc376b03798962c6d7c0d27c6a8b22a35b055d0275d561e3"
                                          "188f5551ad1f0b5e85e5c25763ca3d6cb4c5cc70b291590d4720c84f58e001e2"
                                          "1638c46f3b0f6546be7e2d7b82f940b51d73f8eb26c787972554b128aa989da5"
                                          "646d7ad4108144ef49d6ae2edd765c2fa71cc909699a83cf2939b9e94cff43ab";

// The schemes that one identifier names whole.
struct FixedScheme {
    std::string_view name;
    Family family;
    std::string_view digest;
    std::string_view cipher;
};

constexpr auto fixed_schemes = std::to_array<FixedScheme>({
    {LN_pbeWithMD2AndDES_CBC, Family::pbkdf1, "md2", "des-cbc"},
    {LN_pbeWithMD5AndDES_CBC, Family::pbkdf1, "md5", "des-cbc"},
    {LN_pbeWithSHA1AndDES_CBC, Family::pbkdf1, "sha1", "des-cbc"},
    {LN_pbeWithMD2AndRC2_CBC, Family::pbkdf1, "md2", "rc2-64-cbc"},
    {LN_pbeWithMD5AndRC2_CBC, Family::pbkdf1, "md5", "rc2-64-cbc"},
    {LN_pbeWithSHA1AndRC2_CBC, Family::pbkdf1, "sha1", "rc2-64-cbc"},
    {LN_pbe_WithSHA1And128BitRC4, Family::pkcs12, "sha1", "rc4"},
    {LN_pbe_WithSHA1And40BitRC4, Family::pkcs12, "sha1", "rc4-40"},
    {LN_pbe_WithSHA1And3_Key_TripleDES_CBC, Family::pkcs12, "sha1", "des-ede3-cbc"},
    {LN_pbe_WithSHA1And2_Key_TripleDES_CBC, Family::pkcs12, "sha1", "des-ede-cbc"},
    {LN_pbe_WithSHA1And128BitRC2_CBC, Family::pkcs12, "sha1", "rc2-cbc"},
    {LN_pbe_WithSHA1And40BitRC2_CBC, Family::pkcs12, "sha1", "rc2-40-cbc"},
    {"1.3.6.1.4.1.42.2.19.1", Family::sunjce_3des, "md5", "des-ede3-cbc"},
});

const DigestAlgorithm& digest_called(std::string_view name, std::string_view shown) {
    const auto digests = all_digests();
    const auto found = std::ranges::find(digests, lower_case(name), &DigestAlgorithm::name);
    if (found == digests.end() || !found->available()) {
        throw asn1::unsupported("digest", shown);
    }
    return *found;
}

std::size_t key_size_of(std::uint64_t size) {
    constexpr std::uint64_t longest = 128;
    if (size == 0 || size > longest) {
        throw asn1::malformed();
    }
    return static_cast<std::size_t>(size);
}

// Most ciphers have a bare IV. These have a sequence around it.
void read_parameters(StoredCipher& stored, asn1::Fields fields) {
    const std::string_view name = stored.scheme.cipher.cipher->name;
    if (name == "rc2") {
        stored.scheme.cipher = rc2_of_version(fields.next(Tag::integer).number());
        stored.key_size = (stored.scheme.cipher.rounds + 7) / 8;
    }
    if (const auto iv = fields.next_if(Tag::octets)) {
        stored.iv = iv->bytes();
    } else if (name == "cast5") {
        stored.iv.resize(stored.scheme.usual_iv_size());
    }
    const auto size = fields.next_if(Tag::integer);
    if (stored.scheme.mode.kind == ModeKind::gcm) {
        stored.tag_size = size ? key_size_of(size->number()) : 12;
    } else if (size && name == "cast5") {
        stored.key_size = key_size_of(size->number() / 8);
    }
}

void check_sizes(const StoredCipher& stored) {
    const bool fits = stored.scheme.mode.kind == ModeKind::gcm
                          ? !stored.iv.empty() && stored.tag_size >= 12 && stored.tag_size <= Aead::tag_size
                          : stored.iv.size() == stored.scheme.usual_iv_size();
    if (!fits || !stored.scheme.cipher.cipher->key_sizes.holds(stored.key_size)) {
        throw Error(Failure::data, concat("its IV, tag or key has a size that ", stored.scheme.name(), " can't take"),
                    "get a good copy");
    }
}

Kdf read_scrypt_cost(asn1::Fields& fields) {
    const std::uint32_t n = iteration_count(fields.next(Tag::integer));
    const std::uint32_t r = iteration_count(fields.next(Tag::integer));
    const std::uint32_t p = iteration_count(fields.next(Tag::integer));
    if (n < 2 || !std::has_single_bit(n)) {
        throw asn1::malformed();
    }
    return {Family::scrypt, nullptr, n, r, p};
}

} // namespace

StoredCipher StoredCipher::named(std::string_view name) {
    try {
        const NamedCipher found = parse_cipher_and_mode(name);
        if (found.mode || found.cipher.cipher->is_stream()) {
            // Raw data has GCM only with AES, but openssl also writes it with ARIA.
            const bool is_gcm = found.mode == ModeSpec{ModeKind::gcm} && found.cipher.block_size() == 16;
            return {is_gcm ? Scheme{found.cipher, *found.mode} : Scheme::checked(found.cipher, found.mode),
                    found.cipher.cipher->key_sizes.usual};
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a name from a file is no usage error
    }
    throw asn1::unsupported("cipher", name);
}

StoredCipher StoredCipher::of(const asn1::Algorithm& algorithm) {
    // OpenSSL has changed Blowfish's identifier, and each version knows only its own.
    const bool is_blowfish = is_listed(algorithm.name, "1.3.6.1.4.1.3029.1.2 1.3.6.1.4.1.3029.1.1.2", " ");
    StoredCipher stored = named(is_blowfish ? "bf-cbc" : algorithm.name);
    if (algorithm.parameters && algorithm.parameters->tag == Tag::sequence) {
        read_parameters(stored, algorithm.parameters->fields());
    } else if (stored.scheme.usual_iv_size() > 0) {
        stored.iv = algorithm.parameters_as(Tag::octets).bytes();
        if (algorithm.nid == NID_rc2_cbc) {
            stored.scheme.cipher.rounds = 32;
        }
    }
    check_sizes(stored);
    return stored;
}

Scheme StoredCipher::scheme_for(std::size_t size) const {
    Scheme exact = scheme;
    const std::string_view name = scheme.cipher.cipher->name;
    if (name == "rc4" || (name == "rc2" && scheme.cipher.rounds == 8 * size)) {
        exact.cipher = find_cipher(concat(name, "-", 8 * size)).value_or(scheme.cipher);
    }
    return exact;
}

Facts StoredCipher::facts() const {
    return {{"cipher", scheme_for(key_size).cipher.name()}, {"mode", scheme.mode.name()}};
}

CipherSpec rc2_of_version(std::uint64_t version) {
    const Bytes versions = decode_hex(rc2_versions);
    const auto place = static_cast<std::uint64_t>(std::ranges::find(versions, version) - versions.begin());
    const std::uint64_t bits = version < versions.size() ? place : version;
    CipherSpec rc2 = parse_cipher("rc2");
    if (bits == 0 || bits > rc2.cipher->rounds.most) {
        throw asn1::malformed();
    }
    rc2.rounds = static_cast<unsigned>(bits);
    return rc2;
}

const DigestAlgorithm& digest_of(const asn1::Algorithm& algorithm) {
    return digest_called(algorithm.name, algorithm.name);
}

const DigestAlgorithm& digest_in_hmac(const asn1::Algorithm& algorithm) {
    for (const std::string_view prefix : {"hmacWith", "hmac-"}) {
        if (algorithm.name.starts_with(prefix)) {
            return digest_called(algorithm.name.substr(prefix.size()), algorithm.name);
        }
    }
    throw asn1::unsupported("MAC", algorithm.name);
}

std::uint32_t iteration_count(const asn1::Element& count) {
    const std::uint64_t number = count.number();
    if (number == 0 || number > most_iterations) {
        throw Error(Failure::data,
                    concat("it asks for ", number, " iterations, and the limits are 1 and ", most_iterations),
                    "if you trust the file, open it with the program that wrote it");
    }
    return static_cast<std::uint32_t>(number);
}

Derivation Derivation::of(const asn1::Algorithm& algorithm) {
    if (algorithm.nid != NID_id_pbkdf2 && algorithm.nid != NID_id_scrypt) {
        throw asn1::unsupported("key derivation", algorithm.name);
    }
    asn1::Fields fields = algorithm.parameters_as(Tag::sequence).fields();
    Bytes salt = fields.next(Tag::octets).bytes();
    Derivation derivation{algorithm.nid == NID_id_scrypt
                              ? read_scrypt_cost(fields)
                              : Kdf{Family::pbkdf2, &digest_named("sha1"), iteration_count(fields.next(Tag::integer))},
                          std::move(salt)};
    if (const auto size = fields.next_if(Tag::integer)) {
        derivation.key_size = key_size_of(size->number());
    }
    if (const auto function = fields.next_if(Tag::sequence)) {
        const asn1::Algorithm hmac(*function);
        derivation.kdf.digest = &digest_in_hmac(hmac);
        if (!derivation.kdf.digest->in_libcrypto()) {
            throw asn1::unsupported("MAC", hmac.name);
        }
    }
    return derivation;
}

void WorkLimit::spend(const Kdf& kdf) {
    if (kdf.family != Family::scrypt) {
        spend(kdf.count);
        return;
    }
    const std::uint64_t blocks = std::uint64_t{kdf.count} * kdf.block_factor;
    const std::uint64_t mixed = std::uint64_t{kdf.parallelism} * kdf.block_factor;
    check_kdf_memory(128 * std::max(blocks, mixed) / mebibyte, kdf_mebibytes_);
    spend(std::min(blocks, most_iterations_in_all + 1) * kdf.parallelism);
}

void WorkLimit::spend(std::uint64_t iterations) {
    spent_ += iterations;
    if (spent_ > most_iterations_in_all) {
        throw Error(Failure::data,
                    concat("it asks for more work than the limit of ", most_iterations_in_all, " iterations"),
                    "if you trust the file, open it with the program that wrote it");
    }
}

std::optional<PasswordScheme> PasswordScheme::of(const asn1::Algorithm& algorithm) {
    const auto* const fixed = std::ranges::find(fixed_schemes, algorithm.name, &FixedScheme::name);
    if (fixed == fixed_schemes.end() && algorithm.nid != NID_pbes2) {
        return std::nullopt;
    }
    asn1::Fields fields = algorithm.parameters_as(Tag::sequence).fields();
    if (fixed != fixed_schemes.end()) {
        Bytes salt = fields.next(Tag::octets).bytes();
        if (fixed->family == Family::sunjce_3des && salt.size() != 8) {
            throw asn1::malformed();
        }
        const Kdf kdf{fixed->family, &digest_named(fixed->digest), iteration_count(fields.next(Tag::integer))};
        return PasswordScheme{{kdf, std::move(salt)}, StoredCipher::named(fixed->cipher)};
    }
    PasswordScheme scheme{Derivation::of(asn1::Algorithm(fields.next(Tag::sequence))),
                          StoredCipher::of(asn1::Algorithm(fields.next(Tag::sequence)))};
    scheme.cipher.key_size = scheme.derivation.key_size.value_or(scheme.cipher.key_size);
    check_sizes(scheme.cipher);
    return scheme;
}

// As in "DES-EDE3-CBC,0123456789ABCDEF". The IV starts with the salt.
PasswordScheme PasswordScheme::of_dek_info(std::string_view header) {
    constexpr std::size_t salt_size = 8;
    const std::size_t comma = std::min(header.find(','), header.size());
    StoredCipher cipher = StoredCipher::named(header.substr(0, comma));
    try {
        cipher.iv = decode_hex(header.substr(comma));
    } catch (const Error&) {
        cipher.iv.clear();
    }
    if (cipher.iv.size() < salt_size) {
        throw Error(Failure::data, "its DEK-Info header has no IV in hex", "get a good copy");
    }
    check_sizes(cipher);
    return {{{Family::evp, &digest_named("md5")}, {cipher.iv.begin(), cipher.iv.begin() + salt_size}}, cipher};
}

Secret PasswordScheme::derive(MaybePassphrase passphrase, Cap cap) const {
    const auto& [kdf, salt, unused] = derivation;
    const std::size_t iv_size = cipher.iv.empty() ? cipher.scheme.usual_iv_size() : 0;
    if (passphrase || kdf.family != Family::pkcs12) {
        return kdf.derive(passphrase.value_or(ByteView{}), salt, cipher.key_size, iv_size, cap);
    }
    Secret derived(cipher.key_size + iv_size);
    const auto part = [&](Pkcs12Use use, std::size_t size) {
        return pkcs12_kdf(*derivation.kdf.digest, std::nullopt, derivation.salt, derivation.kdf.count, use, size);
    };
    copy_bytes(part(Pkcs12Use::key, cipher.key_size).view(), derived.data());
    if (iv_size > 0) {
        copy_bytes(part(Pkcs12Use::iv, iv_size).view(), derived.data() + cipher.key_size);
    }
    return derived;
}

ByteView PasswordScheme::iv_in(ByteView derived) const {
    return cipher.iv.empty() ? derived.subspan(cipher.key_size) : ByteView(cipher.iv);
}

Secret PasswordScheme::decrypt(ByteView derived, ByteView ciphertext, Cap cap) const {
    if (cipher.tag_size > 0) {
        Aead gcm(AeadKind::gcm, cipher.scheme.cipher, Direction::decrypt, cap);
        gcm.set_key(key_in(derived));
        gcm.shorten_tag(cipher.tag_size);
        return gcm.unwrap(cipher.iv, {}, ciphertext);
    }
    Scheme unpadded = cipher.scheme;
    const bool padded = std::exchange(unpadded.padding, Padding::none) != Padding::none;
    const std::size_t block = unpadded.cipher.block_size();
    if (ciphertext.empty() || (padded && ciphertext.size() % block != 0)) {
        throw Error(Failure::data, "truncated: its ciphertext isn't a whole number of blocks", "get a complete copy");
    }
    MessageCipher message(unpadded, Direction::decrypt, cap);
    message.set_key(key_in(derived));
    message.start(iv_in(derived));
    Secret plain(ciphertext.size() + block);
    plain.shrink(message.finish(ciphertext, plain.data()));
    if (padded) {
        const std::size_t padding = pkcs5_length(plain.view().last(block));
        plain.shrink(padding > 0 ? plain.size() - padding : 0);
    }
    return plain;
}

} // namespace lanecrypt
