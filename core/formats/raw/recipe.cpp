#include "formats/raw/recipe.hpp"

#include "base/hex.hpp"
#include "formats/common/passphrases.hpp"
#include "formats/raw/php.hpp"
#include "formats/raw/raw.hpp"

#include <algorithm>

namespace lanecrypt::raw {
namespace {

using Kind = Keyring::Kind;

constexpr std::size_t largest_part = 1024;
// Of the random bytes that keep one GCM message's nonce from another's.
constexpr std::size_t fewest_drawn = 8;

} // namespace

Recipe::Recipe(const Settings& settings, Keyring& keys, Direction direction)
    : magic(settings.hex(raw::magic).value_or(Bytes{})), aad(settings.hex(raw::aad).value_or(Bytes{})),
      brings_aad(settings.has(values::aad_column)), range(ByteRange::of(settings)), encoding(encoding_of(settings)),
      settings_(settings), keys_(keys), key_size_(settings.number(setting::key_size, 1, largest_part)) {
    if (const auto name = settings.text(setting::kdf)) {
        kdf_ = Kdf::parse(*name);
    }
    if (!settings.has(setting::cipher)) {
        throw Refusal(Failure::usage, "raw data doesn't name its cipher",
                      {"give ", setting::cipher, " and ", setting::mode, ", as in ", Brief{setting::cipher}, " 3des ",
                       Brief{setting::mode}, " cbc"});
    }
    check_secret();
    check_salt();
    check_iv();
    check_derived_iv(direction);
    settings.allow_one_of({&raw::aad, &values::aad_column});
    for (const Setting* part : {&raw::aad, &values::aad_column, &iv_size}) {
        if (settings.has(*part) && !has_tag()) {
            throw Refusal(Failure::usage, {*part, " is for gcm, not for ", scheme.name()}, "leave it out");
        }
    }
    range.check(scheme);
    name_suspects();
}

// A program that only fills or cuts its secret may as well have been given a binary one.
void Recipe::check_secret() {
    const bool has_passphrase = keys_.holds(Kind::passphrase);
    kind_ = !kdf_ || (!kdf_->hashes() && keys_.holds_key()) ? Kind::key : Kind::passphrase;
    if (kind_ == Kind::passphrase && keys_.holds_key() && !has_passphrase) {
        throw Refusal(Failure::usage, {setting::kdf, " needs a passphrase, not a key"},
                      {"give ", setting::passphrase_file, "; the derived key itself needs just ", setting::raw});
    }
    if (!kdf_ && !keys_.holds_key()) {
        const SchemeChoice choice = SchemeChoice::of(settings_, 16);
        std::ignore = Scheme::checked(*choice.cipher, choice.mode, choice.padding);
        throw Refusal(Failure::usage, {"raw data needs a key", has_passphrase ? ", not a passphrase" : ""},
                      {"give ", Brief{setting::key_file}, " FILE or ", Brief{setting::key}, " HEX, or ", setting::kdf,
                       " or ", setting::preset, " to make one of a passphrase"});
    }
    // Of several keys, some may be for other ciphers.
    std::size_t size = 0;
    for (std::size_t index = 0; !kdf_ && index < keys_.count(Kind::key); ++index) {
        const std::size_t own = keys_.at(Kind::key, index).bytes.size();
        size = index == 0 || takes_size(own) ? own : size;
    }
    try {
        scheme = shape_for(size).scheme;
    } catch (const Refusal& refusal) {
        if (refusal.cause != Cause::key_size) {
            throw;
        }
        throw Refusal(Failure::usage, refusal.problem,
                      kdf_ ? Phrase("correct ", setting::key_size, ", which counts bytes")
                           : Phrase(refusal.fix, "; for their data give ", setting::kdf, " php-openssl or php-mcrypt"),
                      refusal.cause);
    }
}

bool Recipe::takes_size(std::size_t secret_size) const {
    try {
        std::ignore = shape_for(secret_size);
        return true;
    } catch (const Error&) {
        return false;
    }
}

Recipe::Shape Recipe::shape_for(std::size_t secret_size) const {
    std::size_t size = kdf_ ? key_size_.value_or(0) : secret_size;
    if (size == 0 && kdf_ && kdf_->family == Kdf::Family::php_mcrypt) {
        size = std::clamp<std::size_t>(round_up(secret_size, 8), 16, 32); // for a bare aes
    }
    const SchemeChoice choice = SchemeChoice::of(settings_, size);
    const Sized sized = kdf_ ? sized_for(*kdf_, *choice.cipher, secret_size) : Sized{*choice.cipher, secret_size};
    const Shape shape{Scheme::checked(sized.cipher, choice.mode, choice.padding),
                      kdf_ ? key_size_.value_or(sized.key_size) : secret_size};
    shape.scheme.cipher.check_key_size(shape.key_size);
    return shape;
}

void Recipe::check_salt() {
    settings_.allow_one_of({&setting::salt, &setting::salt_text, &salt_prefix});
    for (const Setting* part : {&setting::salt, &setting::salt_text, &salt_prefix, &setting::key_size}) {
        if (settings_.has(*part) && !kdf_) {
            throw Refusal(Failure::usage, {*part, " is for deriving a key"},
                          {"leave it out, or give ", setting::kdf, " and a passphrase"});
        }
        if (settings_.has(*part) && part != &setting::key_size && !kdf_->takes_salt()) {
            throw Refusal(Failure::usage, {kdf_->stem(), " takes no salt"}, {"leave out ", *part});
        }
    }
    const auto given = fixed_salt(settings_);
    salt_ = given.value_or(Bytes{});
    stored_salt_size = settings_.number(salt_prefix, 1, largest_part).value_or(0);
    if (kdf_ && kdf_->needs_salt() && !given && stored_salt_size == 0) {
        throw Refusal(Failure::usage, {kdf_->name(), " needs a salt"},
                      {"give ", setting::salt, ", ", setting::salt_text, " (which may be empty) or ", salt_prefix});
    }
}

void Recipe::check_iv() {
    for (const Setting* fixed : {&setting::iv, &setting::iv_text}) {
        settings_.allow_one_of({fixed, &setting::iv_prefix}, {"with ", setting::iv_prefix, " the IV is in the file"});
    }
    settings_.allow_one_of({&setting::iv, &setting::iv_text, &setting::iv_prefix, &values::iv_column});
    const std::size_t usual = settings_.number(iv_size, 1, largest_part).value_or(scheme.usual_iv_size());
    key_is_iv_ = lower_case(settings_.text(setting::iv).value_or("")) == "key";
    const auto given = key_is_iv_ ? Bytes(std::max<std::size_t>(usual, 1)) : fixed_iv(settings_);
    for (const Setting* source : {&setting::iv_prefix, &setting::iv_text, &values::iv_column}) {
        if (usual == 0 && settings_.has(*source) && (!given || !given->empty())) {
            throw Refusal(Failure::usage, scheme.name() + " takes no IV", {"leave out ", *source});
        }
    }
    // PHP uses zeros for an IV that is left out, and its openssl functions fill or cut one.
    const bool from_php = kdf_ && !kdf_->hashes() && kdf_->family != Kdf::Family::xor_fold && !has_tag();
    if (settings_.has(setting::iv_prefix)) {
        stored_iv_size = usual;
    } else if (settings_.has(values::iv_column)) {
        brought_iv_size = usual;
    } else if (!given && kdf_ && (kdf_->gives_iv() || from_php)) {
        derived_iv_size_ = usual;
    } else {
        iv_ = given.value_or(Bytes{});
        if (from_php && kdf_->family == Kdf::Family::php_openssl) {
            iv_.resize(usual);
        }
        if (!has_tag() || iv_.empty()) {
            scheme.check_iv_size(iv_.size());
        }
    }
}

void Recipe::check_derived_iv(Direction direction) const {
    if (kdf_ && kdf_->hashes()) {
        kdf_->check_total_size(shape_for(0).key_size + derived_iv_size_);
    }
    const bool is_unsalted = derived_iv_size_ > 0 && salt_.empty() && stored_salt_size == 0;
    if (direction == Direction::encrypt && has_tag() && (is_unsalted || key_is_iv_)) {
        throw Refusal(
            Failure::usage,
            "the nonce would come from the secret alone and so be the same in the next run, which in gcm gives "
            "away both messages and lets anyone forge more",
            {"give ", setting::iv_prefix, key_is_iv_ ? Phrase() : Phrase(" or ", salt_prefix)});
    }
    const std::size_t drawn = stored_salt_size + stored_iv_size + brought_iv_size;
    if (direction == Direction::encrypt && has_tag() && drawn > 0 && drawn < fewest_drawn) {
        throw Refusal(Failure::usage, {"a nonce from only ", counted(drawn, "random byte"), " would soon repeat"},
                      {"give ", stored_salt_size > 0 ? salt_prefix : iv_size, " 12"});
    }
}

void Recipe::name_suspects() {
    const bool iv_is_given = scheme.usual_iv_size() > 0 && stored_iv_size == 0;
    suspects.cause = {"a wrong ", kdf_ ? "passphrase, KDF" : "key", iv_is_given && derived_iv_size_ == 0 ? ", IV" : "",
                      ", cipher or mode"};
    suspects.padding_stated = SchemeChoice::of(settings_, 16).padding.has_value();
    suspects.was_text = encoding.value_or(Encoding::binary) != Encoding::binary;
    // Many programs derive only their key, so a derived IV is as much a guess as a given one.
    suspects.iv = iv_is_given ? IvSource::given : IvSource::stored;
    suspects.charset = settings_.text(setting::charset).value_or("");
}

bool Recipe::is_typed() const {
    return kind_ == Kind::passphrase && keys_.holds(kind_) && keys_.origin(kind_, 0).empty();
}

ByteView Recipe::secret() const { return kind_ == Kind::key ? keys_.key(subject) : keys_.passphrase(subject); }

Secret Recipe::choose(const Job& job, const std::function<bool(ByteView, double)>& fits) const {
    Secret chosen;
    const auto opens = [&](ByteView candidate) {
        chosen = Secret(candidate);
        return !has_choice() || (takes_size(candidate.size()) && fits(candidate, bits_to_choose(keys_, kind_)));
    };
    const Lock lock{.user = subject, .habits = {.exact = true}, .may_ask_again = !job.policy.accepting};
    if (kind_ == Kind::key ? try_keys(job, subject, opens) : try_passphrases(job, lock, opens)) {
        return chosen;
    }
    if (has_several()) {
        throw Refusal(Failure::key,
                      {"none of the ", keys_.count(kind_), kind_ == Kind::key ? " keys" : " passphrases",
                       has_tag() ? " opens it" : " gives a result that looks right"},
                      has_tag() ? "check the other settings"
                                : "check the other settings, or if the plaintext is random, give its secret alone");
    }
    return Secret(secret());
}

std::vector<Keyed> Recipe::keyed_many(std::span<const KdfInput> inputs, Cap cap) const {
    const Shape shape = shape_for(inputs.front().passphrase.size());
    if (key_is_iv_ && shape.key_size < iv_.size()) {
        throw Refusal(Failure::usage, {"the key is too short to be the IV of ", shape.scheme.name()},
                      {"give ", setting::iv, " in hex"});
    }
    const Secret all =
        kdf_ ? kdf_->derive_many(inputs, shape.key_size, derived_iv_size_, cap) : Secret(inputs.front().passphrase);
    std::vector<Keyed> keyed;
    keyed.reserve(inputs.size());
    for (std::size_t at = 0; at < all.size(); at += shape.key_size + derived_iv_size_) {
        const ByteView both = all.view().subspan(at, shape.key_size + derived_iv_size_);
        const ByteView fixed = key_is_iv_ ? both.first(iv_.size()) : ByteView(iv_);
        keyed.push_back({shape.scheme, Secret(both.first(shape.key_size)),
                         Secret(fixed.empty() ? both.subspan(shape.key_size) : fixed)});
    }
    return keyed;
}

std::shared_ptr<const Keyed> Recipe::keyed(ByteView secret, ByteView stored_salt, Cap cap) const {
    const KdfInput input{secret, stored_salt_size > 0 ? stored_salt : ByteView(salt_)};
    const auto derive = [&] { return std::make_shared<const Keyed>(std::move(keyed_many({&input, 1}, cap).front())); };
    if (stored_salt_size > 0) {
        return derive();
    }
    const std::scoped_lock lock(mutex_);
    if (!last_ || !equal_in_constant_time(last_secret_.view(), secret)) {
        last_ = derive();
        last_secret_ = Secret(secret);
    }
    return last_;
}

void Recipe::note_use(const Job& job) const {
    job.found.kdf = kdf_ ? kdf_->name() : "";
    if (kdf_ && !kdf_->hashes() && derived_iv_size_ > 0) {
        job.notes.warn_once({"no IV is given, so it is all zeros, as in PHP; if the program has one, give ",
                             setting::iv_text, ", ", setting::iv, " or ", setting::iv_prefix});
    }
}

Refusal Recipe::lacks_magic() const {
    return {Failure::data,
            {"it doesn't start with the bytes ", encode_hex(magic)},
            {"check ", setting::encoding, ", and the fixed bytes that ", raw::magic, " or the preset gives"}};
}

} // namespace lanecrypt::raw
