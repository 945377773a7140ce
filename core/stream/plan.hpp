// How a format cuts its input into segments and transforms each. The cuts depend on the plan alone,
// never on threads or on the sizes of reads.
#pragma once

#include "stream/io.hpp"
#include "stream/segment_buffer.hpp"

#include <functional>
#include <limits>
#include <memory>

namespace lanecrypt {

// Input and output of this size fit a core's second-level cache together.
inline constexpr std::size_t usual_segment_size = 256 * kibibyte;
inline constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

struct Segment {
    std::uint64_t offset = 0;
    ByteView history{}; // the input just before it; empty for the first
    ByteView data{};
    bool last = false;
};

class Transform {
public:
    Transform() = default;
    Transform(const Transform&) = delete;
    Transform& operator=(const Transform&) = delete;
    virtual ~Transform() = default;

    // Returns the size written to `out`.
    virtual std::size_t apply(const Segment& segment, Byte* out) = 0;
};

struct Plan {
    std::size_t segment_size = usual_segment_size;
    // At least 1. A segment with less than this after it takes that too, and is the last.
    std::size_t lookahead = 1;
    std::size_t history_size = 0;    // at most segment_size
    std::size_t growth = 0;          // the most that a segment's output can exceed its input
    bool in_order = false;           // one transform sees every segment; else each thread has its own
    bool in_place = false;           // the output may overwrite the input, which halves the memory
    std::uint64_t limit = unlimited; // stop after this much input, whether or not more follows
    std::function<std::unique_ptr<Transform>()> make_transform{};
};

} // namespace lanecrypt
