// Decides which pieces share a tile, and moves their blocks in and out.
//
// A short piece waits until enough of its length can fill a tile, so that no lane idles and no
// branch depends on a length. Long pieces start longest first, and a lane is refilled when its piece ends. The last
// few leave the tile and finish on their own.
#include "modes/lanes.hpp"

#include "modes/counter.hpp"
#include "modes/padding.hpp"
#include "modes/tile.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace lanecrypt {
namespace {

constexpr std::size_t longest_short_piece = 128;

// A long piece on its way.
struct Lane {
    Piece* piece;
    std::size_t done;  // in blocks, like the others
    std::size_t whole; // in the input
    std::size_t total; // one more than that, if a partial or padded block follows
};

// Gives `work` the usual block sizes as constants, so that a block is copied by one move.
void with_block_size(std::size_t size, auto work) {
    if (size == 8) {
        work(std::integral_constant<std::size_t, 8>{});
    } else if (size == 16) {
        work(std::integral_constant<std::size_t, 16>{});
    } else {
        work(size);
    }
}

void copy_blocks(auto block, std::size_t count, const Byte* from, std::size_t from_step, Byte* to,
                 std::size_t to_step) {
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(to + (i * to_step), from + (i * from_step), block);
    }
}

bool fits_a_tile(const Scheme& scheme) {
    return scheme.mode.kind != ModeKind::stream && scheme.mode.kind != ModeKind::icbc &&
           scheme.mode.feedback_bits == 0 && !steals(scheme.padding);
}

} // namespace

class LaneCipher::Scheduler {
public:
    Scheduler(const Scheme& scheme, Direction direction, Cap cap)
        : scheme_(scheme), direction_(direction), single_(scheme, direction, cap), block_(scheme.cipher.block_size()),
          sequential_(!scheme.mode.can_seek(direction)),
          pads_(direction == Direction::encrypt && scheme.padding != Padding::none),
          grows_(pads_ && always_pads(scheme.padding)),
          unpads_(direction == Direction::decrypt && scheme.padding != Padding::none) {
        if (!fits_a_tile(scheme)) {
            return;
        }
        tile_.emplace(single_.keyed_cipher(), scheme.mode.kind, direction, cap);
        short_.resize(longest_short_piece / block_);
        lanes_.resize(width());
        sources_.resize(width());
        targets_.resize(width());
        ahead_.resize(2 * width());
        for (std::size_t rest = 0; pads_ && rest < block_; ++rest) {
            pad(scheme.padding, block_, fills_.at(rest).data(), rest);
        }
    }

    void set_key(ByteView key) { single_.set_key(key); }

    void run(std::span<Piece> pieces) {
        if (tile_) {
            with_block_size(block_, [&](auto block) { sort_and_run(block, pieces); });
            return;
        }
        for (Piece& piece : pieces) {
            run_alone(piece, 0, piece.state);
        }
    }

    [[nodiscard]] std::size_t width() const { return tile_ ? tile_->width() : 1; }

    [[nodiscard]] const Kernel& kernel(std::size_t pieces) const {
        const std::size_t active = std::min(pieces, width());
        return !tile_ || better_alone(active, SIZE_MAX) ? single_.kernel() : tile_->kernel(active);
    }

private:
    // Whether the long pieces still in the tile, with none waiting, should leave it.
    [[nodiscard]] bool better_alone(std::size_t active, std::size_t longest) const {
        if (!sequential_) {
            return active < longest;
        }
        // libcrypto interleaves the blocks of a call by itself.
        const Kernel& kernel = tile_->kernel(active);
        const bool side_by_side = kernel.batch_blocks() > 1 || (kernel.timing == Timing::library && active >= 4);
        return !side_by_side && single_.kernel().chain != nullptr;
    }

