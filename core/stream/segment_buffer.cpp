// The last few buffers are kept for the next file. Given back to the heap, each would be split for the small objects of
// a file that awaits its commit, and thousands of those would each pin some pages of their own.
#include "stream/segment_buffer.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

namespace lanecrypt {
namespace {

constexpr std::align_val_t line_alignment{64};
constexpr std::size_t largest_kept = 512 * kibibyte;

struct KeptBuffer {
    Byte* bytes = nullptr;
    std::size_t size = 0;
};

std::mutex kept_mutex;
std::array<KeptBuffer, 16> kept_buffers; // the newest first, and empty places last

Byte* take_buffer(std::size_t size) {
    const std::scoped_lock lock(kept_mutex);
    auto* const found = std::ranges::find(kept_buffers, size, &KeptBuffer::size);
    if (found == kept_buffers.end() || found->bytes == nullptr) {
        return static_cast<Byte*>(operator new(size, line_alignment));
    }
    Byte* const bytes = std::exchange(*found, {}).bytes;
    std::rotate(found, found + 1, kept_buffers.end());
    return bytes;
}

} // namespace

SegmentBuffer::SegmentBuffer(std::size_t size) : bytes_(take_buffer(size), Release{size}) {}

void SegmentBuffer::Release::operator()(Byte* bytes) const {
    if (size <= largest_kept) {
        const std::scoped_lock lock(kept_mutex);
        std::ranges::rotate(kept_buffers, kept_buffers.end() - 1);
        bytes = std::exchange(kept_buffers.front(), {bytes, size}).bytes;
    }
    operator delete(bytes, line_alignment);
}

} // namespace lanecrypt
