#include "stream/filters.hpp"

#include <algorithm>

namespace lanecrypt {

void HoldBackSink::write(ByteView bytes) {
    const std::size_t surplus = std::max(held_.size() + bytes.size(), size_) - size_;
    const std::size_t old = std::min(surplus, held_.size());
    next_.write({held_.data(), old});
    next_.write(bytes.first(surplus - old));
    held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(old));
    append(held_, bytes.subspan(surplus - old));
}

void GatheringSink::write(ByteView bytes) {
    constexpr std::size_t large = 64 * kibibyte;
    if (bytes.size() >= large) {
        flush();
        next_.write(bytes);
        return;
    }
    append(gathered_, bytes);
    if (gathered_.size() >= 2 * large) {
        flush();
    }
}

void GatheringSink::flush() {
    next_.write(gathered_);
    gathered_.clear();
}

std::size_t PieceSource::read_some(MutableBytes buffer) {
    if (unread_.empty()) {
        unread_ = next_piece();
    }
    const std::size_t size = std::min(buffer.size(), unread_.size());
    copy_bytes(unread_.first(size), buffer.data());
    unread_ = unread_.subspan(size);
    return size;
}

} // namespace lanecrypt
