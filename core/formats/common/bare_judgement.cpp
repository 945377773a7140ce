// Bare ciphertext has no check, so its plaintext is the only witness. The start shows a wrong key, IV or mode, and the
// end a wrong padding or a cut. Each is judged before it is written.
#include "formats/common/bare_stream.hpp"

#include "formats/common/many_values.hpp"
#include "formats/common/sample.hpp"
#include "modes/padding.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

enum class Look : std::uint8_t { unseen, real, random, wrong_iv, wrong_mode, joined };

// The padding that the end of a plaintext seems to have.
struct SeenPadding {
    Padding padding;
    std::size_t length;
    bool after_text;
};

std::optional<SeenPadding> padding_seen(ByteView plain, std::size_t block) {
    constexpr std::size_t looked_at = 32;
    if (plain.empty() || plain.size() % block != 0) {
        return std::nullopt;
    }
    const auto padding = padding_that_fits(plain.last(block), plain.first(plain.size() - block));
    if (!padding) {
        return std::nullopt;
    }
    const std::size_t length = padding_length(*padding, plain.last(block));
    const ByteView before = plain.first(plain.size() - length);
    return SeenPadding{*padding, length, is_readable_text(before.last(std::min(looked_at, before.size())))};
}

// One message's. The first and last segments may be on different threads, and so write to different members.
class Judge {
public:
    Judge(const Scheme& scheme, const Job& job, ByteRange range, const Suspects& suspects)
        : scheme_(scheme), block_(scheme.cipher.block_size()), job_(job), suspects_(suspects),
          from_start_(range.offset == 0), to_end_(!range.length) {}

    std::size_t apply(Transform& cipher, const Segment& segment, Byte* out) {
        const std::size_t size = segment.last ? apply_to_last(cipher, segment, out) : cipher.apply(segment, out);
        if (segment.offset == 0 && from_start_) {
            see_start(segment, {out, size});
        }
        // Padding is better evidence than looks, so a long padded message waits for its end.
        if (segment.offset == 0 && (segment.last || !always_pads(scheme_.padding))) {
            judge(segment.last);
        }
        return size;
    }

    void finish() {
        judge(true);
        if (failure_) {
            throw Refusal(
                Failure::data, explained().problem,
                look_ == Look::random
                    ? Phrase("what could be read is kept, unverified; it looks random: ", suspects_.cause, "?")
                    : Phrase("what could be read is kept, unverified"),
                failure_->cause);
        }
    }

private:
    std::size_t apply_to_last(Transform& cipher, const Segment& segment, Byte* out) {
        const std::size_t size = segment.data.size();
        try {
            const std::size_t kept = cipher.apply(segment, out);
            padding_bits_ = bits_in_padding(scheme_.padding, size - kept);
            if (block_ > 1 && !always_pads(scheme_.padding) && !steals(scheme_.padding)) {
                seen_ = padding_seen({out, size}, block_);
            }
            return kept;
        } catch (const Error& error) {
            if (error.failure() != Failure::data) {
                throw;
            }
            failure_ = Refusal::of(error);
        }
        if (failure_->cause == Cause::bad_padding) {
            seen_ = padding_seen({out, size}, block_);
            return kept_of(segment, size);
        }
        // The length is wrong, and the cipher hasn't yet run.
        const std::size_t whole = scheme_.mode.needs_whole_blocks() ? round_down(size, block_) : size;
        return kept_of(segment, cipher.apply({segment.offset, segment.history, segment.data.first(whole)}, out));
    }

    // A message's only segment is still to be looked at, and judge() throws before it is written.
    [[nodiscard]] std::size_t kept_of(const Segment& last, std::size_t readable) const {
        return job_.policy.salvaging || last.offset == 0 ? readable : 0;
    }

