#include "formats/age/payload.hpp"

#include "formats/age/chunk_cipher.hpp"
#include "formats/common/bare_stream.hpp"
#include "formats/common/salvage.hpp"
#include "keys/hmac.hpp"
#include "stream/filters.hpp"

#include <algorithm>

namespace lanecrypt::age {
namespace {

constexpr std::size_t nonce_size = 16;
constexpr std::size_t chunk_size = 64 * kibibyte;
constexpr std::size_t stored_size = chunk_size + tag_size;
constexpr std::size_t chunks_per_segment = usual_segment_size / chunk_size;

std::shared_ptr<Secret> payload_key(ByteView file_key, ByteView nonce) {
    return std::make_shared<Secret>(hkdf_sha256(file_key, nonce, bytes_of("payload"), 32));
}

// Gives `work` each chunk, its number, and whether the input ends with it. Empty input is one empty chunk.
template <typename Work>
std::size_t each_chunk(const Segment& segment, std::size_t stride, Byte* out, Work work) {
    std::size_t written = 0;
    for (std::size_t at = 0; at == 0 || at < segment.data.size(); at += stride) {
        const ByteView chunk = segment.data.subspan(at, std::min(stride, segment.data.size() - at));
        written += work((segment.offset + at) / stride, segment.last && at + chunk.size() == segment.data.size(), chunk,
                        out + written);
    }
    return written;
}

class Sealer final : public Transform {
public:
    explicit Sealer(ByteView key) : cipher_(key, Direction::encrypt) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        return each_chunk(segment, chunk_size, out, std::bind_front(&ChunkCipher::seal, &cipher_));
    }

private:
    ChunkCipher cipher_;
};

class Opener final : public Transform {
public:
    // Chunk 0 is at byte `origin` of the file, and the input starts with chunk `first`.
    Opener(ByteView key, std::uint64_t origin, std::uint64_t first)
        : cipher_(key, Direction::decrypt), origin_(origin), first_(first) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        return each_chunk(segment, stored_size, out, [&](std::uint64_t number, bool last, ByteView chunk, Byte* plain) {
            const std::uint64_t index = first_ + number;
            if (!cipher_.open(index, last, chunk, plain)) {
                explain_failure(index, last, chunk, plain);
            }
            if (chunk.size() == tag_size && index > 0) {
                throw Error(Failure::data, "the last chunk is authentic but empty, which age forbids",
                            "the program that wrote it is faulty");
            }
            return chunk.size() - tag_size;
        });
    }

private:
    // The verdict is in already. This only looks for the other reading under which the tag would hold.
    [[noreturn]] void explain_failure(std::uint64_t index, bool last, ByteView chunk, Byte* scratch) {
        const std::uint64_t at = origin_ + (index * stored_size);
        if (const auto size = cipher_.find_end(index, chunk)) {
            throw Refusal(Failure::data, {"trailing data follows the last chunk, from byte ", at + *size},
                          {"decrypt without it by giving ", setting::salvage});
        }
        const Phrase fix("get a complete copy, or decrypt what is left with ", setting::salvage);
        if (last && (chunk.size() < tag_size || cipher_.open(index, false, chunk, scratch))) {
            throw Refusal(Failure::data, {"truncated: it ends at byte ", at + chunk.size(), ", before its last chunk"},
                          fix);
        }
        throw Refusal(Failure::data,
                      {last ? "truncated or damaged in the final" : "damaged", " chunk ", index, " at byte offset ", at,
                       " (plaintext offset ", index * chunk_size, ")"},
                      fix);
    }

    ChunkCipher cipher_;
    std::uint64_t origin_;
    std::uint64_t first_;
};

// Sees every segment, in order.
class Salvager final : public Transform {
public:
    Salvager(ByteView key, std::uint64_t first, LostRanges& lost)
        : cipher_(key, Direction::decrypt), first_(first), lost_(lost) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        return each_chunk(segment, stored_size, out, [&](std::uint64_t number, bool last, ByteView chunk, Byte* plain) {
            return ended_ ? 0 : salvage(first_ + number, last, chunk, plain);
        });
    }

