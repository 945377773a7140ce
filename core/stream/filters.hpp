// Sinks and sources that stand between two others.
#pragma once

#include "stream/io.hpp"

namespace lanecrypt {

// Passes on all but the last `size` bytes, for data that ends in a trailer.
class HoldBackSink final : public Sink {
public:
    HoldBackSink(Sink& next, std::size_t size) : next_(next), size_(size) {}

    void write(ByteView bytes) override;
    // Shorter than `size` only if the whole stream was.
    [[nodiscard]] ByteView held() const { return held_; }

private:
    Sink& next_;
    std::size_t size_;
    Bytes held_;
};

// Joins small writes into large ones.
class GatheringSink final : public Sink {
public:
    explicit GatheringSink(Sink& next) : next_(next) {}

    void write(ByteView bytes) override;
    void flush();

private:
    Sink& next_;
    Bytes gathered_;
};

// A source that makes its bytes in pieces of its own size.
class PieceSource : public Source {
public:
    std::size_t read_some(MutableBytes buffer) final;

private:
    // Valid until the next call. Empty only at the end.
    virtual ByteView next_piece() = 0;

    ByteView unread_;
};

} // namespace lanecrypt
