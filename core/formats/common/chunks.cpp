#include "formats/common/chunks.hpp"

#include "formats/common/bare_stream.hpp"
#include "stream/filters.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

std::size_t chunks_per_segment(const Chunking& chunking) {
    return std::max<std::size_t>(1, usual_segment_size / chunking.size);
}

class Sealer final : public Transform {
public:
    explicit Sealer(const Chunking& chunking)
        : size_(chunking.size), most_in_last_(chunking.padding > 0 ? size_ - 1 : size_),
          cipher_(chunking.make_cipher(Direction::encrypt)) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        std::uint64_t index = segment.offset / size_;
        ByteView rest = segment.data;
        std::size_t written = 0;
        for (; rest.size() > (segment.last ? most_in_last_ : 0); rest = rest.subspan(size_)) {
            written += cipher_->seal(index++, false, rest.first(size_), out + written);
        }
        return written + (segment.last ? cipher_->seal(index, true, rest, out + written) : 0);
    }

private:
    std::size_t size_;
    std::size_t most_in_last_;
    std::unique_ptr<ChunkCipher> cipher_;
};

// The input starts with chunk `first`.
class ChunkReader : public Transform {
public:
    ChunkReader(const Chunking& chunking, std::uint64_t first)
        : chunking_(chunking), cipher_(chunking.make_cipher(Direction::decrypt)), first_(first) {}

    std::size_t apply(const Segment& segment, Byte* out) final {
        const std::size_t stride = chunking_.stored_size();
        std::size_t written = 0;
        // Runs once on a payload that is missing altogether, to report that.
        for (std::size_t at = 0; at == 0 || at < segment.data.size(); at += stride) {
            const ByteView chunk = segment.data.subspan(at, std::min(stride, segment.data.size() - at));
            const bool ends_file = segment.last && at + chunk.size() == segment.data.size();
            written += read(first_ + ((segment.offset + at) / stride), ends_file, chunk, out + written);
        }
        return written;
    }

protected:
    std::optional<std::size_t> open(std::uint64_t index, bool last, ByteView chunk, Byte* out) {
        const bool may_be = last || chunk.size() == chunking_.stored_size();
        const auto size = may_be ? cipher_->open(index, last, chunk, out) : std::nullopt;
        if (size && chunk.size() == ChunkCipher::tag_size && index > 0) {
            refuse_malformed_chunk();
        }
        return size;
    }

    const Chunking& chunking_;
    std::unique_ptr<ChunkCipher> cipher_;

private:
    virtual std::size_t read(std::uint64_t index, bool ends_file, ByteView chunk, Byte* out) = 0;

    std::uint64_t first_;
};

class Opener final : public ChunkReader {
public:
    // Chunk 0 is at byte `origin` of the file.
    Opener(const Chunking& chunking, std::uint64_t first, std::uint64_t origin)
        : ChunkReader(chunking, first), origin_(origin) {}

private:
    std::size_t read(std::uint64_t index, bool ends_file, ByteView chunk, Byte* out) override {
        if (const auto size = open(index, ends_file, chunk, out)) {
            return *size;
        }
        // The verdict is in. The rest only looks for another reading under which the tag would hold.
        const std::uint64_t at = origin_ + (index * chunking_.stored_size());
        if (const auto size = cipher_->find_end(index, chunk)) {
            throw Refusal(Failure::data, {"trailing data follows the last chunk, from byte ", at + *size},
                          {"decrypt without it by giving ", setting::salvage});
        }
        const Phrase fix("get a good copy, or decrypt what is left with ", setting::salvage);
        if (ends_file && (chunk.size() < ChunkCipher::tag_size || open(index, false, chunk, out))) {
            throw Refusal(Failure::data, {"truncated: it ends at byte ", at + chunk.size(), ", before its last chunk"},
                          fix);
        }
        throw Refusal(Failure::data,
                      {ends_file ? "truncated or damaged in the final" : "damaged", " chunk ", index,
                       " at byte offset ", at, " (plaintext offset ", index * chunking_.size, ")"},
                      fix);
    }

    std::uint64_t origin_;
};

struct Losses {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges; // of plaintext written as zeros: starts and ends
    std::string remark;                                          // what else is wrong, such as a missing end

    void add(std::uint64_t offset, std::uint64_t size) {
        if (!ranges.empty() && ranges.back().second == offset) {
            ranges.back().second += size;
        } else if (size > 0) {
            ranges.emplace_back(offset, offset + size);
        }
    }

