#include "stream/segments.hpp"

#include <algorithm>

namespace lanecrypt {

SegmentSink::SegmentSink(Plan plan, Sink& next)
    : plan_(std::move(plan)), next_(next), transform_(plan_.make_transform()), in_(plan_.input_capacity()),
      out_(plan_.input_capacity() + plan_.growth) {}

void SegmentSink::write(ByteView bytes) {
    while (!bytes.empty()) {
        const std::size_t size = std::min(bytes.size(), plan_.input_capacity() - filled_);
        copy_bytes(bytes.first(size), in_.data() + filled_);
        bytes = bytes.subspan(size);
        filled_ += size;
        if (filled_ == plan_.input_capacity()) {
            Byte* const end = in_.data() + plan_.segment_size;
            pass_on(plan_.segment_size, false);
            history_.assign(end - plan_.history_size, end);
            copy_bytes({end, plan_.lookahead}, in_.data());
            filled_ = plan_.lookahead;
        }
    }
}

void SegmentSink::pass_on(std::size_t size, bool last) {
    next_.write({out_.data(), transform_->apply({offset_, history_, {in_.data(), size}, last}, out_.data())});
    offset_ += size;
}

} // namespace lanecrypt