    // From `done` bytes into the piece, where the IV has become `state`.
    void run_alone(Piece& piece, std::size_t done, const Byte* state) {
        if (!piece.last && scheme_.mode.kind == ModeKind::stream) {
            throw std::logic_error("a stream cipher's message can't be cut into pieces");
        }
        single_.start({state, scheme_.usual_iv_size()});
        piece.failed = false;
        if (!piece.last) {
            single_.update(piece.in.subspan(done), piece.out + done);
            copy_bytes(single_.state(), piece.state);
            piece.size = piece.in.size();
            return;
        }
        try {
            piece.size = done + single_.finish(piece.in.subspan(done), piece.out + done);
        } catch (const Error& error) {
            if (error.failure() != Failure::data) {
                throw;
            }
            piece.size = 0;
            piece.failed = true;
        }
    }

    // The blocks that a piece takes in the tile, the partial or padded one included.
    [[nodiscard]] std::size_t blocks_of(auto block, const Piece& piece) const {
        return (piece.in.size() + block - (grows_ && piece.last ? 0 : 1)) / block;
    }

    void sort_and_run(auto block, std::span<Piece> pieces) {
        const bool takes_any_size = pads_ || !(unpads_ || scheme_.mode.needs_whole_blocks());
        const std::size_t few = short_.size();
        const std::size_t full = width();
        // With no chain to wait for, a piece of a few batches fills the lanes by itself.
        const std::size_t self_sufficient =
            sequential_ ? SIZE_MAX : std::max(4 * single_.kernel().batch_blocks(), 2 * Tile::depth);
        waiting_.clear();
        for (std::vector<Piece*>& alike : short_) {
            alike.clear();
        }
        for (Piece& piece : pieces) {
            const std::size_t blocks = blocks_of(block, piece);
            if (blocks == 0 || blocks > self_sufficient || (!takes_any_size && piece.in.size() % block != 0)) {
                run_alone(piece, 0, piece.state);
            } else if (blocks > few) {
                waiting_.push_back(&piece);
            } else {
                std::vector<Piece*>& alike = short_[few - blocks];
                alike.push_back(&piece);
                if (alike.size() == full) {
                    run_short(block, alike);
                    alike.clear();
                }
            }
        }
        const auto longer = [](const Piece* a, const Piece* b) { return a->in.size() > b->in.size(); };
        if (!std::ranges::is_sorted(waiting_, longer)) {
            std::ranges::sort(waiting_, longer);
        }
        run_long(block, waiting_);

        waiting_.clear();
        for (const std::vector<Piece*>& alike : short_) {
            waiting_.insert(waiting_.end(), alike.begin(), alike.end());
        }
        for (std::size_t at = 0; at < waiting_.size(); at += full) {
            run_short(block, std::span(waiting_).subspan(at, std::min(full, waiting_.size() - at)));
        }
    }

    // One tile of them, the longest first.
    void run_short(auto block, std::span<Piece* const> pieces) {
        const std::size_t stride = tile_->stride();
        Byte* const top = tile_->row(0);
        Byte* const chain = tile_->chain();
        const bool has_chain = scheme_.mode.kind != ModeKind::ecb;
        const bool fixed_fill = scheme_.padding != Padding::iso10126;
        // Right to left, because a tail is put in place by copying the whole block that it ends. That takes no branch
        // on its length, but spills into the column on the left.
        for (std::size_t at = pieces.size(); at-- > 0;) {
            const Piece piece = *pieces[at];
            const std::size_t head = blocks_of(block, piece) - 1;
            const std::size_t rest = piece.in.size() - (head * block);
            Byte* const slot = top + (at * block) + (head * stride);
            copy_blocks(block, head, piece.in.data(), block, top + (at * block), stride);
            if (piece.in.size() >= block && fixed_fill) {
                std::memcpy(slot, fills_[rest % block].data(), block);
                std::memcpy(slot + rest - block, piece.in.last(block).data(), block);
            } else {
                write_tail(piece.in.last(rest), slot);
            }
            if (has_chain) {
                std::memcpy(chain + (at * block), piece.state, block);
            }
        }
        tile_->crypt(pieces.size(), blocks_of(block, *pieces.front()));
        for (std::size_t at = 0; at < pieces.size(); ++at) {
            Piece& piece = *pieces[at];
            const std::size_t blocks = blocks_of(block, piece);
            const Byte* const column = top + (at * block);
            copy_blocks(block, blocks, column, stride, piece.out, block);
            conclude(piece, blocks * block, {column + ((blocks - 1) * stride), block});
        }
    }