    void see_start(const Segment& segment, ByteView plain) {
        constexpr std::size_t glance = 128;
        constexpr std::size_t long_look = 4 * kibibyte;
        const ByteView start = plain.first(std::min(glance, plain.size()));
        if (suspects_.was_text && goes_on_after_padding(plain.first(std::min(long_look, plain.size())))) {
            look_ = Look::joined;
            return;
        }
        if (is_readable_text(start)) {
            look_ = start.empty() ? Look::unseen : Look::real;
            return;
        }
        if (scheme_.usual_iv_size() == block_ && is_noise_then_text(start, block_)) {
            look_ = Look::wrong_iv;
            return;
        }
        for (const std::size_t size : {glance, long_look}) {
            const ByteView seen = plain.first(std::min(size, plain.size()));
            const ByteView stored = scheme_.mode.kind == ModeKind::ecb ? segment.data : ByteView{};
            start_bits_ = Sample(stored, seen.size()).bits_in(seen, segment.last && seen.size() == plain.size());
            if (start_bits_ >= convincing_bits || seen.size() == plain.size()) {
                break;
            }
        }
        look_ = start_bits_ >= convincing_bits || suspects_.key_proven ? Look::real : Look::random;
        if (!suspects_.key_proven && is_text_then_noise(start)) {
            look_ = Look::wrong_mode;
        }
    }

    // Text, its padding, and then more. A tar file also starts with text and zeros, but its zeros go on.
    [[nodiscard]] bool goes_on_after_padding(ByteView start) const {
        constexpr std::size_t shortest = 3;
        if (!scheme_.mode.needs_whole_blocks() || scheme_.padding == Padding::none || steals(scheme_.padding)) {
            return false;
        }
        std::size_t end = block_;
        while (end < start.size() && is_plain_text(start.subspan(end - block_, block_))) {
            end += block_;
        }
        for (; end < start.size() && start[end] != 0; end += block_) {
            const std::size_t text = end - padding_length(scheme_.padding, start.subspan(end - block_, block_));
            if (text < end) {
                return text >= shortest && is_readable_text(start.first(text));
            }
        }
        return false;
    }

    // CTR, CFB and OFB agree on the first block and no further.
    [[nodiscard]] bool is_text_then_noise(ByteView start) const {
        constexpr double by_luck = 8;
        return block_ > 1 && !scheme_.mode.needs_whole_blocks() && start.size() >= 2 * block_ &&
               is_plain_text(start.first(block_)) && !is_plain_text(start.subspan(block_, block_ / 2)) &&
               bits_saved(start.subspan(block_)) < by_luck;
    }

    void judge(bool ended) {
        if (ended && failure_) {
            // Files under another passphrase are common in an archive, and not worth salvaging.
            const bool wrong_key = failure_->cause == Cause::bad_padding && look_ == Look::random && !seen_;
            if (!job_.policy.salvaging || (wrong_key && !job_.keys.holds_key())) {
                throw explained();
            }
            return;
        }
        if (!std::exchange(start_judged_, true)) {
            judge_start(ended);
        }
        if (ended && !std::exchange(end_judged_, true) && to_end_ && seen_ && is_left_behind(*seen_)) {
            job_.doubt({"the result ends as ", name_of(seen_->padding), " padding does, which is left in it"},
                       {"if the writer padded",
                        scheme_.padding == Padding::none ? ", as CryptoJS does in every mode" : " so", ", give ",
                        setting::padding, " ", name_of(seen_->padding)});
        }
    }

    void judge_start(bool ended) const {
        const bool explained_by_end = ended && (start_bits_ + padding_bits_ >= convincing_bits || ends_in_text());
        if (look_ == Look::random && !explained_by_end) {
            job_.doubt_noise({"the result looks random: unless the plaintext is, that means ", suspects_.cause},
                             suspects_.fix);
        } else if (look_ == Look::wrong_iv) {
            job_.doubt({"the result starts with ", block_, " bytes of noise, and then is text"},
                       "the key is right, but the IV seems wrong or the start damaged");
        } else if (look_ == Look::wrong_mode) {
            job_.doubt({"the result is text for ", block_, " bytes, and then looks random"},
                       "the key is right, but ctr, cfb and ofb agree only on the first block: check the mode");
        } else if (look_ == Look::joined) {
            job_.doubt("the result has padding in the middle, as if several messages were joined", each_line());
        }
    }

