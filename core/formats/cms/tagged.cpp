#include "formats/cms/tagged.hpp"

#include "formats/common/choices.hpp"
#include "formats/common/replay.hpp"
#include "modes/aead.hpp"
#include "stream/pipeline.hpp"

#include <algorithm>

namespace lanecrypt::cms {
namespace {

class GcmPass final : public Transform {
public:
    GcmPass(const Message& message, const ContentKey& key, Cap cap, bool& holds)
        : message_(message), key_(key), cap_(cap), gcm_(started(Direction::decrypt, {})), holds_(holds) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        const bool ends_in_tag = segment.last && message_.kind != Message::Kind::authenticated;
        const std::size_t size =
            segment.data.size() - (ends_in_tag ? std::min(segment.data.size(), message_.cipher.tag_size) : 0);
        gcm_.update(segment.data.first(size), out);
        if (segment.last) {
            holds_ =
                gcm_.finish(ends_in_tag ? segment.data.subspan(size) : tag_without_attributes(segment.offset + size));
        }
        return size;
    }

private:
    [[nodiscard]] Aead started(Direction direction, ByteView associated) const {
        Aead gcm(AeadKind::gcm, key_.scheme.cipher, direction, cap_);
        gcm.set_key(key_.key.view());
        gcm.shorten_tag(message_.cipher.tag_size);
        gcm.start(key_.iv, associated);
        return gcm;
    }

    // GCM hashes the attributes before the ciphertext, but the file has them after it. Its hash is linear, so they
    // change the tags of all messages of one length alike: by what they do to the tag of so many zeros.
    [[nodiscard]] Bytes tag_without_attributes(std::uint64_t size) const {
        Bytes tag = message_.tag;
        if (message_.attributes.empty() || tag.size() != message_.cipher.tag_size) {
            return tag;
        }
        const Bytes zeros(16 * kibibyte);
        Secret keystream(zeros.size());
        for (const ByteView associated : {ByteView(message_.attributes), ByteView{}}) {
            Aead gcm = started(Direction::encrypt, associated);
            for (std::uint64_t done = 0; done < size; done += zeros.size()) {
                gcm.update({zeros.data(), static_cast<std::size_t>(std::min<std::uint64_t>(zeros.size(), size - done))},
                           keystream.data());
            }
            xor_bytes(tag.data(), tag.data(), gcm.finish().data(), tag.size());
        }
        return tag;
    }

    const Message& message_;
    const ContentKey& key_;
    Cap cap_;
    Aead gcm_;
    bool& holds_;
};

} // namespace

void decrypt_tagged(const Message& message, const ContentKey& key, Reader& ciphertext, Sink& output, const Job& job) {
    const auto tag_holds = [&](Source& source, Sink& sink) {
        bool holds = false;
        Plan plan{.lookahead = Aead::tag_size, .in_order = true, .make_transform = [&] {
                      return std::make_unique<GcmPass>(message, key, job.cap, holds);
                  }};
        Pipeline(std::move(plan), sink, job.threads).take_all(source);
        return holds;
    };
    job.found.cipher = key.scheme.cipher.name();
    bool holds = false;
    if (output.is_provisional() || job.policy.salvaging) {
        holds = tag_holds(ciphertext, output);
    } else {
        Replay replay(ciphertext);
        NullSink nowhere;
        if (tag_holds(replay, nowhere)) {
            replay.rewind();
            holds = tag_holds(replay, output);
        }
    }
    if (!holds) {
        throw Refusal(Failure::data,
                      key.proven ? "its GCM tag doesn't hold, though the key is right: it is damaged or was changed"
                                 : "its GCM tag doesn't hold: a wrong key, or damaged data",
                      job.policy.salvaging ? Phrase("all that was written is unverified")
                                           : Phrase("get a good copy; ", setting::salvage, " keeps what can be read"));
    }
    job.found.checked = job.found.authenticated = true;
}

} // namespace lanecrypt::cms
