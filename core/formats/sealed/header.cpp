#include "formats/sealed/header.hpp"

#include "base/commands.hpp"
#include "digest/digest.hpp"
#include "engine/registry.hpp"
#include "formats/common/passphrases.hpp"
#include "keys/hmac.hpp"
#include "keys/saved_text.hpp"

#include <algorithm>

namespace lanecrypt::sealed {
namespace {

struct Field {
    std::size_t at;
    std::size_t size;

    template <typename Array>
    [[nodiscard]] auto in(Array& header) const {
        return std::span(header).subspan(at, size);
    }
};

constexpr std::size_t version_at = 8;
constexpr std::size_t mode_at = 9;
constexpr std::size_t chunk_log_at = 10;
constexpr std::size_t rounds_at = 11;
constexpr Field cipher_name{12, 16};
constexpr Field payload_settings{version_at, 20};
constexpr std::size_t kdf_at = 28;
constexpr std::size_t passes_at = 29;
constexpr Field reserved{30, 6};
constexpr std::size_t memory_at = 36;
constexpr Field salt{40, argon2_salt_size};
constexpr Field nonce{56, 24};
constexpr Field wrapped_key{80, 32};
constexpr Field mac{112, 32};
constexpr Field checksum{144, 16};

constexpr std::string_view subject = "this file";
constexpr Byte kdf_hkdf = 1;
constexpr Byte kdf_argon2id = 2;
constexpr std::size_t shortest_key = 16;
// A mode's id is its place here, from 1.
constexpr std::array modes{ModeKind::ctr, ModeKind::cbc, ModeKind::icbc, ModeKind::cfb, ModeKind::ofb};

// Frozen: stored files depend on these rows, whatever becomes of the registry's. Rounds are 0 where they are fixed.
struct SealedCipher {
    std::string_view name;
    std::size_t key_size;
    Range rounds{};
};

// clang-format off
constexpr auto ciphers = std::to_array<SealedCipher>({
    {"aes-128", 16}, {"aes-192", 24}, {"aes-256", 32}, {"idea", 16}, {"des", 8}, {"3des", 24}, {"2des", 16},
    {"desx", 24}, {"rc5-32", 32, {12, 255}}, {"rc5-64", 32, {16, 255}}, {"blowfish", 32}, {"blowfish-compat", 32},
    {"cast5", 16}, {"safer-k64", 8, {6, 13}}, {"safer-sk64", 8, {8, 13}}, {"safer-k128", 16, {10, 13}},
    {"safer-sk128", 16, {10, 13}}, {"shark", 16}, {"square", 16}, {"khufu", 32, {16, 64, 8}},
    {"twofish", 32}, {"serpent", 32}, {"camellia-128", 16}, {"camellia-192", 24}, {"camellia-256", 32},
});
// clang-format on

Bytes checksum_of(ByteView header) {
    Bytes hash = digest_named("sha256").of(header.first(checksum.at));
    hash.resize(checksum.size);
    return hash;
}

[[noreturn]] void refuse_field(const std::string& what) {
    throw Error(Failure::data, "the header has " + what, "a newer lanecrypt may open it");
}

[[noreturn]] void refuse_cipher(CipherSpec spec) {
    const std::string problem = concat("the sealed format doesn't take ",
                                       spec.cipher->is_stream() ? "a stream cipher such as " : "", spec.name());
    const Phrase use_default("leave out ", setting::cipher, " to seal with aes-256");
    if (spec.block_size() < 8 && spec.cipher->stream_iv_size == 0) {
        throw Refusal(Failure::usage, problem, use_default, Cause::only_raw);
    }
    throw Refusal(Failure::usage, problem,
                  {use_default, "; or for bare ciphertext with no integrity check, add ", setting::raw, " ",
                   spec.cipher->is_stream() ? Phrase() : Phrase(setting::mode, " cbc "), setting::iv_prefix,
                   " and give a key of ", spec.cipher->key_sizes.usual, " bytes"});
}

CipherSpec cipher_in(std::string_view padded_name, unsigned rounds) {
    const std::string_view name = padded_name.substr(0, padded_name.find_last_not_of('\0') + 1);
    if (std::ranges::find(ciphers, name, &SealedCipher::name) == ciphers.end()) {
        refuse_field(concat("an unknown cipher, '", printable(name), "'"));
    }
    return {parse_cipher(name).cipher, rounds};
}

} // namespace

Layout Layout::checked(CipherSpec cipher, ModeSpec mode, std::size_t chunk_size) {
    const auto refuse = [](const std::string& what) {
        return Refusal(Failure::usage, "the sealed format doesn't take " + what, {}, Cause::only_raw);
    };
    const auto* const row = std::ranges::find_if(
        ciphers, [&](const SealedCipher& known) { return parse_cipher(known.name).cipher == cipher.cipher; });
    if (row == ciphers.end()) {
        refuse_cipher(cipher);
    }
    if (!row->rounds.holds(cipher.rounds)) {
        throw refuse(concat(row->name, " with ", cipher.rounds, " rounds, only with ", row->rounds.describe()));
    }
    const Scheme scheme = Scheme::checked(cipher, mode, Padding::none);
    if (scheme.mode.kind == ModeKind::gcm) {
        throw Refusal(Failure::usage, "the sealed format doesn't take gcm mode",
                      {"it has an integrity check of its own, so name only the cipher, ", cipher.name(),
                       "; or for GCM that other programs read, name the cipher, add ", setting::raw, " ",
                       setting::iv_prefix, " and give a key of ", row->key_size, " bytes"});
    }
    if (std::ranges::count(modes, scheme.mode.kind) == 0 || scheme.mode.feedback_bits != 0) {
        throw refuse(scheme.mode.name() + " mode, only ctr, cbc, icbc, cfb and ofb");
    }
    if (!std::has_single_bit(chunk_size) || chunk_size < kibibyte || chunk_size > mebibyte) {
        throw refuse(concat("chunks of ", chunk_size, " bytes, only powers of two from 1 KiB to 1 MiB"));
    }
    return {scheme, chunk_size, row->name, row->key_size};
}

void check_key(Keyring& keys) {
    if (const std::size_t size = keys.holds_key() ? keys.key("sealing").size() : shortest_key; size < shortest_key) {
        throw Refusal(Failure::usage,
                      {"the key is ", counted(size, "byte"), ", but a sealed file takes ", shortest_key, " or more"},
                      {"make one with ", command::keygen, ", or give ", setting::raw, " to use the cipher's own key"});
    }
}

Header Header::read(Reader& input) {
    const ByteView start = input.peek(version_at + 1);
    if (!magic.starts_with(text_of(start).substr(0, magic.size()))) {
        throw Refusal(Failure::data, "not a lanecrypt sealed file, or its header is damaged or missing",
                      {"bare ciphertext needs ", setting::raw, ", and a name that doesn't end in .lnc"});
    }
    if (start.size() > version_at && start[version_at] > version) {
        throw Error(
            Failure::data,
            concat("it is of a newer format version (", start[version_at], ") than this program reads (", version, ")"),
            "upgrade lanecrypt");
    }
    Header header;
    copy_bytes(input.take_exactly(header_size, "its header"), header.bytes_.data());
    if (!std::ranges::equal(checksum_of(header.bytes_), checksum.in(header.bytes_))) {
        throw Error(Failure::data, "the header is damaged: its checksum is wrong",
                    "restore the file from another copy");
    }
    header.parse_fields();
    return header;
}

void Header::parse_fields() {
    if (bytes_[version_at] != version ||
        std::ranges::any_of(reserved.in(bytes_), [](Byte byte) { return byte != 0; })) {
        refuse_field("an unknown version, or reserved bytes that aren't zero");
    }
    if (bytes_[mode_at] < 1 || bytes_[mode_at] > modes.size()) {
        refuse_field(concat("an unknown mode, ", bytes_[mode_at]));
    }
    const CipherSpec cipher = cipher_in(text_of(cipher_name.in(bytes_)), bytes_[rounds_at]);
    try {
        layout_ = Layout::checked(cipher, {modes.at(bytes_[mode_at] - 1U)},
                                  std::size_t{1} << std::min<Byte>(bytes_[chunk_log_at], 30));
    } catch (const Error& error) {
        refuse_field(concat("settings that aren't allowed: ", error.what()));
    }
    const Argon2Cost cost{load_be<std::uint32_t>(&bytes_[memory_at]), bytes_[passes_at]};
    if (bytes_[kdf_at] == kdf_argon2id && cost.mebibytes > 0 && cost.passes > 0) {
        cost_ = cost;
    } else if (bytes_[kdf_at] != kdf_hkdf || cost != Argon2Cost{0, 0}) {
        refuse_field("an unknown key derivation");
    }
    if (cost.passes > Argon2Cost::most_passes) {
        throw Error(Failure::data,
                    concat("the header asks for ", cost.passes, " Argon2id passes, over the limit of ",
                           Argon2Cost::most_passes),
                    "lanecrypt never writes that, so don't trust the file");
    }
}

Header Header::wrap(const Layout& layout, ByteView file_key, Keyring& keys, Argon2Cost cost) {
    Header header;
    auto& bytes = header.bytes_;
    copy_bytes(bytes_of(magic), bytes.data());
    bytes[version_at] = version;
    bytes[mode_at] = static_cast<Byte>(std::ranges::find(modes, layout.scheme.mode.kind) - modes.begin() + 1);
    bytes[chunk_log_at] = static_cast<Byte>(std::countr_zero(layout.chunk_size));
    bytes[rounds_at] = static_cast<Byte>(layout.scheme.cipher.rounds);
    copy_bytes(bytes_of(layout.cipher_id), &bytes[cipher_name.at]);
    bytes[kdf_at] = keys.holds_key() ? kdf_hkdf : kdf_argon2id;
    if (!keys.holds_key()) {
        bytes[passes_at] = static_cast<Byte>(cost.passes);
        store_be(&bytes[memory_at], cost.mebibytes);
    }
    copy_bytes(keys.salt_for_writing(), &bytes[salt.at]);
    fill_random(nonce.in(bytes));
    // Never write what we couldn't read.
    header.parse_fields();

    const Secret wrapping =
        header.wrapping_keys(keys, keys.holds_key() ? keys.key(subject) : normalised(keys.passphrase(subject)).view());
    xor_bytes(&bytes[wrapped_key.at], file_key.data(), wrapping.data() + 32, wrapped_key.size);
    copy_bytes(hmac_sha256(wrapping.view().first(32), header.bytes().first(mac.at)), &bytes[mac.at]);
    copy_bytes(checksum_of(bytes), &bytes[checksum.at]);
    return header;
}

// The HMAC key, then the pad for the file key.
Secret Header::wrapping_keys(Keyring& keys, ByteView secret) const {
    const Secret root = cost_ ? keys.stretched(secret, salt.in(bytes_), *cost_)
                              : hkdf_sha256(secret, salt.in(bytes_), bytes_of("lanecrypt 1 key"), 32);
    return hkdf_sha256(root.view(), nonce.in(bytes_), bytes_of("lanecrypt 1 header"), 64);
}

std::optional<Secret> Header::unwrap_with(Keyring& keys, ByteView secret) const {
    const Secret wrapping = wrapping_keys(keys, secret);
    if (!equal_in_constant_time(hmac_sha256(wrapping.view().first(32), bytes().first(mac.at)), mac.in(bytes_))) {
        return std::nullopt;
    }
    Secret file_key(wrapped_key.size);
    xor_bytes(file_key.data(), &bytes_[wrapped_key.at], wrapping.data() + 32, wrapped_key.size);
    return file_key;
}

Secret Header::unwrap(const Job& job, std::uint32_t max_kdf_mebibytes) const {
    Keyring& keys = job.keys;
    check_kdf_memory(cost_ ? cost_->mebibytes : 0, max_kdf_mebibytes);
    if (cost_ && keys.holds_key() && !keys.holds(Keyring::Kind::passphrase)) {
        throw Refusal(Failure::key, "wrong key: the file was sealed with a passphrase",
                      {"give ", setting::passphrase_file, ", or no option to be asked"});
    }
    if (!cost_ && !keys.holds_key() && !keys.will_prompt()) {
        throw Refusal(Failure::key, "wrong passphrase: the file was sealed with a key",
                      {"give ", Brief{setting::key_file}, " FILE"});
    }
    std::optional<Secret> file_key;
    const auto fits = [&](ByteView secret) {
        file_key = unwrap_with(keys, secret);
        return file_key.has_value();
    };
    const auto fits_in_a_form = [&](ByteView passphrase) {
        if (passphrase.empty() && keys.count(Keyring::Kind::passphrase) == 1) {
            throw Error(Failure::usage, "the passphrase is empty, which that of a sealed file never is",
                        "check the file or variable that gives it");
        }
        return !passphrase.empty() &&
               std::ranges::any_of(sealing_forms(passphrase), [&](const Secret& form) { return fits(form.view()); });
    };
    if (cost_ ? try_passphrases(job, {subject, {.exact = true}}, fits_in_a_form) : try_keys(job, subject, fits)) {
        return std::move(file_key).value();
    }
    const std::string_view given = cost_ ? text_of(keys.passphrase(subject)) : "";
    throw Error(Failure::key, cost_ ? "wrong passphrase" : "wrong key",
                given.starts_with(' ') || given.ends_with(' ') ? "this one starts or ends with a space, which counts"
                                                               : "the header is intact, so try another");
}

Secret Header::payload_key(ByteView file_key) const {
    Bytes info;
    append(info, bytes_of("lanecrypt 1 payload"));
    append(info, payload_settings.in(bytes_));
    return hkdf_sha256(file_key, {}, info, 32);
}

} // namespace lanecrypt::sealed
