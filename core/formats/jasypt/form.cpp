// In CBC each wrong form spoils only the first blocks:
//
//   written         read with none      skipped        used
//   with no IV      text                noise, rest    the text without its first block
//   skipped         2 noise, rest       text           noise, rest
//   used            noise, then text    noise, rest    text
#include "formats/jasypt/form.hpp"

#include "formats/jasypt/jasypt.hpp"

#include <algorithm>

namespace lanecrypt::jasypt {
namespace {

// A block of noise seldom saves more bits than this.
constexpr double by_luck = 6;

ByteView block_of(const Trial& trial, std::size_t index, std::size_t block) {
    const ByteView rest = ByteView(trial.plaintext).subspan(std::min(index * block, trial.plaintext.size()));
    return rest.first(std::min(block, rest.size()));
}

bool is_better(const Trial& other, const Trial& usual) {
    return (other.is_text() && (!other.plaintext.empty() || usual.ending == Ending::wrong)) ||
           other.bits >= usual.bits + convincing_bits ||
           (other.ending == Ending::right && usual.ending == Ending::wrong);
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
    const ByteView second = block_of(usual.trial, 1, block);
    const bool goes_on_as_text = second.size() == block && is_plain_text(second);
    if (Form skipped = tried(derived, cipher, StoredIv::skipped);
        !goes_on_as_text && is_better(skipped.trial, usual.trial)) {
        return skipped;
    }
    const bool is_bouncy = method_->algorithm->is_bouncy_castles();
    if (method_->scheme.mode.kind != ModeKind::cbc || (!is_bouncy && expecting != Expecting::text)) {
        return usual;
    }
    Form used = tried(derived, cipher, StoredIv::used);
    if (!used.trial.is_text() || bits_saved(block_of(usual.trial, 0, block)) >= convincing_bits) {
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
    if (is_better(other.trial, usual.trial)) {
        return other;
    }
    usual.is_ambiguous = usual.iv == StoredIv::skipped && method_->algorithm->is_bouncy_castles() &&
                         other.trial.ending != Ending::wrong && bits_saved(block_of(usual.trial, 0, block)) < by_luck;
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