    static Phrase each_line() { return {"if each line is a value, give ", values::lines}; }

    [[nodiscard]] bool ends_in_text() const { return seen_ && seen_->after_text; }

    [[nodiscard]] bool is_left_behind(const SeenPadding& seen) const {
        if (seen.padding == scheme_.padding || (scheme_.padding == Padding::none && suspects_.padding_stated)) {
            return false;
        }
        return seen.after_text || seen.padding == Padding::pkcs5 ||
               (scheme_.padding == Padding::zero && seen.padding == Padding::iso7816 && seen.length > 2);
    }

    [[nodiscard]] Refusal explained() const {
        const Refusal& failure = *failure_;
        const Phrase salvage(setting::salvage, " keeps what can be read");
        if (look_ == Look::joined) {
            return {Failure::data, failure.problem, each_line(), failure.cause};
        }
        if (failure.cause != Cause::bad_padding) {
            return look_ != Look::real
                       ? failure
                       : Refusal(Failure::data, {"truncated: ", failure.problem},
                                 {salvage, "; if the writer stole ciphertext, give ", setting::padding, " cs1 or cs3"});
        }
        // Binary data that is cut short often ends in zeros, or in 80 00. Noise doesn't.
        const bool sure = seen_ && (seen_->after_text || (seen_->length > 2 && look_ == Look::random));
        if (sure || (look_ == Look::unseen && !seen_)) {
            return failure;
        }
        if (look_ == Look::random) {
            const Phrase& fix = suspects_.fix.text().empty() && !seen_ ? failure.fix : suspects_.fix;
            return {Failure::data, {"bad padding: ", suspects_.cause, ", or damaged data"}, fix, failure.cause};
        }
        const bool may_be_padding = seen_ && (seen_->padding != Padding::zero || seen_->length < block_);
        return {Failure::data,
                "bad padding, though the key seems right: it is truncated, or its end is damaged",
                {salvage, "; only if it is whole and the writer ",
                 may_be_padding ? concat("used ", name_of(seen_->padding), " padding") : "added no padding", ", give ",
                 setting::padding, " ", name_of(may_be_padding ? seen_->padding : Padding::none)},
                failure.cause};
    }

    Scheme scheme_;
    std::size_t block_;
    const Job& job_;
    const Suspects& suspects_;
    bool from_start_;
    bool to_end_;
    // From the first segment.
    Look look_ = Look::unseen;
    double start_bits_ = 0;
    bool start_judged_ = false;
    // From the last.
    double padding_bits_ = 0;
    std::optional<SeenPadding> seen_;
    std::optional<Refusal> failure_;
    bool end_judged_ = false;
};

class Judged final : public Transform {
public:
    Judged(std::unique_ptr<Transform> cipher, Judge& judge) : cipher_(std::move(cipher)), judge_(judge) {}

    std::size_t apply(const Segment& segment, Byte* out) override { return judge_.apply(*cipher_, segment, out); }

private:
    std::unique_ptr<Transform> cipher_;
    Judge& judge_;
};

} // namespace

void decrypt_judged(const Keying& keying, Reader& input, Sink& output, const Job& job, ByteRange range,
                    const Suspects& suspects) {
    read_up_to_damage(input, job, [&](Reader& readable) {
        Judge judge(keying.scheme, job, range, suspects);
        decrypt_wrapped(keying, readable, output, job, range, [&](std::unique_ptr<Transform> cipher) {
            return std::make_unique<Judged>(std::move(cipher), judge);
        });
        judge.finish();
    });
}

} // namespace lanecrypt
