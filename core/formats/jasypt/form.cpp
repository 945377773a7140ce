// In CBC each wrong form spoils only the first blocks:
//
//   written         read with none      skipped        used
//   with no IV      text                noise, rest    the text without its first block
//   skipped         2 noise, rest       text           noise, rest
//   used            noise, then text    noise, rest    text
#include "formats/jasypt/form.hpp"

#include "formats/common/evidence.hpp"
#include "formats/jasypt/jasypt.hpp"

#include <algorithm>

namespace lanecrypt::jasypt {
namespace {

// A block of noise seldom saves more bits than the first, and a file's first block seldom fewer than the second.
constexpr double by_luck = 6;
constexpr double of_a_start = 12;

double bits_in_start(const Trial& trial, std::size_t size) {
    return bits_saved(ByteView(trial.plaintext).first(std::min(size, trial.plaintext.size())));
}

// A trial's own test lets long text start inside a character.
bool starts_as_text(const Trial& trial) {
    return trial.is_text() && !trial.plaintext.empty() &&
           is_readable_text(bytes_of(concat("   ", text_of(trial.plaintext))));
}

// In CBC two forms end alike, so only the blocks before that are evidence.
bool is_better(const Form& other, const Form& usual, const Method& method) {
    const Scheme& scheme = method.scheme;
    const Trial& ours = usual.trial;
    const Trial& theirs = other.trial;
    if (starts_as_text(theirs) || (theirs.ending == Ending::right && ours.ending == Ending::wrong)) {
        return true;
    }
    if (looks_like_text(ours.plaintext, method.stated->charset)) {
        return false;
    }
    if (scheme.mode.kind != ModeKind::cbc) {
        return theirs.bits >= ours.bits + convincing_bits;
    }
    const std::size_t block = scheme.cipher.block_size();
    const double usual_bits = bits_in_start(ours, usual.iv == StoredIv::none ? 2 * block : block);
    return has_file_signature(theirs.plaintext) || bits_in_start(theirs, block) >= usual_bits + of_a_start;
}

} // namespace

// A program with a fixed salt may not store it.
Stored::Stored(ByteView bytes, const Method& method)
    : bytes_(bytes), method_(&method), salt_size_(method.algorithm->salt_size()) {
    if (const auto& given = method.stated->salt) {
        salt_size_ = text_of(bytes).starts_with(text_of(*given)) ? given->size() : 0;
    }
}

ByteView Stored::salt() const { return method_->stated->salt ? *method_->stated->salt : bytes_.first(salt_size_); }

std::size_t Stored::header_size(StoredIv iv) const {
    return salt_size_ + (iv == StoredIv::none ? 0 : method_->algorithm->stored_iv_size());
}

Keying Stored::keying(ByteView derived, StoredIv iv) const {
    return method_->keying(derived, iv, bytes_.first(header_size(iv)).subspan(salt_size_));
}

Form Stored::tried(ByteView derived, MessageCipher& cipher, StoredIv iv) const {
    const Sample sample(ciphertext(iv), Sample::usual_size, bytes_.size() <= Sample::largest_size);
    return {iv, sample.judge(keying(derived, iv), cipher)};
}

Form Stored::form(ByteView derived, MessageCipher& cipher, Expecting expecting) const {
    if (method_->algorithm->needs_iv()) {
        return tried(derived, cipher, method_->usual_iv());
    }
    return method_->usual_iv() == StoredIv::none ? form_if_unstated(derived, cipher, expecting)
                                                 : form_with_iv(derived, cipher);
}

Form Stored::form_if_unstated(ByteView derived, MessageCipher& cipher, Expecting expecting) const {
    constexpr std::size_t beyond_luck = 4;
    const std::size_t block = method_->algorithm->stored_iv_size();
    Form usual = tried(derived, cipher, StoredIv::none);
    if (usual.trial.is_text() || bytes_.size() <= header_size(StoredIv::skipped)) {
        return usual;
    }
    // A record may start with a block of binary data. With a stored IV the next block would be noise too.
    const ByteView start = usual.trial.plaintext;
    const bool goes_on_as_text = start.size() >= 2 * block && is_plain_text(start.subspan(block, block));
    if (Form skipped = tried(derived, cipher, StoredIv::skipped);
        !goes_on_as_text && is_better(skipped, usual, *method_)) {
        return skipped;
    }
    const bool is_bouncy = method_->algorithm->is_bouncy_castles();
    if (method_->scheme.mode.kind != ModeKind::cbc || (!is_bouncy && expecting != Expecting::text)) {
        return usual;
    }
    Form used = tried(derived, cipher, StoredIv::used);
    if (!used.trial.is_text()) {
        usual.is_ambiguous =
            is_bouncy && bits_in_start(usual.trial, block) < by_luck && bits_in_start(used.trial, block) >= of_a_start;
        return usual;
    }
    if (bits_in_start(usual.trial, block) >= convincing_bits) {
        return usual;
    }
    if (expecting == Expecting::text ||
        (expecting == Expecting::likely_text && used.trial.plaintext.size() >= beyond_luck)) {
        return used;
    }
    usual.is_ambiguous = true;
    return usual;
}

Form Stored::form_with_iv(ByteView derived, MessageCipher& cipher) const {
    const std::size_t block = method_->algorithm->stored_iv_size();
    Form usual = tried(derived, cipher, method_->usual_iv());
    if (usual.iv == StoredIv::used) {
        // Among such values, one with no IV would pass for text too.
        Form bare = tried(derived, cipher, StoredIv::none);
        if (block >= 16 && bare.trial.is_text()) {
            return bare;
        }
    }
    if (usual.trial.is_text() || method_->scheme.mode.kind != ModeKind::cbc) {
        return usual;
    }
    Form other = tried(derived, cipher, usual.iv == StoredIv::used ? StoredIv::skipped : StoredIv::used);
    if (is_better(other, usual, *method_)) {
        return other;
    }
    usual.is_ambiguous = usual.iv == StoredIv::skipped && method_->algorithm->is_bouncy_castles() &&
                         other.trial.ending != Ending::wrong && bits_in_start(usual.trial, block) < by_luck;
    return usual;
}

Refusal ambiguous_form() {
    return {Failure::data,
            "the result starts with a block of noise, as it does if Bouncy Castle 1.80 or later wrote it with an IV",
            {"if one did, give ", iv_used},
            Cause::doubt};
}

Refusal cut_header() {
    return {Failure::data, "truncated: the data ends inside its salt or IV", "get a complete copy"};
}

} // namespace lanecrypt::jasypt
