// A source with look-ahead. Large reads bypass its buffer.
#pragma once

#include "stream/io.hpp"

namespace lanecrypt {

class Reader final : public Source {
public:
    explicit Reader(Source& source) : source_(source) {}

    std::size_t read_some(MutableBytes buffer) override;
    [[nodiscard]] std::optional<std::uint64_t> size() const override { return source_.size(); }
    void seek(std::uint64_t position) override;
    [[nodiscard]] bool is_ready() const override { return begin_ < end_ || ended_ || source_.is_ready(); }
    void cancel() override { source_.cancel(); }

    // The next `size` bytes, or all that are left. Valid until the next call that reads.
    ByteView peek(std::size_t size);
    // Waits only until there are `least` bytes, and then adds what has arrived, up to `size`.
    ByteView peek_ready(std::size_t size, std::size_t least = 1);
    // As peek(), but consumed.
    ByteView take(std::size_t size);
    // The same, but too few is a data error that says the file ends inside `what`.
    ByteView take_exactly(std::size_t size, std::string_view what);

    // Skips up to `most` bytes in whole strides, but leaves at least `keep`. Returns the size skipped.
    std::uint64_t skip_strides(std::uint64_t most, std::size_t stride, std::size_t keep);

    [[nodiscard]] std::uint64_t position() const { return position_; }
    [[nodiscard]] std::optional<std::uint64_t> remaining() const;

private:
    Source& source_;
    Bytes buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    std::uint64_t position_ = 0;
    bool ended_ = false; // a terminal would ask again
};

} // namespace lanecrypt
