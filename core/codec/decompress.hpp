// Decompression of pushed data, by zlib, ISA-L and libbz2. Memory doesn't depend on the data: bzip2's 4 MB is the most.
#pragma once

#include "stream/io.hpp"

#include <memory>

namespace lanecrypt {

enum class Compression : std::uint8_t { deflate, zlib, gzip, bzip2 };

// Damage is a data error, once all before it has been written. Bytes after the end of the compressed stream are counted
// and dropped.
class Decompressor : public Sink {
public:
    // A data error unless the stream has ended.
    void finish() const;
    [[nodiscard]] std::uint64_t trailing_size() const { return trailing_size_; }

protected:
    explicit Decompressor(Sink& next) : next_(next) {}
    [[noreturn]] static void refuse_damaged();

    Sink& next_;
    bool ended_ = false;
    std::uint64_t trailing_size_ = 0;
};

std::unique_ptr<Decompressor> make_decompressor(Compression compression, Sink& next);
// Inflates two or three times as fast, but overlooks some malformed streams that zlib refuses.
std::unique_ptr<Decompressor> make_fast_decompressor(Compression compression, Sink& next);

} // namespace lanecrypt
