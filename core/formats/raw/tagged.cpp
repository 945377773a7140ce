#include "formats/raw/tagged.hpp"

#include "formats/raw/raw.hpp"
#include "modes/aead.hpp"
#include "stream/filters.hpp"
#include "stream/spool.hpp"

#include <algorithm>

namespace lanecrypt::raw {
namespace {

class GcmStage : public Filter {
public:
    GcmStage(const Keying& keying, ByteView associated, Direction direction, Sink& next, Cap cap)
        : Filter(next), gcm(AeadKind::gcm, keying.scheme.cipher, direction, cap) {
        gcm.set_key(keying.key);
        gcm.start(keying.iv, associated);
    }

    void write(ByteView bytes) final {
        for (std::size_t at = 0; at < bytes.size(); at += usual_segment_size) {
            const ByteView part = bytes.subspan(at, std::min(usual_segment_size, bytes.size() - at));
            gcm.update(part, result_.data());
            next_.write({result_.data(), part.size()});
        }
    }

    Aead gcm;

private:
    SegmentBuffer result_{usual_segment_size};
};

class Tagging final : public GcmStage {
public:
    using GcmStage::GcmStage;

    void finish() override { next_.write(gcm.finish()); }
};

// Holds the whole plaintext until the tag has held.
class Untagging final : public Filter {
public:
    Untagging(const Keying& keying, ByteView associated, Sink& next)
        : Filter(next), stage_(keying, associated, Direction::decrypt, plaintext_, {}) {}

    void write(ByteView bytes) override { body_.write(bytes); }
    void finish() override {
        if (!stage_.gcm.finish(body_.held())) {
            throw body_.held().size() < Aead::tag_size ? missing_tag() : wrong_tag();
        }
        next_.write(plaintext_.bytes);
    }

private:
    MemorySink plaintext_;
    GcmStage stage_;
    HoldBackSink body_{stage_, Aead::tag_size};
};

// Keeps what is read.
class Copying final : public Source {
public:
    Copying(Source& source, Sink& copy) : source_(source), copy_(copy) {}

    std::size_t read_some(MutableBytes buffer) override {
        const std::size_t size = source_.read_some(buffer);
        copy_.write(buffer.first(size));
        return size;
    }

private:
    Source& source_;
    Sink& copy_;
};

} // namespace

bool tag_holds(const Keying& keying, ByteView associated, Source& input, Sink& output, Cap cap) {
    GcmStage stage(keying, associated, Direction::decrypt, output, cap);
    HoldBackSink body(stage, Aead::tag_size);
    body.take_all(input);
    if (body.held().size() < Aead::tag_size) {
        throw missing_tag();
    }
    return stage.gcm.finish(body.held());
}

std::unique_ptr<Stage> encrypt_tagged(const Keying& keying, ByteView associated, Sink& output, Cap cap) {
    return std::make_unique<Tagging>(keying, associated, Direction::encrypt, output, cap);
}

void decrypt_tagged(const Keying& keying, ByteView associated, Reader& input, Sink& output, const Job& job) {
    job.found.cipher = keying.scheme.cipher.name();
    bool holds = false;
    if (output.is_provisional() || job.policy.salvaging) {
        holds = tag_holds(keying, associated, input, output, job.cap);
    } else {
        // The second pass reads a copy, since a file could change after the first.
        Spool copy;
        Copying first(input, copy);
        NullSink nowhere;
        holds = tag_holds(keying, associated, first, nowhere, job.cap);
        copy.rewind();
        holds = holds && tag_holds(keying, associated, copy, output, job.cap);
    }
    if (!holds) {
        const Refusal refusal = wrong_tag();
        throw Refusal(Failure::data, refusal.problem,
                      job.policy.salvaging ? "all that was written is unverified" : refusal.fix);
    }
    job.found.checked = job.found.authenticated = true;
}

std::unique_ptr<Stage> decrypt_tagged(const Keying& keying, ByteView associated, Sink& output) {
    return std::make_unique<Untagging>(keying, associated, output);
}

Refusal wrong_tag() {
    return {Failure::data,
            "the GCM tag doesn't hold: a wrong key, IV or associated data, or damaged data",
            {"check those, ", aad, " and ", iv_size, "; the tag must be the last 16 bytes"}};
}

Refusal missing_tag() {
    return {Failure::data, "truncated: it is too short to end in a GCM tag", "get a complete copy"};
}

} // namespace lanecrypt::raw