    void report(const Job& job) const {
        constexpr std::size_t most_in_the_error = 8;
        std::uint64_t total = 0;
        std::vector<std::string> first_ones;
        for (const auto& [start, end] : ranges) {
            total += end - start;
            const std::string range = concat(start, " to ", end - 1);
            if (ranges.size() > most_in_the_error) {
                job.notes.warn({"lost bytes ", range});
            }
            if (first_ones.size() <= most_in_the_error) {
                first_ones.push_back(first_ones.size() < most_in_the_error ? range : "...");
            }
        }
        std::vector<std::string> problems;
        if (total > 0) {
            problems.push_back(
                concat(counted(total, "byte"), " lost and written as zeros: bytes ", join(first_ones, ", ")));
        }
        if (!remark.empty()) {
            problems.push_back(remark);
        }
        if (!problems.empty()) {
            throw Error(Failure::data, "damaged: " + join(problems, ", and "), "all other bytes are verified");
        }
    }
};

// Sees every segment, in order.
class Salvager final : public ChunkReader {
public:
    Salvager(const Chunking& chunking, std::uint64_t first, Losses& lost) : ChunkReader(chunking, first), lost_(lost) {}

private:
    std::size_t read(std::uint64_t index, bool ends_file, ByteView chunk, Byte* out) override {
        if (ended_) {
            return 0;
        }
        if (const auto size = open(index, false, chunk, out)) {
            if (ends_file) {
                lost_.remark = concat("it is cut off after byte ", ((index + 1) * chunking_.size) - 1);
            }
            after_loss_ = false;
            return *size;
        }
        if (const auto size = open_as_last(index, ends_file, chunk, out)) {
            ended_ = true;
            return *size;
        }
        after_loss_ = true;
        const std::size_t size = chunk.size() - std::min(chunk.size(), ChunkCipher::tag_size);
        std::fill_n(out, size, 0);
        lost_.add(index * chunking_.size, size);
        if (ends_file) {
            lost_.remark = "its end is damaged or cut off, so more may be missing";
        }
        return size;
    }

    std::optional<std::size_t> open_as_last(std::uint64_t index, bool ends_file, ByteView chunk, Byte* out) {
        auto size = open(index, true, chunk, out);
        const bool is_whole = size && ends_file;
        // The search is slow, so within a stretch of damage it runs only where zeros begin, as after dd's conv=sync.
        const auto zeros_begin = [&] {
            return chunk.back() == 0 && std::ranges::any_of(chunk, [](Byte byte) { return byte != 0; });
        };
        if (!size && (!after_loss_ || ends_file || zeros_begin())) {
            const auto end = cipher_->find_end(index, chunk);
            size = end ? open(index, true, chunk.first(*end), out) : std::nullopt;
        }
        if (size && !is_whole) {
            lost_.remark = "other data follows its end, and was left out";
        }
        return size;
    }

    Losses& lost_;
    bool ended_ = false;
    bool after_loss_ = false;
};

} // namespace

void refuse_malformed_chunk() {
    throw Error(Failure::data, "the last chunk is authentic but empty, or has a wrong size or padding",
                "the program that wrote it is faulty");
}

Plan Chunking::sealing_plan() const {
    const std::size_t chunks = chunks_per_segment(*this);
    return {.segment_size = chunks * size,
            .growth = ((chunks + 1) * ChunkCipher::tag_size) + padding,
            .make_transform = [*this] { return std::make_unique<Sealer>(*this); }};
}

void Chunking::open(ByteRange range, Reader& input, Sink& output, const Job& job) const {
    const std::uint64_t origin = input.position();
    const Stride stride{size, stored_size()};
    // An offset past the end lands on the last chunk, which proves where the end is.
    const std::uint64_t wanted = std::min(range.offset / size, unlimited / stride.stored);
    const std::uint64_t first =
        wanted > 0 ? input.skip_strides(wanted * stride.stored, stride.stored, 1) / stride.stored : 0;
    // A range that reaches the end must verify the last chunk, even if that holds only padding.
    Plan plan{.segment_size = chunks_per_segment(*this) * stride.stored,
              .lookahead = 1 + (padding > 0 ? padding + ChunkCipher::tag_size : 0),
              .in_order = job.policy.salvaging};
    if (!job.policy.salvaging) {
        plan.make_transform = [&] { return std::make_unique<Opener>(*this, first, origin); };
        decrypt_range(plan, range, stride, first, input, output, job);
        return;
    }
    Losses lost;
    plan.make_transform = [&] { return std::make_unique<Salvager>(*this, first, lost); };
    UpToDamage start(input);
    Reader readable(start);
    decrypt_range(plan, range, stride, first, readable, output, job);
    if (!start.damage().empty()) {
        lost.remark = concat("nothing was read beyond this: ", start.damage());
    }
    lost.report(job);
}

Facts Chunking::facts(std::optional<std::uint64_t> stored) const {
    Facts facts{{"chunk_size", std::uint64_t{size}}};
    if (stored) {
        const std::uint64_t chunks = (*stored + stored_size() - 1) / stored_size();
        facts.push_back({"chunks", chunks});
        facts.push_back({padding > 0 ? "padded_size" : "plaintext_size",
                         *stored - std::min(*stored, chunks * ChunkCipher::tag_size)});
    }
    return facts;
}

} // namespace lanecrypt
