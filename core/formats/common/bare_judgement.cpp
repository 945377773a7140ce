// Shows a message to its Evidence, and acts on the verdict before anything doubtful is written.
#include "formats/common/bare_judgement.hpp"

#include "formats/common/plausibility.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

// What a last part that has failed still gives. `out` holds it.
std::size_t readable_size(const Refusal& failure, const Scheme& scheme, const Segment& last,
                          const std::function<std::size_t(const Segment&)>& decrypt) {
    if (failure.cause == Cause::bad_padding) {
        return last.data.size();
    }
    // The length is wrong, and the cipher hasn't yet run.
    return decrypt({last.offset, last.history, last.data.first(round_down(last.data.size(), scheme.unit()))});
}

class Judge {
public:
    Judge(const Keying& keying, const Job& job, ByteRange range, const Suspects& suspects)
        : keying_(keying), job_(job), suspects_(suspects), evidence_(keying, suspects, job.cap),
          is_range_(range.offset > 0 || range.length), to_end_(!range.length) {}

    // A range is judged by the start of the whole message, which it may not hold.
    void see_start_of_range(Reader& input, ByteRange range) {
        const Scheme& scheme = keying_.scheme;
        const ByteView buffered = input.peek(Evidence::start_size + scheme.held_back());
        const bool is_all = buffered.size() < Evidence::start_size + scheme.held_back();
        const std::size_t end = is_all && scheme.padding != Padding::none ? scheme.held_back() : 0;
        const std::size_t usable = std::min(Evidence::start_size, buffered.size() - std::min(end, buffered.size()));
        const ByteView start =
            buffered.first(scheme.mode.needs_whole_blocks() ? round_down(usable, scheme.unit()) : usable);
        Bytes plain(start.size());
        MessageCipher cipher({scheme.cipher, scheme.mode}, Direction::decrypt, job_.cap);
        cipher.set_key(keying_.key);
        cipher.start(keying_.iv);
        cipher.finish(start, plain.data());
        // A message of a few blocks is left to its first segment.
        is_range_ = !start.empty();
        evidence_.see_start(start, plain, false);
        if (range.offset >= keying_.iv.size()) {
            evidence_.forget_first_block();
        }
    }

    std::size_t apply(Transform& cipher, const Segment& segment, Byte* out) {
        const std::size_t size = segment.last ? apply_to_last(cipher, segment, out) : cipher.apply(segment, out);
        if (segment.offset == 0 && !is_range_) {
            evidence_.see_start(segment.data, {out, size}, segment.last);
        }
        // Padding is better evidence than looks, so a long padded message that looks random waits for its end.
        if (segment.offset == 0 &&
            (segment.last || !always_pads(keying_.scheme.padding) || !evidence_.looks_random() || !to_end_)) {
            judge(segment.last);
        }
        return size;
    }

    void finish() {
        judge(true);
        if (evidence_.has_failed()) {
            const Refusal why = evidence_.explained();
            throw Refusal(Failure::data, why.problem,
                          {"what could be read is kept, unverified",
                           evidence_.looks_random() ? Phrase("; it looks random: ", suspects_.cause, "?") : Phrase()},
                          why.cause);
        }
    }

private:
    std::size_t apply_to_last(Transform& cipher, const Segment& segment, Byte* out) {
        try {
            const std::size_t kept = cipher.apply(segment, out);
            evidence_.see_end({out, segment.data.size()}, kept);
            return kept;
        } catch (const Error& error) {
            if (error.failure() != Failure::data) {
                throw;
            }
            const Refusal failure = Refusal::of(error);
            const std::size_t size = readable_size(failure, keying_.scheme, segment,
                                                   [&](const Segment& part) { return cipher.apply(part, out); });
            evidence_.see_failure(failure, segment, {out, size});
            // A message's only segment is still to be looked at, and judge() throws before it is written.
            return job_.policy.salvaging || segment.offset == 0 ? size : 0;
        }
    }

