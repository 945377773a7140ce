#include "formats/common/evidence.hpp"

#include "formats/common/many_values.hpp"
#include "formats/common/sample.hpp"
#include "modes/padding.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

constexpr std::size_t glance = 128;
// A block of noise seldom saves more bits than this.
constexpr double by_luck = 6;
// Noise passes for text of this many bytes once in a million times, or less.
constexpr std::size_t conclusive = 16;

ByteView head(ByteView bytes, std::size_t size) { return bytes.first(std::min(size, bytes.size())); }
ByteView tail(ByteView bytes, std::size_t size) { return bytes.last(std::min(size, bytes.size())); }

Phrase each_line() { return {"if each line is a value, give ", values::lines}; }

} // namespace

void Evidence::see_start(ByteView ciphertext, ByteView plain, bool whole) {
    const ByteView start = head(plain, glance);
    const bool is_joined = suspects_.was_text && !one_of_many_ && goes_on_after_padding(head(plain, start_size));
    if (!is_joined && is_text(start)) {
        look_ = start.empty() ? Look::unseen : Look::text;
        return;
    }
    for (const std::size_t size : {glance, start_size}) {
        const ByteView seen = head(plain, size);
        const ByteView stored = keying_.scheme.mode.kind == ModeKind::ecb ? ciphertext : ByteView{};
        start_bits_ = Sample(stored, seen.size()).bits_in(seen, whole && seen.size() == plain.size());
        if (start_bits_ >= convincing_bits || seen.size() == plain.size()) {
            break;
        }
    }
    look_ = is_joined ? Look::joined : look_of_binary(ciphertext, start);
}

Evidence::Look Evidence::look_of_binary(ByteView ciphertext, ByteView start) {
    if (const auto look = look_of_iv(start)) {
        return *look;
    }
    if (suspects_.key_proven) {
        return Look::real;
    }
    // CTR, CFB and OFB agree on the first block and no further.
    if (block_ > 1 && !keying_.scheme.mode.needs_whole_blocks() && start.size() > block_ &&
        is_text(start.first(block_))) {
        const ByteView rest = start.subspan(block_);
        const bool is_noise = !is_plain_text(head(rest, block_ / 2)) && bits_saved(rest) < by_luck + 2;
        if (is_noise || rest.size() >= conclusive) {
            other_mode_ = mode_that_fits(head(ciphertext, start.size()));
        }
        if (!other_mode_.empty() || (is_noise && rest.size() >= block_)) {
            return Look::wrong_mode;
        }
    }
    return start_bits_ >= convincing_bits ? Look::real : Look::random;
}

// In CBC and CFB a wrong IV spoils the first block and no other.
std::optional<Evidence::Look> Evidence::look_of_iv(ByteView start) const {
    const ModeKind mode = keying_.scheme.mode.kind;
    if (suspects_.iv == IvSource::derived || (mode != ModeKind::cbc && mode != ModeKind::cfb) ||
        start.size() < block_ || is_text(start.first(block_))) {
        return std::nullopt;
    }
    const bool is_given = suspects_.iv == IvSource::given;
    const ByteView first = start.first(block_);
    const ByteView rest = start.subspan(block_);
    const double first_bits = bits_saved(first);
    // An IV that is nearly right leaves a pattern, but unlike a short header, one that fills the block.
    if (first_bits >= by_luck && (!is_given || is_plain_text(first.last(2)))) {
        return std::nullopt;
    }
    if (!is_text(rest)) {
        const bool stands_out = one_of_many_ && is_given && first_bits < 2 && bits_saved(rest) >= 2 * convincing_bits;
        return stands_out ? std::optional(Look::wrong_iv) : std::nullopt;
    }
    if (bits_saved(rest) >= convincing_bits) {
        return Look::wrong_iv;
    }
    // With no padding, one block by itself says nothing of the key.
    const bool key_seems_right = !rest.empty() || always_pads(keying_.scheme.padding);
    return is_given && key_seems_right ? std::optional(Look::short_wrong_iv) : std::nullopt;
}

// Text, its padding, and then more. A tar file also starts with text and zeros, but its zeros go on.
bool Evidence::goes_on_after_padding(ByteView start) const {
    constexpr std::size_t shortest = 3;
    const Scheme& scheme = keying_.scheme;
    if (!scheme.mode.needs_whole_blocks() || scheme.padding == Padding::none || steals(scheme.padding)) {
        return false;
    }
    std::size_t end = block_;
    while (end < start.size() && is_plain_text(start.subspan(end - block_, block_))) {
        end += block_;
    }
    for (; end < start.size() && start[end] != 0; end += block_) {
        const std::size_t text = end - padding_length(scheme.padding, start.subspan(end - block_, block_));
        if (text < end) {
            return text >= shortest && is_readable_text(start.first(text));
        }
    }
    return false;
}

