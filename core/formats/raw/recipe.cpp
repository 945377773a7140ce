#include "formats/raw/recipe.hpp"

#include "base/hex.hpp"
#include "codec/unicode.hpp"
#include "formats/raw/raw.hpp"

#include <algorithm>

namespace lanecrypt::raw {
namespace {

constexpr std::size_t largest_part = 1024;
constexpr std::string_view line_end_fix = "if that isn't part of the key, save the key with printf %s, not echo";

// A random key ends in this byte once in 256 times, but is hardly ever text before it.
bool is_a_line_of_text(ByteView key) {
    const std::string_view text = text_of(key);
    const ByteView line = key.first(text.find_last_not_of("\r\n") + 1);
    return text.ends_with('\n') && std::ranges::none_of(line, [](Byte byte) { return byte < ' '; }) &&
           recoded(line, "UTF-8", "UTF-8").used == line.size();
}

} // namespace

Recipe::Recipe(const Settings& settings, Keyring& keys)
    : magic(settings.hex(raw::magic).value_or(Bytes{})), aad(settings.hex(raw::aad).value_or(Bytes{})),
      range(ByteRange::of(settings)), encoding(encoding_of(settings)), keys_(keys),
      key_size_(settings.number(setting::key_size, 1, largest_part)) {
    if (const auto name = settings.text(setting::kdf)) {
        kdf_ = Derivation::parse(*name);
    }
    key_ends_line_ = keys.holds_key() && lower_case(settings.text(setting::key_encoding).value_or("")) == "raw" &&
                     is_a_line_of_text(keys.key(subject));
    try {
        scheme = chosen_scheme(settings);
    } catch (const Refusal& refusal) {
        // Those errors that are about the key's size speak of its encoding.
        const bool of_size = !kdf_ && refusal.fix.text().find(setting::key_encoding.words) != std::string::npos;
        if (of_size && key_ends_line_) {
            throw Refusal(Failure::usage, {refusal.problem, ", and it ends in a newline"}, line_end_fix);
        }
        if (of_size) {
            throw Refusal(Failure::usage, refusal.problem,
                          {refusal.fix, "; for their data give ", setting::kdf, " php-openssl or php-mcrypt"});
        }
        throw;
    }
    check_salt(settings);
    check_iv(settings);
    if (settings.has(raw::aad) && !has_tag()) {
        throw Refusal(Failure::usage, {raw::aad, " is for gcm, not for ", scheme.name()}, "leave it out");
    }
    if (kdf_ && kdf_->hashes()) {
        kdf_->check_total_size(key_size_.value_or(kdf_->key_size(scheme.cipher, 0)) + derived_iv_size_);
    }
    range.check(scheme);
    suspects.padding_stated = SchemeChoice::of(settings, 16).padding.has_value();
    suspects.was_text = encoding.value_or(Encoding::binary) != Encoding::binary;
    if (kdf_) {
        suspects.cause = "a wrong passphrase, KDF, cipher or mode";
    }
}

// A program that only fills or cuts its secret may as well have been given a binary one.
ByteView Recipe::secret() const {
    const bool takes_key = !kdf_ || (!kdf_->hashes() && keys_.holds_key());
    return takes_key ? keys_.key(subject) : keys_.passphrase(subject);
}

Scheme Recipe::chosen_scheme(const Settings& settings) const {
    if (!settings.has(setting::cipher)) {
        throw Refusal(Failure::usage, "raw data doesn't name its cipher",
                      {"give ", setting::cipher, " and ", setting::mode, ", as in ", Brief{setting::cipher}, " 3des ",
                       Brief{setting::mode}, " cbc"});
    }
    constexpr Range aes_sizes{.least = 16, .most = 32, .step = 8};
    const auto cipher_for = [&](std::size_t size) { return SchemeChoice::of(settings, size).cipher; };
    std::size_t size = key_size_.value_or(0);
    if (!kdf_ && keys_.holds_key()) {
        size = secret().size();
    } else if (kdf_ && kdf_->family == Derivation::Family::php_mcrypt && size == 0 &&
               cipher_for(aes_sizes.least) != cipher_for(aes_sizes.most)) {
        size = std::clamp(round_up(secret().size(), aes_sizes.step), aes_sizes.least, aes_sizes.most);
    }
    const SchemeChoice choice = SchemeChoice::of(settings, size);
    const Scheme chosen =
        Scheme::checked(kdf_ ? kdf_->cipher_for(*choice.cipher) : *choice.cipher, choice.mode, choice.padding);
    if (!kdf_ && !keys_.holds_key()) {
        throw Refusal(Failure::usage,
                      {"raw data needs a key", keys_.holds(Keyring::Kind::passphrase) ? ", not a passphrase" : ""},
                      {"give ", Brief{setting::key_file}, " FILE or ", Brief{setting::key}, " HEX, or ", setting::kdf,
                       " or ", setting::preset, " to make one of a passphrase"});
    }
    if (!kdf_) {
        chosen.cipher.check_key_size(size);
    } else if (kdf_->hashes() && keys_.holds_key()) {
        throw Refusal(Failure::usage, {setting::kdf, " needs a passphrase, not a key"},
                      {"give ", setting::passphrase_file, "; the derived key itself needs just ", setting::raw});
    } else if (key_size_) {
        try {
            chosen.cipher.check_key_size(size);
        } catch (const Refusal& refusal) {
            throw Refusal(Failure::usage, refusal.problem, {"correct ", setting::key_size, ", which counts bytes"});
        }
    }
    return chosen;
}

void Recipe::check_salt(const Settings& settings) {
    settings.allow_one_of({&setting::salt, &setting::salt_text, &salt_prefix});
    for (const Setting* part : {&setting::salt, &setting::salt_text, &salt_prefix, &setting::key_size}) {
        if (settings.has(*part) && !kdf_) {
            throw Refusal(Failure::usage, {*part, " is for deriving a key"},
                          {"leave it out, or give ", setting::kdf, " and a passphrase"});
        }
        if (settings.has(*part) && part != &setting::key_size && !kdf_->hashes()) {
            throw Refusal(Failure::usage, {*settings.text(setting::kdf), " takes no salt"}, {"leave out ", *part});
        }
    }
    const auto given = fixed_salt(settings);
    salt_ = given.value_or(Bytes{});
    stored_salt_size = settings.number(salt_prefix, 1, largest_part).value_or(0);
    if (kdf_ && kdf_->needs_salt() && !given && stored_salt_size == 0) {
        throw Refusal(Failure::usage, {*settings.text(setting::kdf), " needs a salt"},
                      {"give ", setting::salt, ", ", setting::salt_text, " (which may be empty) or ", salt_prefix});
    }
}

void Recipe::check_iv(const Settings& settings) {
    const std::size_t usual = scheme.usual_iv_size();
    const auto given = fixed_iv(settings);
    for (const Setting* fixed : {&setting::iv, &setting::iv_text}) {
        settings.allow_one_of({fixed, &setting::iv_prefix}, {"with ", setting::iv_prefix, " the IV is in the file"});
    }
    for (const Setting* source : {&setting::iv_prefix, &setting::iv_text}) {
        if (usual == 0 && settings.has(*source) && (!given || !given->empty())) {
            throw Refusal(Failure::usage, scheme.name() + " takes no IV", {"leave out ", *source});
        }
    }
    // PHP uses zeros for an IV that is left out, and its openssl functions fill or cut one.
    const bool from_php = kdf_ && !kdf_->hashes() && kdf_->family != Derivation::Family::xor_fold && !has_tag();
    if (settings.has(setting::iv_prefix)) {
        stored_iv_size = usual;
    } else if (!given && kdf_ && (kdf_->hashes() || from_php)) {
        derived_iv_size_ = usual;
    } else {
        iv_ = given.value_or(Bytes{});
        if (from_php && kdf_->family == Derivation::Family::php_openssl) {
            iv_.resize(usual);
        }
        scheme.check_iv_size(iv_.size());
    }
}

KeyAndIv Recipe::derive(ByteView salt) const {
    const ByteView given = secret();
    if (!kdf_) {
        return {Secret(given), Secret(iv_)};
    }
    const std::size_t size = key_size_.value_or(kdf_->key_size(scheme.cipher, given.size()));
    scheme.cipher.check_key_size(size);
    const Secret both = kdf_->derive(given, salt, size, derived_iv_size_);
    return {Secret(both.view().first(size)), Secret(iv_.empty() ? both.view().subspan(size) : ByteView(iv_))};
}

std::shared_ptr<const KeyAndIv> Recipe::key_and_iv(ByteView stored_salt) const {
    if (stored_salt_size > 0) {
        return std::make_shared<KeyAndIv>(derive(stored_salt));
    }
    const std::scoped_lock lock(mutex_);
    if (!shared_) {
        shared_ = std::make_shared<KeyAndIv>(derive(salt_));
    }
    return shared_;
}

void Recipe::note_doubts(const Job& job) const {
    if (key_ends_line_) {
        job.doubt("the key ends in a newline, which counts as part of it", line_end_fix);
    }
    if (assumes_zero_iv()) {
        job.notes.warn_once({"no IV is given, so it is all zeros, as in PHP; if the program has one, give ",
                             setting::iv_text, ", ", setting::iv, " or ", setting::iv_prefix});
    }
}

Refusal Recipe::lacks_magic() const {
    return {Failure::data,
            {"it doesn't start with the bytes ", encode_hex(magic)},
            {"check ", setting::encoding, ", and the fixed bytes that ", raw::magic, " or the preset gives"}};
}

Refusal Recipe::repeated_nonce() {
    return {Failure::usage,
            "in gcm, two messages under one key and IV give away their contents and let anyone forge more",
            {"give ", setting::iv_prefix, ", so that each has its own"}};
}

} // namespace lanecrypt::raw