    void judge(bool ended) {
        if (ended && evidence_.has_failed()) {
            // Files under another passphrase are common in an archive, and not worth salvaging.
            if (!job_.policy.salvaging || (evidence_.blames_key() && !job_.keys.holds_key())) {
                throw evidence_.explained();
            }
            return;
        }
        if (!std::exchange(start_judged_, true)) {
            raise(evidence_.doubt_of_start(ended));
        }
        if (ended && to_end_ && !std::exchange(end_judged_, true)) {
            raise(evidence_.doubt_of_end());
        }
    }

    void raise(const std::optional<Doubt>& doubt) const {
        if (doubt && doubt->may_be_luck) {
            job_.doubt_noise(doubt->what, doubt->fix);
        } else if (doubt) {
            job_.doubt(doubt->what, doubt->fix);
        }
    }

    const Keying& keying_;
    const Job& job_;
    const Suspects& suspects_;
    Evidence evidence_;
    bool is_range_;
    bool to_end_;
    bool start_judged_ = false;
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
        Judge judge(keying, job, range, suspects);
        if (range.offset > 0 || range.length) {
            judge.see_start_of_range(readable, range);
        }
        decrypt_wrapped(keying, readable, output, job, range, [&](std::unique_ptr<Transform> cipher) {
            return std::make_unique<Judged>(std::move(cipher), judge);
        });
        judge.finish();
    });
}

void judge_short(Message& message, const Keying& keying, const Byte* plain, std::size_t size, const Suspects& suspects,
                 Cap cap, Arena& arena) {
    const ByteView ciphertext = std::exchange(message.bytes, {plain, size});
    if (looks_like_text(message.bytes, suspects.charset)) {
        return;
    }
    Evidence evidence(keying, suspects, cap, true);
    evidence.see_start(ciphertext, message.bytes, true);
    evidence.see_end({plain, ciphertext.size()}, size);
    auto doubt = evidence.doubt_of_end();
    doubt = doubt && !doubt->may_be_luck ? doubt : evidence.doubt_of_start(true);
    if (doubt) {
        const Phrase other_text("for text that isn't UTF-8, give ", setting::charset);
        const bool hints = doubt->fix.empty() && suspects.charset.empty();
        message.doubt(arena.keep_reason({Failure::data, doubt->what, hints ? other_text : doubt->fix, Cause::doubt}));
    }
}

void open_short(Message& message, const Keying& keying, MessageCipher& cipher, Byte* out, const Suspects& suspects,
                Cap cap, Arena& arena) {
    const ByteView ciphertext = message.bytes;
    const std::size_t block = keying.scheme.cipher.block_size();
    cipher.start(keying.iv);
    try {
        judge_short(message, keying, out, cipher.finish(ciphertext, out), suspects, cap, arena);
    } catch (const Error& error) {
        if (error.failure() != Failure::data) {
            throw;
        }
        const Refusal failure = Refusal::of(error);
        if (failure.cause == Cause::bad_padding) {
            Evidence evidence(keying, suspects, cap, true);
            evidence.see_start(ciphertext, {out, ciphertext.size()}, true);
            evidence.see_failure(failure, {.data = ciphertext}, {out, ciphertext.size()});
            message.fail(arena.keep_reason(evidence.explained()));
        } else if (ciphertext.size() % block != 0 && !steals(keying.scheme.padding)) {
            message.fail(
                arena.keep_reason({Failure::data,
                                   {"its ", counted(ciphertext.size(), "byte"), " aren't whole blocks of ", block},
                                   "it may be cut short, or have another cipher or mode"}));
        } else {
            message.fail(arena.keep_reason(failure));
        }
    }
}

void judge_plaintext(ByteView plain, const Job& job, const Suspects& suspects) {
    const ByteView start = plain.first(std::min(plain.size(), Evidence::start_size));
    if (!looks_like_text(start, suspects.charset) &&
        bits_saved(start, start.size() == plain.size()) < convincing_bits) {
        job.doubt({"the result looks random: unless the plaintext is, that means ", suspects.cause}, suspects.fix);
    }
}

} // namespace lanecrypt
