#include "formats/common/bare_stream.hpp"

#include "formats/common/weakness.hpp"
#include "modes/message_cipher.hpp"
#include "stream/filters.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

class BareTransform final : public Transform {
public:
    BareTransform(const Keying& keying, Direction direction, Cap cap, std::uint64_t first_offset)
        : mode_(keying.scheme.mode), iv_(keying.iv), seeks_(mode_.can_seek(direction)), first_offset_(first_offset),
          cipher_(keying.scheme, direction, cap) {
        cipher_.set_key(keying.key);
        cipher_.start(iv_);
    }

    std::size_t apply(const Segment& segment, Byte* out) override {
        const std::uint64_t offset = first_offset_ + segment.offset;
        // A plan with no history is in order, and the cipher already stands here.
        if (seeks_ && (segment.offset == 0 || !segment.history.empty())) {
            cipher_.start(iv_at(mode_, iv_, offset, segment.history));
        }
        if (segment.last) {
            return cipher_.finish(segment.data, out, offset);
        }
        cipher_.update(segment.data, out);
        return segment.data.size();
    }

    [[nodiscard]] const Kernel& kernel() const { return cipher_.kernel(); }

private:
    ModeSpec mode_;
    ByteView iv_;
    bool seeks_;
    std::uint64_t first_offset_;
    MessageCipher cipher_;
};

// Watches the plaintext go by, for the warnings that depend on it.
class Watched final : public Transform {
public:
    Watched(std::unique_ptr<Transform> cipher, const Scheme& scheme, const Job& job)
        : cipher_(std::move(cipher)), scheme_(scheme), job_(job) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        const ByteView data = segment.data;
        // A key given directly is the same for every file of the run; one from a salted passphrase isn't.
        warn_of_volume(job_, scheme_,
                       job_.keys.holds_key() ? job_.keys.count_use(data.size()) : segment.offset + data.size());
        if (segment.last && scheme_.padding == Padding::zero && !data.empty() && data.back() == 0) {
            job_.doubt("the input ends in a zero byte, which would be lost with the zero padding",
                       {"use pkcs5, or keep its size and decrypt with ", setting::length});
        }
        return cipher_->apply(segment, out);
    }

private:
    std::unique_ptr<Transform> cipher_;
    Scheme scheme_;
    const Job& job_;
};

void note_kernel(const Keying& keying, Direction direction, const Job& job) {
    job.note_kernel(keying.scheme, BareTransform(keying, direction, job.cap, 0).kernel());
}

} // namespace

Plan bare_plan(const Keying& keying, Direction direction, Cap cap, std::uint64_t first_offset) {
    return {.segment_size = round_down(usual_segment_size, keying.scheme.unit()),
            .lookahead = keying.scheme.held_back(),
            .history_size = keying.iv.size(),
            .growth = largest_block,
            .in_order = !keying.scheme.mode.can_seek(direction),
            .make_transform = [=, scheme = keying.scheme, key = std::make_shared<Secret>(keying.key),
                               iv = std::make_shared<Secret>(keying.iv)] {
                return std::make_unique<BareTransform>(Keying{scheme, key->view(), iv->view()}, direction, cap,
                                                       first_offset);
            }};
}

std::unique_ptr<Stage> encrypt_bare(const Keying& keying, Sink& output, const Job& job) {
    warn_if_weak(job, keying.scheme, keying.key);
    note_kernel(keying, Direction::encrypt, job);
    Plan plan = bare_plan(keying, Direction::encrypt, job.cap);
    plan.make_transform = [make = plan.make_transform, scheme = keying.scheme, &job] {
        return std::make_unique<Watched>(make(), scheme, job);
    };
    return std::make_unique<Pipeline>(std::move(plan), output, job.threads);
}

void decrypt_wrapped(const Keying& keying, Reader& input, Sink& output, const Job& job, ByteRange range,
                     const Wrapper& wrap) {
    range.check(keying.scheme);
    note_kernel(keying, Direction::decrypt, job);
    Keying exact = keying;
    if (range.length && keying.scheme.padding == Padding::zero) {
        exact.scheme.padding = Padding::none;
    }
    // A feedback mode recovers after one IV's length of ciphertext, so start that much early. Stealing
    // ties the last two blocks together, so two more must always be left.
    const std::size_t unit = keying.scheme.unit();
    const std::size_t run_up = round_up(keying.iv.size(), unit);
    const std::uint64_t most = range.offset - std::min<std::uint64_t>(range.offset, run_up);
    const std::uint64_t skipped = most > 0 ? input.skip_strides(most, unit, run_up + keying.scheme.held_back()) : 0;
    Plan plan = bare_plan(exact, Direction::decrypt, job.cap, skipped);
    if (wrap) {
        plan.make_transform = [make = std::move(plan.make_transform), &wrap] { return wrap(make()); };
    }
    decrypt_range(std::move(plan), range, {unit, unit}, skipped / unit, input, output, job);
}

void read_up_to_damage(Reader& input, const Job& job, const std::function<void(Reader&)>& read) {
    // A source that can seek is the file itself, with no encoding to fail.
    if (!job.policy.salvaging || input.size()) {
        read(input);
        return;
    }
    UpToDamage source(input);
    Reader readable(source);
    read(readable);
    if (!source.damage().empty()) {
        throw Error(Failure::data, source.damage(), "what could be read before it is kept, unverified");
    }
}

void decrypt_range(Plan plan, ByteRange range, Stride stride, std::uint64_t first, Reader& input, Sink& output,
                   const Job& job) {
    constexpr std::uint64_t beyond_any_file = unlimited / 8;
    const std::uint64_t skip = range.offset - (first * stride.plain);
    if (range.length && *range.length < beyond_any_file && skip < beyond_any_file) {
        plan.limit =
            std::max<std::uint64_t>(1, (skip + *range.length + stride.plain - 1) / stride.plain) * stride.stored;
    }
    WindowSink window(output, skip, range.length.value_or(unlimited));
    Pipeline(std::move(plan), window, job.threads).take_all(input);
    if (!window.reached()) {
        throw Refusal(Failure::data, "the offset is past the end of the plaintext",
                      {"give a smaller ", setting::offset});
    }
    if (range.length && window.passed() < *range.length) {
        job.notes.warn({"the plaintext ends after ", window.passed(), " of the ", *range.length, " bytes asked for"});
    }
}

} // namespace lanecrypt
