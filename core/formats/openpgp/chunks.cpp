#include "formats/openpgp/chunks.hpp"

#include "base/text.hpp"
#include "formats/openpgp/fields.hpp"
#include "keys/hmac.hpp"
#include "stream/pipeline.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt::openpgp {
namespace {

constexpr std::size_t tag_size = Aead::tag_size;

void append_number(Bytes& bytes, std::uint64_t number) {
    bytes.resize(bytes.size() + sizeof number);
    store_be(&bytes[bytes.size() - sizeof number], number);
}

// The cipher under one message's nonces.
class Chunks {
public:
    Chunks(const ChunkLayout& layout, ByteView key, Cap cap)
        : layout_(layout),
          derived_(layout.is_gnupgs
                       ? Secret(key)
                       : hkdf_sha256(key, layout.salt, layout.header, key.size() + layout.mode->nonce_size - 8)),
          first_nonce_(layout.is_gnupgs ? layout.salt : copy_of(derived_.view().subspan(key.size()))),
          aead_(layout.mode->opener(*layout.cipher, derived_.view().first(key.size()), cap)) {
        first_nonce_.resize(layout.mode->nonce_size);
    }

    // The message ends in the tag of an empty chunk, which also covers the `total` size of the plaintext.
    Aead& start(std::uint64_t index, std::optional<std::uint64_t> total = {}) {
        nonce_ = first_nonce_;
        Byte* const counter = &nonce_[nonce_.size() - sizeof index];
        store_be(counter, load_be<std::uint64_t>(counter) ^ index);
        associated_ = layout_.header;
        if (layout_.is_gnupgs) {
            append_number(associated_, index);
        }
        if (total) {
            append_number(associated_, *total);
        }
        aead_.start(nonce_, associated_);
        return aead_;
    }

    Aead& current() { return aead_; }

private:
    const ChunkLayout& layout_;
    Secret derived_;
    Bytes first_nonce_;
    Bytes nonce_;
    Bytes associated_;
    Aead aead_;
};

struct BadTag : std::exception {};

// A segment is whole chunks, or else a multiple of 16 bytes in a plan that is in order. So no tag is split, but for
// the last two, which the last segment always has whole.
class ChunkTransform final : public Transform {
public:
    ChunkTransform(const ChunkLayout& layout, ByteView key, const Ciphertext& ciphertext, const Job& job, bool& holds)
        : chunks_(layout, key, job.cap), stride_(layout.chunk_size + tag_size), ciphertext_(ciphertext), job_(job),
          holds_(holds) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        const bool is_cut = segment.last && ciphertext_.is_cut();
        const bool ends_message = segment.last && !is_cut && segment.data.size() >= tag_size;
        const ByteView data = segment.data.first(segment.data.size() - (ends_message ? tag_size : 0));
        std::size_t written = 0;
        for (std::size_t at = 0; at < data.size();) {
            const std::uint64_t within = (segment.offset + at) % stride_;
            const ByteView part = data.subspan(at, std::min<std::uint64_t>(stride_ - within, data.size() - at));
            Aead& aead = within == 0 ? chunks_.start((segment.offset + at) / stride_) : chunks_.current();
            at += part.size();
            const bool has_tag = within + part.size() == stride_ || (ends_message && at == data.size());
            const std::size_t size =
                has_tag ? part.size() - std::min(part.size(), tag_size) : round_down(part.size(), 16);
            aead.update(part.first(size), out + written);
            require(!has_tag || aead.finish(part.subspan(size)));
            written += size;
        }
        if (segment.last) {
            require(ends_message && last_tag_holds(segment.offset + data.size(), segment.data.last(tag_size)));
        }
        return written;
    }

private:
    bool last_tag_holds(std::uint64_t stored, ByteView tag) {
        const std::uint64_t count = (stored + stride_ - 1) / stride_;
        return chunks_.start(count, stored - (count * tag_size)).finish(tag);
    }

    void require(bool holds) {
        if (!holds && !job_.policy.salvaging) {
            throw BadTag();
        }
        if (!holds) {
            holds_ = false;
        }
    }

