#include "stream/reader.hpp"

#include "base/text.hpp"

#include <lanecrypt/error.hpp>

#include <algorithm>

namespace lanecrypt {

std::size_t Reader::read_some(MutableBytes buffer) {
    if (begin_ < end_) {
        const ByteView bytes = take(std::min(buffer.size(), end_ - begin_));
        copy_bytes(bytes, buffer.data());
        return bytes.size();
    }
    const std::size_t size = ended_ ? 0 : source_.read_some(buffer);
    ended_ = size == 0;
    position_ += size;
    return size;
}

void Reader::seek(std::uint64_t position) {
    source_.seek(position);
    position_ = position;
    begin_ = end_ = 0;
    ended_ = false;
}

ByteView Reader::peek(std::size_t size) { return peek_ready(size, size); }

ByteView Reader::peek_ready(std::size_t size, std::size_t least) {
    if (end_ - begin_ < size && !ended_) {
        copy_bytes(ByteView(buffer_).subspan(begin_, end_ - begin_), buffer_.data());
        end_ -= begin_;
        begin_ = 0;
        buffer_.resize(std::max({buffer_.size(), size, 4 * kibibyte}));
        while (end_ < size && !ended_ && (end_ < least || source_.is_ready())) {
            const std::size_t more = source_.read_some(MutableBytes(buffer_).subspan(end_));
            ended_ = more == 0;
            end_ += more;
        }
    }
    return ByteView(buffer_).subspan(begin_, std::min(size, end_ - begin_));
}

ByteView Reader::take(std::size_t size) {
    const ByteView bytes = peek(size);
    begin_ += bytes.size();
    position_ += bytes.size();
    return bytes;
}

ByteView Reader::take_exactly(std::size_t size, std::string_view what) {
    const ByteView bytes = take(size);
    if (bytes.size() < size) {
        throw Error(Failure::data, concat("truncated: the data ends inside ", what), "get a complete copy");
    }
    return bytes;
}

std::uint64_t Reader::skip_strides(std::uint64_t most, std::size_t stride, std::size_t keep) {
    const auto allowed = [&](std::uint64_t limit, std::uint64_t available) {
        return std::min(limit, available - std::min<std::uint64_t>(available, keep)) / stride * stride;
    };
    if (const auto left = size() ? remaining() : std::nullopt) {
        const std::uint64_t skipped = allowed(most, *left);
        seek(position_ + skipped);
        return skipped;
    }
    std::uint64_t skipped = 0;
    while (const std::uint64_t step = allowed(most - skipped, peek(round_up(64 * kibibyte, stride) + keep).size())) {
        take(static_cast<std::size_t>(step));
        skipped += step;
    }
    return skipped;
}

std::optional<std::uint64_t> Reader::remaining() const {
    if (ended_) {
        return end_ - begin_;
    }
    const auto total = source_.size();
    return total ? std::optional(*total - std::min(*total, position_)) : std::nullopt;
}

} // namespace lanecrypt