    void write_tail(ByteView tail, Byte* slot) const {
        copy_bytes(tail, slot);
        if (pads_ && tail.size() < block_) {
            pad(scheme_.padding, block_, slot, tail.size());
        }
    }

    void run_long(auto block, std::span<Piece* const> waiting) {
        Byte* const chain = tile_->chain();
        std::size_t active = 0;
        std::size_t longest = 0;
        while (active > 0 || !waiting.empty()) {
            for (; active < lanes_.size() && !waiting.empty(); ++active, waiting = waiting.subspan(1)) {
                Piece& piece = *waiting.front();
                const std::size_t blocks = blocks_of(block, piece);
                lanes_[active] = {&piece, 0, piece.in.size() / block, blocks};
                longest = std::max(longest, blocks);
                if (scheme_.mode.kind != ModeKind::ecb) {
                    std::memcpy(chain + (active * block), piece.state, block);
                }
            }
            if (waiting.empty() && better_alone(active, longest)) {
                for (std::size_t at = 0; at < active; ++at) {
                    run_alone(*lanes_[at].piece, lanes_[at].done * block, chain + (at * block));
                }
                return;
            }
            const std::size_t rows =
                longest < Transposer::group ? longest : round_down(std::min(Tile::depth, longest), Transposer::group);
            const bool by_squares = rows >= Transposer::group && tile_->transposer().to_rows != nullptr;
            const std::size_t squared = by_squares ? round_down(active, Transposer::group) : 0;
            const std::size_t ahead = gather(block, active, rows, squared, waiting);
            tile_->crypt(active, rows, std::span(ahead_).first(ahead));
            active = scatter(block, active, rows, squared);
            longest -= rows;
        }
    }

    // The first `squared` columns go through the transposer, where a spare one stands in for any that isn't full.
    // Returns how many addresses it has put in `ahead_`.
    std::size_t gather(auto block, std::size_t active, std::size_t rows, std::size_t squared,
                       std::span<Piece* const> waiting) {
        const std::size_t stride = tile_->stride();
        Byte* const spare = tile_->spare();
        const Byte** ahead = ahead_.data();
        ragged_.clear();
        for (std::size_t at = 0; at < active; ++at) {
            const Lane& lane = lanes_[at];
            const Byte* const in = lane.piece->in.data() + (lane.done * block);
            Byte* const out = lane.piece->out + (lane.done * block);
            const bool full = lane.done + rows <= lane.whole;
            sources_[at] = full ? in : spare;
            targets_[at] = full ? out : spare;
            if (!full || at >= squared) {
                ragged_.push_back(at);
            }
            if (full) {
                *ahead++ = out;
            }
            if (lane.done + (2 * rows) <= lane.whole) {
                *ahead++ = in + (rows * block);
            } else if (lane.done + rows >= lane.total && !waiting.empty()) {
                const ByteView next = waiting.front()->in;
                *ahead++ = next.size() >= rows * block ? next.data() : spare;
                waiting = waiting.subspan(1);
            }
        }
        if (squared > 0) {
            tile_->transposer().to_rows(std::span(sources_).first(squared), tile_->row(0), stride, rows);
        }
        for (const std::size_t at : ragged_) {
            const Lane& lane = lanes_[at];
            const ByteView rest = lane.piece->in.subspan(lane.done * block);
            const std::size_t count = std::min(rows, lane.whole - lane.done);
            Byte* const column = tile_->row(0) + (at * block);
            copy_blocks(block, count, rest.data(), block, column, stride);
            if (count < rows && lane.whole < lane.total) {
                write_tail(rest.subspan(count * block), column + (count * stride));
            }
        }
        return static_cast<std::size_t>(ahead - ahead_.data());
    }

