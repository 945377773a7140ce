#include "formats/openssl/settings.hpp"

#include "engine/registry.hpp"

#include <algorithm>

namespace lanecrypt::openssl {
namespace {

constexpr std::string_view cr_suffix = ",cr";

// In both families a shorter result is the start of a longer one.
Kdf parse_kdf(std::string_view text) {
    if (const std::string name = lower_case(text); !name.starts_with("evp-") && !name.starts_with("pbkdf2-")) {
        throw Error(Failure::usage, concat("the openssl format has no KDF '", printable(text), "'"),
                    "give evp-DIGEST or pbkdf2-DIGEST:COUNT, as in evp-md5 or pbkdf2-sha256:10000");
    }
    return Kdf::parse(text, usual_count);
}

} // namespace

Secret Stated::as_taken(ByteView passphrase) const {
    Secret taken(passphrase.size() + (trailing_cr ? 1 : 0));
    std::ranges::fill(taken.bytes(), '\r');
    copy_bytes(passphrase, taken.data());
    return taken;
}

std::string Stated::name_of(const Kdf& used) const { return concat(used.name(), trailing_cr ? cr_suffix : ""); }

Keying Recipe::keying(ByteView derived, const std::optional<Bytes>& iv) const {
    return {scheme, derived.first(key_size), iv ? ByteView(*iv) : derived.subspan(key_size, scheme.usual_iv_size())};
}

// OpenSSL gives 16 bytes to every cipher that takes a key of any length.
std::size_t usual_key_size(CipherSpec cipher) {
    const Range& sizes = cipher.cipher->key_sizes;
    return sizes.step == 1 && sizes.holds(16) ? 16 : sizes.most;
}

Stated Stated::of(const Settings& settings, std::size_t given_key_size) {
    auto kdf = settings.text(setting::kdf);
    const bool trailing_cr = kdf && lower_case(*kdf).ends_with(cr_suffix);
    if (trailing_cr) {
        kdf->resize(kdf->size() - cr_suffix.size());
    }
    const KeyWrap* const wrap = find_key_wrap(settings.text(setting::cipher).value_or(""));
    const Stated stated{wrap,
                        wrap != nullptr ? SchemeChoice{} : SchemeChoice::of(settings, given_key_size),
                        kdf ? std::optional(parse_kdf(*kdf)) : std::nullopt,
                        settings.number(setting::key_size, 1, 256),
                        fixed_iv(settings),
                        trailing_cr};
    for (const Setting* other : {&setting::mode, &setting::padding, &setting::key_size, &setting::iv, &setting::iv_text,
                                 &setting::offset, &setting::length}) {
        if (wrap != nullptr && settings.has(*other)) {
            throw Refusal(Failure::usage, {*other, " doesn't work with a key wrap"}, "leave it out");
        }
    }
    return stated;
}

Recipe Stated::with_defaults() const {
    const CipherSpec cipher = choice.cipher ? *choice.cipher : parse_cipher("aes-256");
    const bool needs_mode = !choice.mode && !cipher.cipher->is_stream();
    const Recipe recipe{Scheme::checked(cipher, needs_mode ? ModeSpec{ModeKind::cbc} : choice.mode, choice.padding),
                        key_size.value_or(usual_key_size(cipher))};
    if (!cipher.cipher->key_sizes.holds(recipe.key_size)) {
        throw Refusal(
            Failure::usage,
            {cipher.name(), " takes a key of ", cipher.cipher->key_sizes.describe(), " bytes, not ", recipe.key_size},
            {"correct ", setting::key_size, " or ", setting::cipher});
    }
    cipher.check_key_size(recipe.key_size);
    if (iv) {
        recipe.scheme.check_iv_size(iv->size());
    }
    return recipe;
}

} // namespace lanecrypt::openssl
