// The memory that a segment is read into or written from.
#pragma once

#include "base/bytes.hpp"

#include <memory>

namespace lanecrypt {

// Uninitialised, so that a small file touches few pages, and aligned to a cache line.
class SegmentBuffer {
public:
    explicit SegmentBuffer(std::size_t size);

    [[nodiscard]] Byte* data() const { return bytes_.get(); }

private:
    struct Release {
        std::size_t size;
        void operator()(Byte* bytes) const;
    };

    std::unique_ptr<Byte, Release> bytes_;
};

} // namespace lanecrypt
