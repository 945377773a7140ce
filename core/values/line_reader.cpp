#include "values/line_reader.hpp"

namespace lanecrypt::values {

std::size_t whole_lines(std::string_view text, char line_end, std::size_t most) {
    constexpr std::size_t stretch = 896;
    std::size_t at = 0;
    for (; at < text.size(); at += stretch) {
        const std::size_t count = count_of(text.substr(at, stretch), line_end);
        if (count >= most) {
            for (; most > 0; --most) {
                at = text.find(line_end, at) + 1;
            }
            return at;
        }
        most -= count;
    }
    return text.rfind(line_end) + 1;
}

bool LineReader::read(Batch& batch) {
    constexpr std::size_t usual_size = 128 * kibibyte;
    const std::string_view window = text_of(input_.peek_ready(usual_size));
    const bool is_all = input_.remaining() == window.size() && count_of(window, line_end_) < most_in_a_batch;
    const std::size_t size = is_all ? window.size() : measure_(window, most_in_a_batch);
    return read(batch, size > 0 ? size : await_record(window.size()));
}

bool LineReader::read(Batch& batch, std::size_t size) {
    batch.start(input_.take(size), line_);
    line_ += count_of(text_of(batch.text), line_end_);
    return !batch.text.empty();
}

std::size_t LineReader::await_record(std::size_t seen) {
    constexpr std::size_t largest_window = longest_line + 2;
    std::size_t size = 0;
    while (size == 0 && seen < largest_window && input_.peek(seen + 1).size() > seen) {
        const std::string_view window = text_of(input_.peek_ready(largest_window));
        size = measure_(window, 1);
        seen = window.size();
    }
    size = size > 0 ? size : seen;
    std::string_view record = text_of(input_.peek(size));
    record.remove_suffix(record.ends_with(line_end_) ? 1 : 0);
    record.remove_suffix(line_end_ == '\n' && record.ends_with('\r') ? 1 : 0);
    if (record.size() > longest_line) {
        throw Error(Failure::data, concat("line ", line_, " is over the limit of 1 MiB"), std::string(fix_));
    }
    return size;
}

} // namespace lanecrypt::values