    // Fills the place of each lane that has ended with the last, and returns how many are left.
    std::size_t scatter(auto block, std::size_t active, std::size_t rows, std::size_t squared) {
        const std::size_t stride = tile_->stride();
        Byte* const chain = tile_->chain();
        if (squared > 0) {
            tile_->transposer().to_columns(std::span(targets_).first(squared), tile_->row(0), stride, rows);
        }
        for (const std::size_t at : ragged_) {
            const Lane& lane = lanes_[at];
            copy_blocks(block, std::min(rows, lane.total - lane.done), tile_->row(0) + (at * block), stride,
                        lane.piece->out + (lane.done * block), block);
        }
        for (std::size_t at = active; at-- > 0;) {
            Lane& lane = lanes_[at];
            lane.done += rows;
            if (lane.done < lane.total) {
                continue;
            }
            conclude(*lane.piece, lane.total * block, {lane.piece->out + ((lane.total - 1) * block), block});
            if (at != --active) {
                lane = lanes_[active];
                std::memcpy(chain + (at * block), chain + (active * block), block);
            }
        }
        return active;
    }

    [[gnu::always_inline]] void conclude(Piece& piece, std::size_t written, ByteView last_block) const {
        piece.size = pads_ ? written : piece.in.size();
        piece.failed = false;
        if (!piece.last) {
            advance_state(piece, last_block.data());
        } else if (unpads_) {
            const std::size_t length = padding_length(scheme_.padding, last_block);
            piece.failed = length == 0 && always_pads(scheme_.padding);
            piece.size = piece.failed ? 0 : written - length;
        }
    }

    // The chain row may have run past this piece's end, but its last blocks in and out tell the same.
    void advance_state(const Piece& piece, const Byte* out) const {
        const Byte* const in = piece.in.last(block_).data();
        if (scheme_.mode.kind == ModeKind::ctr) {
            add_to_counter({piece.state, block_}, piece.in.size() / block_);
        } else if (scheme_.mode.kind == ModeKind::ofb) {
            xor_bytes(piece.state, in, out, block_);
        } else if (scheme_.mode.kind != ModeKind::ecb) {
            std::memcpy(piece.state, direction_ == Direction::encrypt ? out : in, block_);
        }
    }

    Scheme scheme_;
    Direction direction_;
    MessageCipher single_;
    std::size_t block_;
    bool sequential_;
    bool pads_;
    bool grows_;
    bool unpads_;
    std::optional<Tile> tile_;
    std::array<std::array<Byte, largest_block>, largest_block> fills_{}; // row n is n zeros and their padding

    // These keep their memory from call to call.
    std::vector<std::vector<Piece*>> short_; // by length, the longest first
    std::vector<Piece*> waiting_;
    std::vector<Lane> lanes_;
    std::vector<std::size_t> ragged_; // the lanes that are copied block by block
    std::vector<const Byte*> sources_;
    std::vector<Byte*> targets_;
    std::vector<const Byte*> ahead_;
};

LaneCipher::LaneCipher(const Scheme& scheme, Direction direction, Cap cap)
    : scheduler_(std::make_unique<Scheduler>(scheme, direction, cap)) {}

LaneCipher::~LaneCipher() = default;

void LaneCipher::set_key(ByteView key) { scheduler_->set_key(key); }

void LaneCipher::run(std::span<Piece> pieces) { scheduler_->run(pieces); }

std::size_t LaneCipher::lanes() const { return scheduler_->width(); }

const Kernel& LaneCipher::kernel(std::size_t pieces) const { return scheduler_->kernel(pieces); }

} // namespace lanecrypt