private:
    std::size_t salvage(std::uint64_t index, bool ends_file, ByteView chunk, Byte* out) {
        const std::size_t size = chunk.size() - std::min(chunk.size(), tag_size);
        if (size == chunk_size && cipher_.open(index, false, chunk, out)) {
            if (ends_file) {
                lost_.remark(concat("it is cut off after byte ", ((index + 1) * chunk_size) - 1));
            }
            after_loss_ = false;
            return size;
        }
        // The search is slow, so a long stretch of damage gets only one.
        auto end = cipher_.open(index, true, chunk, out) ? std::optional(chunk.size()) : std::nullopt;
        end = end || (after_loss_ && !ends_file) ? end : cipher_.find_end(index, chunk);
        if (end && cipher_.open(index, true, chunk.first(*end), out)) {
            ended_ = true;
            if (!ends_file || *end < chunk.size()) {
                lost_.remark("other data follows its end, and was left out");
            }
            return *end - tag_size;
        }
        after_loss_ = true;
        std::fill_n(out, size, 0);
        lost_.add(index * chunk_size, size);
        if (ends_file) {
            lost_.remark("its end is damaged or cut off, so more may be missing");
        }
        return size;
    }

    ChunkCipher cipher_;
    std::uint64_t first_;
    LostRanges& lost_;
    bool ended_ = false;
    bool after_loss_ = false;
};

void salvage(ByteView key, ByteRange range, std::uint64_t first, Reader& input, Sink& output, const Job& job) {
    LostRanges lost;
    UpToDamage start(input);
    Reader readable(start);
    decrypt_range({.segment_size = chunks_per_segment * stored_size,
                   .in_order = true,
                   .make_transform = [&] { return std::make_unique<Salvager>(key, first, lost); }},
                  range, {chunk_size, stored_size}, first, readable, output, job);
    if (!start.damage().empty()) {
        lost.remark(concat("nothing was read beyond this: ", start.damage()));
    }
    lost.report(job);
}

} // namespace

std::unique_ptr<Stage> start_payload(std::string header, ByteView file_key, Sink& output, const Job& job) {
    const Bytes nonce = random_bytes(nonce_size);
    header += text_of(nonce);
    output.write(bytes_of(header));
    return std::make_unique<Pipeline>(
        Plan{.segment_size = chunks_per_segment * chunk_size,
             .growth = chunks_per_segment * tag_size,
             .make_transform = [key = payload_key(file_key, nonce)] { return std::make_unique<Sealer>(key->view()); }},
        output, job.threads);
}

void open_payload(ByteView file_key, ByteRange range, Reader& input, Sink& output, const Job& job) {
    const auto key = payload_key(file_key, input.take_exactly(nonce_size, "the nonce after its header"));
    const std::uint64_t origin = input.position();
    // An offset past the end lands on the last chunk, which proves where the end is.
    const std::uint64_t wanted = std::min(range.offset / chunk_size, unlimited / stored_size);
    const std::uint64_t first = wanted > 0 ? input.skip_strides(wanted * stored_size, stored_size, 1) / stored_size : 0;
    if (job.policy.salvaging) {
        salvage(key->view(), range, first, input, output, job);
        return;
    }
    decrypt_range({.segment_size = chunks_per_segment * stored_size,
                   .make_transform = [&] { return std::make_unique<Opener>(key->view(), origin, first); }},
                  range, {chunk_size, stored_size}, first, input, output, job);
}

Facts payload_facts(const Reader& input) {
    Facts facts{{"cipher", std::string(cipher_name)}, {"chunk_size", std::uint64_t{chunk_size}}};
    if (const auto left = input.remaining()) {
        const std::uint64_t stored = *left - std::min<std::uint64_t>(*left, nonce_size);
        const std::uint64_t chunks = (stored + stored_size - 1) / stored_size;
        facts.push_back({"chunks", chunks});
        facts.push_back({"plaintext_size", stored - std::min(stored, chunks * tag_size)});
    }
    return facts;
}

} // namespace lanecrypt::age
