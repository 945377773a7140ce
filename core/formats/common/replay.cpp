#include "formats/common/replay.hpp"

#include "stream/plan.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt {

Replay::Replay(Reader& input) : PieceSource(input), origin_(input.position()), stretch_(2 * usual_segment_size) {
    fill_random(key_.bytes());
    if (!input.size()) {
        spool_.emplace();
    }
}

void Replay::rewind() {
    second_pass_ = true;
    ended_ = false;
    compared_ = 0;
    if (spool_) {
        spool_->rewind();
    } else {
        input_.seek(origin_);
    }
}

ByteView Replay::next_piece() {
    if (ended_) {
        return {};
    }
    Source& source = spool_ && second_pass_ ? static_cast<Source&>(*spool_) : input_;
    const ByteView stretch(stretch_.data(), read_fully(source, stretch_));
    ended_ = stretch.size() < stretch_.size();
    if (!spool_) {
        compare(stretch);
    } else if (!second_pass_) {
        spool_->write(stretch);
    }
    return stretch;
}

void Replay::compare(ByteView stretch) {
    Fingerprint fingerprint{};
    poly1305_.sign(key_.view(), stretch, fingerprint.data());
    if (!second_pass_) {
        fingerprints_.push_back(fingerprint);
        return;
    }
    const std::size_t index = compared_++;
    if (index >= fingerprints_.size() || !equal_in_constant_time(fingerprints_[index], fingerprint)) {
        throw Error(Failure::data, "it changed while it was being read", "try again once nothing is writing to it");
    }
}

} // namespace lanecrypt