std::string Evidence::mode_that_fits(ByteView ciphertext) const {
    for (const ModeKind kind : {ModeKind::ctr, ModeKind::cfb, ModeKind::ofb}) {
        const Scheme other{keying_.scheme.cipher, ModeSpec{kind}};
        Bytes plain(ciphertext.size());
        MessageCipher cipher(other, Direction::decrypt, cap_);
        cipher.set_key(keying_.key);
        cipher.start(keying_.iv);
        cipher.finish(ciphertext, plain.data());
        if (is_text(plain) && (one_of_many_ || bits_saved(plain) >= convincing_bits)) {
            return other.mode.name();
        }
    }
    return {};
}

void Evidence::forget_first_block() {
    look_ = look_ == Look::wrong_iv ? Look::real : look_;
    look_ = look_ == Look::short_wrong_iv ? Look::random : look_;
}

void Evidence::see_padding(ByteView padded) {
    constexpr std::size_t looked_at = 32;
    if (padded.empty() || padded.size() % block_ != 0) {
        return;
    }
    const auto padding = padding_that_fits(padded.last(block_), padded.first(padded.size() - block_));
    if (!padding) {
        return;
    }
    const std::size_t length = padding_length(*padding, padded.last(block_));
    const ByteView before = padded.first(padded.size() - length);
    // DES programs of the 1980s end in such a count. Read as padding, one under 4 leaves noise that may pass for text,
    // and one over 4 cuts text off.
    const bool may_count_data = *padding == Padding::iso10126 && block_ == 8 && length < block_ &&
                                (length < 4 || (length > 4 && is_plain_text(padded.last(length).first(1))));
    const ByteView lead_in = tail(before, looked_at);
    const bool after_text = is_text(lead_in);
    const std::size_t exact = *padding == Padding::iso10126 ? 0 : length;
    seen_ = {*padding, length, after_text, may_count_data,
             (8 * static_cast<double>(exact)) + (after_text ? bits_saved(lead_in) : 0)};
}

void Evidence::see_end(ByteView padded, std::size_t kept) {
    const Padding padding = keying_.scheme.padding;
    const ByteView plain = padded.first(kept);
    padding_bits_ = bits_in_padding(padding, padded.size() - kept);
    if (steals(padding) && kept >= (2 * block_) + conclusive) {
        const std::size_t last_two = round_up(kept, block_) - (2 * block_);
        ends_in_noise_ = is_text(tail(plain.first(last_two), glance)) && !is_text(tail(plain, glance)) &&
                         bits_saved(plain.subspan(last_two, block_)) < by_luck;
    } else if (block_ > 1 && !always_pads(padding) && !steals(padding)) {
        see_padding(padded);
        cut_zeros_ = kept < padded.size() && (kept == 0 || !is_text(tail(plain, 2 * conclusive)));
    }
}

void Evidence::see_failure(const Refusal& failure, const Segment& last, ByteView readable) {
    failure_ = failure;
    if (failure.cause == Cause::bad_padding) {
        see_padding(readable);
    } else {
        stolen_ = stealing_that_fits(last);
    }
}

std::optional<Padding> Evidence::stealing_that_fits(const Segment& last) const {
    const ModeSpec mode = keying_.scheme.mode;
    if ((mode.kind != ModeKind::cbc && mode.kind != ModeKind::ecb) || last.data.size() <= block_) {
        return std::nullopt;
    }
    Bytes plain(last.data.size() + block_);
    for (const Padding padding : {Padding::cs3, Padding::cs1}) {
        MessageCipher cipher({keying_.scheme.cipher, mode, padding}, Direction::decrypt, cap_);
        cipher.set_key(keying_.key);
        cipher.start(iv_at(mode, keying_.iv, last.offset, last.history));
        const ByteView end = tail({plain.data(), cipher.finish(last.data, plain.data())}, glance);
        if (is_readable_text(end) && is_readable_text(tail(end, conclusive))) {
            return padding;
        }
    }
    return std::nullopt;
}

std::optional<Doubt> Evidence::doubt_of_start(bool end_seen) const {
    const bool may_be_luck = start_bits_ < convincing_bits;
    const Phrase iv_fix = "the key seems right, but the IV seems wrong or the start damaged";
    switch (look_) {
    case Look::random: {
        // Padding vouches for the key, but not for an IV.
        const bool end_counts = end_seen && (!one_of_many_ || suspects_.iv != IvSource::given);
        if (end_counts && (start_bits_ + padding_bits_ >= convincing_bits || (seen_ && seen_->after_text))) {
            return std::nullopt;
        }
        return Doubt{
            {"the result looks random: unless the plaintext is, that means ", suspects_.cause}, suspects_.fix, true};
    }
    case Look::wrong_iv:
        return Doubt{{"the result starts with ", block_, " bytes of noise, and then is text"}, iv_fix, false};
    case Look::short_wrong_iv:
        return Doubt{{"the result looks random in its first ", block_, " bytes, and is too short to show more"},
                     "unless the plaintext is binary, the IV seems wrong",
                     true};
    case Look::wrong_mode:
        return Doubt{{"the result is text for ", block_, " bytes, and then looks random"},
                     other_mode_.empty()
                         ? Phrase("ctr, cfb and ofb agree only on the first block, so check the mode")
                         : Phrase("check the mode: with ", setting::mode, " ", other_mode_, " the text goes on"),
                     other_mode_.empty()};
    case Look::joined:
        return Doubt{"the result has padding in the middle, as if several messages were joined", each_line(),
                     may_be_luck};
    default:
        return std::nullopt;
    }
}

