// Each stream reads a chunk into a buffer of its own, and all advance by a step at a time. The ciphertext goes into the
// same buffer, one step behind the plaintext, which halves the system calls that a given memory costs.
#include "modes/lane_streams.hpp"

#include "modes/lanes.hpp"
#include "stream/plan.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace lanecrypt {
namespace {

constexpr std::size_t memory_for_chunks = 8 * mebibyte;
constexpr std::size_t largest_chunk = 32 * kibibyte;
constexpr std::size_t blocks_in_a_step = 128;
// Room for a block of padding. It also keeps the buffers from all starting in the same set of the cache.
constexpr std::size_t gap = 64;

struct StreamLane {
    Byte* buffer;
    std::unique_ptr<LaneStream> stream{};
    std::array<Byte, largest_block> state{};
    std::uint64_t preceding = 0; // in earlier chunks
    std::size_t size = 0;        // of this chunk
    std::size_t done = 0;
};

class StreamLanes {
public:
    StreamLanes(const Scheme& scheme, ByteView key, Cap cap, std::size_t most_open)
        : scheme_(scheme), key_(key), cap_(cap), cipher_(scheme, Direction::encrypt, cap),
          count_(std::clamp<std::size_t>(most_open, 1, cipher_.lanes())),
          step_(blocks_in_a_step * scheme.cipher.block_size()),
          chunk_(round_down(std::min(memory_for_chunks / count_, largest_chunk), 4 * step_)),
          memory_(count_ * (step_ + gap + chunk_)) {
        cipher_.set_key(key);
        for (std::size_t i = 0; i < count_; ++i) {
            lanes_.push_back({memory_.data() + (i * (step_ + gap + chunk_))});
        }
    }

    void run(const std::function<std::unique_ptr<LaneStream>()>& next) {
        for (bool more = true; !lanes_.empty(); advance()) {
            for (StreamLane& lane : lanes_) {
                while (more && !lane.stream) {
                    lane.stream = next();
                    more = lane.stream != nullptr;
                    attempt(lane, [&] { start(lane); });
                }
            }
            std::erase_if(lanes_, [](const StreamLane& lane) { return !lane.stream; });
        }
    }

    void fail_all() noexcept {
        for (StreamLane& lane : lanes_) {
            if (lane.stream) {
                std::exchange(lane.stream, nullptr)->failed(std::current_exception());
            }
        }
    }

private:
    static void attempt(StreamLane& lane, auto work) {
        try {
            if (lane.stream) {
                work();
            }
        } catch (...) {
            std::exchange(lane.stream, nullptr)->failed(std::current_exception());
        }
    }

    [[nodiscard]] Byte* plaintext(const StreamLane& lane) const { return lane.buffer + step_ + gap; }

    void start(StreamLane& lane) const {
        const ByteView iv = lane.stream->iv();
        scheme_.check_iv_size(iv.size());
        copy_bytes(iv, lane.state.data());
        lane.preceding = 0;
        read(lane);
    }

    void read(StreamLane& lane) const {
        lane.size = read_fully(lane.stream->input(), {plaintext(lane), chunk_});
        lane.done = 0;
    }

    void advance() {
        pieces_.clear();
        for (StreamLane& lane : lanes_) {
            const std::size_t left = lane.size - lane.done;
            pieces_.push_back({.in = {plaintext(lane) + lane.done, std::min(left, step_)},
                               .out = lane.buffer + lane.done,
                               .state = lane.state.data(),
                               .last = lane.size < chunk_ && left <= step_});
        }
        cipher_.run(pieces_);
        for (std::size_t i = 0; i < lanes_.size(); ++i) {
            attempt(lanes_[i], [&] { take_result(lanes_[i], pieces_[i]); });
        }
    }

    void take_result(StreamLane& lane, const Piece& piece) const {
        if (piece.failed) {
            explain_failure(lane, piece);
        }
        lane.done += piece.size;
        if (!piece.last && lane.done < chunk_) {
            return;
        }
        lane.stream->output().write({lane.buffer, lane.done});
        if (piece.last) {
            std::exchange(lane.stream, nullptr)->done();
        } else {
            lane.preceding += chunk_;
            read(lane);
        }
    }

    [[noreturn]] void explain_failure(const StreamLane& lane, const Piece& piece) const {
        MessageCipher alone(scheme_, Direction::encrypt, cap_);
        alone.set_key(key_);
        alone.start({piece.state, scheme_.usual_iv_size()});
        alone.finish(piece.in, piece.out, lane.preceding + lane.done);
        throw std::logic_error("a message failed in a lane, but not alone");
    }

    Scheme scheme_;
    ByteView key_;
    Cap cap_;
    LaneCipher cipher_;
    std::size_t count_;
    std::size_t step_;
    std::size_t chunk_;
    SegmentBuffer memory_;
    std::vector<StreamLane> lanes_;
    std::vector<Piece> pieces_;
};

} // namespace

std::size_t encryption_lanes(const Scheme& scheme, Cap cap) {
    const ModeKind kind = scheme.mode.kind;
    const bool chained = kind == ModeKind::cbc || kind == ModeKind::cfb || kind == ModeKind::ofb;
    return chained ? LaneCipher(scheme, Direction::encrypt, cap).lanes() : 1;
}

void encrypt_in_lanes(const Scheme& scheme, ByteView key, Cap cap, std::size_t most_open,
                      const std::function<std::unique_ptr<LaneStream>()>& next) {
    if (encryption_lanes(scheme, cap) == 1) {
        throw std::logic_error("this scheme has no lanes");
    }
    StreamLanes lanes(scheme, key, cap, most_open);
    try {
        lanes.run(next);
    } catch (...) {
        lanes.fail_all();
        throw;
    }
}

} // namespace lanecrypt
