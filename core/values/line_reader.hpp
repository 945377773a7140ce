// Whole records of a stream, a batch at a time, in bounded memory.
#pragma once

#include "values/layout.hpp"

namespace lanecrypt::values {

// The size of the first `most` lines, or of all that have their end.
std::size_t whole_lines(std::string_view text, char line_end, std::size_t most);

class LineReader {
public:
    // The same as whole_lines(), for any kind of record that ends with a line.
    using Measure = std::function<std::size_t(std::string_view text, std::size_t most)>;

    // `fix` is for a record over the limit, which is a data error.
    LineReader(Reader& input, char line_end, Measure measure, std::string_view fix)
        : input_(input), line_end_(line_end), measure_(std::move(measure)), fix_(fix) {}

    // Waits for one record, and takes those that have come with it. False at the end of the input.
    bool read(Batch& batch);
    // The same for so many bytes.
    bool read(Batch& batch, std::size_t size);

private:
    std::size_t await_record(std::size_t seen);

    Reader& input_;
    char line_end_;
    Measure measure_;
    std::string_view fix_;
    std::uint64_t line_ = 1;
};

} // namespace lanecrypt::values