std::optional<Doubt> Evidence::doubt_of_padding() const {
    const Padding used = keying_.scheme.padding;
    if (!seen_ || seen_->padding == used || (used == Padding::none && suspects_.padding_stated)) {
        return std::nullopt;
    }
    const bool is_marked = used == Padding::zero && seen_->padding == Padding::iso7816 && seen_->length > 2;
    if (!seen_->after_text && seen_->padding != Padding::pkcs5 && !is_marked) {
        return std::nullopt;
    }
    // Binary data may end in the same few bytes, and so may noise.
    const bool is_sure = seen_->bits >= convincing_bits + 4 || (one_of_many_ && seen_->after_text);
    return Doubt{{"the result ends as ", name_of(seen_->padding), " padding does, which is left in it"},
                 padding_fix(),
                 !is_sure};
}

std::optional<Doubt> Evidence::doubt_of_end() const {
    if (ends_in_noise_) {
        return Doubt{"the result is text up to its last two blocks, which look random",
                     "the writer may have ended it in another way, or it is truncated", false};
    }
    if (auto doubt = doubt_of_padding()) {
        return doubt;
    }
    // PHP's mcrypt makes a block of zeros of an empty string.
    if (cut_zeros_ && !looks_random() && look_ != Look::unseen) {
        return Doubt{"zero bytes were cut off the end as padding, but the result is binary data, which may end in them",
                     {"give ", setting::padding, " none to keep them all",
                      one_of_many_ ? Phrase() : Phrase(", or ", setting::length, " with the plaintext's size")},
                     false};
    }
    return std::nullopt;
}

Phrase Evidence::padding_fix() const {
    if (seen_->may_count_data) {
        return {
            "its last byte may count the padding, or the data as in the files of SunOS des and libdes, and the data "
            "can't tell which; those two have a ",
            setting::preset};
    }
    return {"if the writer padded",
            keying_.scheme.mode.needs_whole_blocks() ? " so" : ", as CryptoJS does in every mode",
            ", give ",
            setting::padding,
            " ",
            name_of(seen_->padding)};
}

bool Evidence::blames_key() const { return failure_->cause == Cause::bad_padding && looks_random() && !seen_; }

Refusal Evidence::explained_length() const {
    const Refusal& failure = *failure_;
    if (stolen_) {
        return {
            Failure::data, failure.problem, {"it is text to its end with ", setting::padding, " ", name_of(*stolen_)}};
    }
    if (steals(keying_.scheme.padding) || look_ == Look::unseen) {
        return {Failure::data, failure.problem, "it may be truncated"};
    }
    if (looks_random()) {
        return {Failure::data,
                failure.problem,
                {"it may be truncated, or base64 (", setting::armor, "), or have another cipher or mode"}};
    }
    return {Failure::data,
            {"truncated: ", failure.problem},
            {setting::salvage, " keeps what can be read; if it is whole, its writer ended it with a short block, by "
                               "stealing ciphertext or as DCPcrypt does"}};
}

Refusal Evidence::explained() const {
    const Refusal& failure = *failure_;
    if (look_ == Look::joined) {
        return {Failure::data, failure.problem, each_line(), failure.cause};
    }
    if (suspects_.padding_fixed) {
        return {Failure::data,
                "its ciphertext doesn't end in valid padding, so it is damaged",
                {"get a good copy; ", setting::salvage, " keeps what can be read"},
                failure.cause};
    }
    if (failure.cause != Cause::bad_padding) {
        return explained_length();
    }
    // Binary data that is cut short often ends in zeros, or in 80 00. Noise doesn't.
    if (seen_ && (seen_->after_text || (seen_->length > 2 && looks_random()))) {
        return {Failure::data,
                {"bad padding: the last block ends as ", name_of(seen_->padding), " padding does"},
                padding_fix(),
                failure.cause};
    }
    if (look_ == Look::unseen && !seen_) {
        return failure;
    }
    if (looks_random()) {
        const Phrase& fix = suspects_.fix.empty() && !seen_ ? failure.fix : suspects_.fix;
        return {Failure::data, {"bad padding: ", suspects_.cause, ", or damaged data"}, fix, failure.cause};
    }
    const bool may_be_padding = seen_ && (seen_->padding != Padding::zero || seen_->length < block_);
    return {Failure::data,
            "bad padding, though the key seems right: it is truncated, or its end is damaged",
            {setting::salvage, " keeps what can be read; only if it is whole and the writer ",
             may_be_padding ? concat("used ", name_of(seen_->padding), " padding") : "added no padding", ", give ",
             setting::padding, " ", name_of(may_be_padding ? seen_->padding : Padding::none)},
            failure.cause};
}

} // namespace lanecrypt