    Chunks chunks_;
    std::uint64_t stride_;
    const Ciphertext& ciphertext_;
    const Job& job_;
    bool& holds_; // only for salvage, which is in order
};

// Each thread holds a segment, so long chunks get few threads.
class FewThreads {
public:
    FewThreads(ThreadBudget& all, unsigned most_helpers) : all_(all) {
        for (; borrowed_ < most_helpers && all.take(); ++borrowed_) {
            budget.give_back();
        }
    }
    FewThreads(const FewThreads&) = delete;
    FewThreads& operator=(const FewThreads&) = delete;
    ~FewThreads() {
        for (; borrowed_ > 0; --borrowed_) {
            all_.give_back();
        }
    }

    ThreadBudget budget{1};

private:
    ThreadBudget& all_;
    unsigned borrowed_ = 0;
};

} // namespace

ChunkLayout ChunkLayout::read(Tag tag, Byte version, Source& body) {
    const auto fill = [&](MutableBytes fields) {
        if (read_fully(body, fields) < fields.size()) {
            refuse_truncated("at the start of its encrypted data");
        }
    };
    Bytes header{first_byte_of(tag), version, 0, 0, 0};
    fill(MutableBytes(header).last(3));
    const NumberedCipher& cipher = cipher_numbered(header[2]);
    const AeadMode& mode = aead_numbered(header[3], cipher);
    const bool is_gnupgs = tag == Tag::aead;
    if (header[4] > 56) {
        refuse_malformed(concat("it names chunks of 2^", header[4] + 6, " bytes"));
    }
    Bytes salt(is_gnupgs ? mode.nonce_size : 32);
    fill(salt);
    return {is_gnupgs, &cipher, &mode, std::uint64_t{64} << header[4], header, salt};
}

bool fits_first_chunk(const ChunkLayout& layout, ByteView key, Reader& ciphertext, Cap cap) {
    constexpr std::size_t both_tags = 2 * tag_size;
    const auto look = static_cast<std::size_t>(layout.fits_memory() ? layout.chunk_size : 4 * mebibyte);
    const ByteView start = peek_up_to(ciphertext, look + both_tags);
    if (start.size() < both_tags || (!layout.fits_memory() && start.size() == look + both_tags)) {
        return start.size() >= both_tags;
    }
    Chunks chunks(layout, key, cap);
    Aead& aead = chunks.start(0);
    const ByteView chunk = start.first(start.size() - both_tags);
    Bytes scratch(std::min(chunk.size(), usual_segment_size));
    for (std::size_t at = 0; at < chunk.size(); at += scratch.size()) {
        aead.update(chunk.subspan(at, std::min(scratch.size(), chunk.size() - at)), scratch.data());
    }
    return aead.finish(start.subspan(chunk.size(), tag_size));
}

bool decipher_chunks(const ChunkLayout& layout, ByteView key, Ciphertext& ciphertext, Sink& packets, const Job& job) {
    bool holds = true;
    Plan plan{.lookahead = (2 * tag_size) + 1, .in_order = job.policy.salvaging || !layout.fits_memory()};
    if (layout.fits_memory()) {
        const auto size = static_cast<std::size_t>(layout.chunk_size);
        plan.segment_size = std::max<std::size_t>(1, usual_segment_size / size) * (size + tag_size);
        // A segment is then one chunk, unless salvage wants the start of another.
        plan.in_place = size >= usual_segment_size && !job.policy.salvaging;
    }
    plan.make_transform = [&] { return std::make_unique<ChunkTransform>(layout, key, ciphertext, job, holds); };
    std::optional<FewThreads> few;
    if (plan.segment_size > mebibyte) {
        few.emplace(job.threads, 3);
    }
    try {
        Pipeline(plan, packets, few ? few->budget : job.threads).take_all(ciphertext.reader());
    } catch (const BadTag&) {
        return false;
    }
    return holds;
}

} // namespace lanecrypt::openpgp
