// A stream is "BZh" and a digit, its blocks, and an end. Each of those starts at any bit, with a 48-bit mark and a CRC.
// Blocks are independent, so libbz2 takes each as the first of a stream. A mark can also stand inside a block by
// chance. libbz2 gives no output before it has a block's last bit, which shows such a mark to be false.
#include "codec/bzip2_blocks.hpp"

#include "stream/in_pieces.hpp"
#include "stream/segment_buffer.hpp"

#include <bzlib.h>

#include <bit>
#include <deque>

namespace lanecrypt {
namespace {

constexpr std::uint64_t block_mark = 0x314159265359;
constexpr std::uint64_t end_mark = 0x177245385090;
constexpr std::size_t stream_header_size = 4;
constexpr unsigned mark_size = 6;
constexpr std::size_t mark_and_crc_size = mark_size + 4;
constexpr std::size_t longest_block = 3 * mebibyte; // 900,000 symbols of 20 bits, and the tables
constexpr std::size_t most_false_marks = 16;        // in one block
constexpr std::size_t most_at_once = 8;

// The 64 bits that start at any bit.
std::uint64_t bits_at(const Byte* bytes, std::size_t bit) {
    const std::uint64_t last = bytes[(bit + 63) / 8];
    return (load_be<std::uint64_t>(bytes + (bit / 8)) << (bit % 8)) | (last >> (8 - (bit % 8)));
}

class Block {
public:
    Block() {
        if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) {
            throw std::bad_alloc();
        }
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() { BZ2_bzDecompressEnd(&stream_); }

    // Does all the work, unless the block has long runs.
    void start(ByteView header, const Byte* bytes, std::size_t first_bit, std::size_t end_bit) {
        const std::size_t size = ((end_bit - first_bit + 7) / 8) + mark_size;
        in_.resize(header.size() + size);
        copy_bytes(header, in_.data());
        for (std::size_t done = 0; done < size; done += 8) {
            const std::size_t at = std::min(done, size - 8);
            store_be(&in_[header.size() + at], bits_at(bytes, first_bit + (8 * at)));
        }
        stream_.next_in = reinterpret_cast<char*>(in_.data());
        stream_.avail_in = static_cast<unsigned>(in_.size() - mark_size);
        step();
    }

    [[nodiscard]] bool is_unfinished() const { return status_ == BZ_OK && stream_.avail_out == mebibyte; }

    // False if it is damaged.
    bool write_to(Sink& next) {
        for (; status_ == BZ_OK; step()) {
            next.write({out_.data(), mebibyte - stream_.avail_out});
            if (stream_.avail_out > 0) {
                // Only now does it get the next mark, which must follow at once.
                stream_.avail_in += mark_size;
                step();
                return status_ == BZ_OK;
            }
        }
        return false;
    }

private:
    void step() {
        stream_.next_out = reinterpret_cast<char*>(out_.data());
        stream_.avail_out = mebibyte;
        status_ = BZ2_bzDecompress(&stream_);
        if (status_ == BZ_MEM_ERROR) {
            throw std::bad_alloc();
        }
    }

    bz_stream stream_{};
    int status_ = BZ_OK;
    Bytes in_;
    SegmentBuffer out_{mebibyte};
};

class ByBlocks final : public Decompressor {
public:
    ByBlocks(Sink& next, ThreadBudget& threads) : Decompressor(next), threads_(threads) {}

    void write(ByteView bytes) override {
        for (; !bytes.empty() && header_.size() < stream_header_size; bytes = bytes.subspan(1)) {
            if (bytes[0] < bytes_of("BZh1")[header_.size()] || bytes[0] > bytes_of("BZh9")[header_.size()]) {
                refuse_damaged();
            }
            header_.push_back(bytes[0]);
        }
        if (ended_) {
            trailing_size_ += bytes.size();
            return;
        }
        append(held_, bytes);
        while (!ended_ && find_mark()) {
            if (marks_.back().is_end || marks_.size() > std::min(threads_.spare() + 1, most_at_once)) {
                work_off();
            }
        }
        if (!ended_ && held_.size() - (marks_.empty() ? 0 : marks_.back().bit / 8) > longest_block) {
            refuse_damaged();
        }
    }

private:
    struct Mark {
        std::size_t bit; // within held_
        bool is_end;
        std::uint32_t crc;
    };

    // Only one whose CRC has arrived. The stream must start with one.
    bool find_mark() {
        const std::size_t end = 8 * held_.size();
        std::size_t bit = scanned_;
        for (; bit + (8 * mark_and_crc_size) <= end; ++bit) {
            const std::uint64_t found = (load_be<std::uint64_t>(&held_[bit / 8]) << (bit % 8)) >> 16;
            if (found == block_mark || found == end_mark) {
                const auto crc = static_cast<std::uint32_t>(bits_at(held_.data(), bit + 16));
                marks_.push_back({bit, found == end_mark, crc});
                scanned_ = bit + 1;
                return true;
            }
            if (marks_.empty()) {
                refuse_damaged();
            }
        }
        scanned_ = bit;
        return false;
    }

    // Leaves only the last mark that is known to be true.
    void work_off() {
        std::vector<Block> blocks(marks_.size() - 1);
        in_pieces(threads_, blocks.size(), 1, [&](std::size_t i, std::size_t /*one*/) {
            blocks[i].start(header_, held_.data(), marks_[i].bit, marks_[i + 1].bit);
            return true;
        });
        for (Block& block : blocks) {
            if (block.is_unfinished() && ++false_marks_ <= most_false_marks) {
                scanned_ = marks_[1].bit + 1;
                marks_.resize(1);
                break;
            }
            if (block.is_unfinished() || !block.write_to(next_)) {
                refuse_damaged();
            }
            crc_ = std::rotl(crc_, 1) ^ marks_.front().crc;
            marks_.pop_front();
            false_marks_ = 0;
        }
        Mark& next = marks_.front();
        if (next.is_end) {
            if (next.crc != crc_) {
                refuse_damaged();
            }
            ended_ = true;
            trailing_size_ = held_.size() - ((next.bit + 7) / 8) - mark_and_crc_size;
        }
        const std::size_t done = next.bit / 8;
        held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(done));
        next.bit -= 8 * done;
        scanned_ -= 8 * done;
    }

    ThreadBudget& threads_;
    Bytes header_;
    Bytes held_;
    std::size_t scanned_ = 0; // bits
    std::deque<Mark> marks_;
    std::size_t false_marks_ = 0;
    std::uint32_t crc_ = 0; // of the blocks' CRCs
};

} // namespace

std::unique_ptr<Decompressor> make_bzip2_by_blocks(Sink& next, ThreadBudget& threads) {
    return std::make_unique<ByBlocks>(next, threads);
}

} // namespace lanecrypt
