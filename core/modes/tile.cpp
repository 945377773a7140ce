#include "modes/tile.hpp"

#include "modes/counter.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

constexpr std::size_t cache_line = 64;
// So that the cost of calling a narrow kernel is spread over enough blocks.
constexpr std::size_t fewest_columns = 64;

// Some CPUs lower their clock for 512-bit vectors, so only a kernel that has them gets them.
Cap cap_beside(const Kernel& kernel, Cap cap) {
    return includes(kernel.needs, Features::avx512) || !cap.permits(Features::avx2) ? cap : Cap{Features::avx2};
}

} // namespace

// The stride is an odd number of cache lines, so that a column is spread over the cache's sets.
Tile::Tile(KeyedCipher& cipher, ModeKind mode, Direction direction, Cap cap)
    : cipher_(cipher), mode_(mode), direction_(direction), block_(cipher.block_size()),
      width_(round_up(fewest_columns, cipher.bulk_kernel().batch_blocks())),
      stride_(round_up(width_ * block_, 2 * cache_line) + cache_line),
      transposer_(Transposer::chosen(block_, cap_beside(cipher.bulk_kernel(), cap))),
      fuses_(cipher.bulk_kernel().batch_blocks() > 1), memory_((depth + 2) * stride_) {}

const Kernel& Tile::kernel(std::size_t columns) const {
    const Kernel& cheapest = cipher_.step_kernel(columns);
    return columns < width_ && round_up(columns, cheapest.batch_blocks()) <= width_ ? cheapest : cipher_.bulk_kernel();
}

void Tile::crypt(std::size_t columns, std::size_t rows, std::span<const Byte* const> ahead) {
    const bool inverts = mode_ == ModeKind::ecb || mode_ == ModeKind::cbc;
    // The kernel's last batch may reach past the columns in use, into stale bytes that nobody reads.
    const BoundKernel bound = cipher_.bind(kernel(columns), inverts ? direction_ : Direction::encrypt, columns);
    const std::size_t share = (ahead.size() + rows - 1) / std::max<std::size_t>(rows, 1);
    const std::size_t length = rows * block_;
    for (std::size_t i = 0; i < rows; ++i) {
        const auto now = ahead.first(std::min(share, ahead.size()));
        for (const Byte* const address : now) {
            for (std::size_t at = cache_line - 1; at < length; at += cache_line) {
                __builtin_prefetch(address + at, 0, 2);
            }
        }
        ahead = ahead.subspan(now.size());
        crypt_row(bound, columns, i);
    }
    if (direction_ == Direction::encrypt && (mode_ == ModeKind::cbc || mode_ == ModeKind::cfb)) {
        std::memcpy(chain(), row(rows - 1), columns * block_);
    }
}

void Tile::crypt_row(const BoundKernel& bound, std::size_t columns, std::size_t index) {
    const std::size_t size = columns * block_;
    Byte* const text = row(index);
    Byte* const previous = text - stride_; // the chain, for the first row
    if (mode_ == ModeKind::ecb) {
        bound.run(text, text);
    } else if (mode_ == ModeKind::ofb) {
        bound.run(chain(), chain());
        transposer_.xor_into(text, chain(), size);
    } else if (mode_ == ModeKind::ctr) {
        bound.run(chain(), spare());
        transposer_.xor_into(text, spare(), size);
        count_up(columns);
    } else if (direction_ == Direction::decrypt) {
        const bool cbc = mode_ == ModeKind::cbc;
        cbc ? bound.run(text, spare(), chain()) : bound.run(chain(), spare(), text);
        std::memcpy(chain(), text, size);
        std::memcpy(text, spare(), size);
    } else if (fuses_) {
        mode_ == ModeKind::cbc ? bound.function(bound.context, text, text, bound.batches, previous, nullptr)
                               : bound.run(previous, text, text);
    } else if (mode_ == ModeKind::cbc) {
        transposer_.xor_into(text, previous, size);
        bound.run(text, text);
    } else {
        bound.run(previous, spare());
        transposer_.xor_into(text, spare(), size);
    }
}

void Tile::count_up(std::size_t columns) {
    const std::size_t block = block_;
    Byte* counter = chain();
    for (std::size_t i = 0; i < columns; ++i, counter += block) {
        const std::uint32_t low = load_be<std::uint32_t>(counter + block - 4) + 1;
        store_be(counter + block - 4, low);
        if (low == 0) {
            add_to_counter({counter, block - 4}, 1);
        }
    }
}

} // namespace lanecrypt
