// Many programs break base64 into lines of 60, 64 or 76 characters. A long value then looks like several rows.
#pragma once

#include "values/layout.hpp"

namespace lanecrypt::values {

class Wrapping {
public:
    // Of the values that are read.
    explicit Wrapping(const Settings& settings);

    // Whether both parts of a broken value might open. Padding or a tag fails the first.
    [[nodiscard]] bool may_pass() const { return unchecked_; }
    // The longest line of a text, or `so_far`. It stops at one that is too long to be wrapped.
    [[nodiscard]] static std::size_t width_of(std::string_view text, std::size_t so_far);
    // The size of these whole lines, less a last one that may go on in the next.
    [[nodiscard]] static std::size_t without_open_end(std::string_view rows);

    // Doubts each opened value that may go on in the next line, unless that line has proved itself.
    void review(std::span<Value> part, const Batch& batch, Tally& tally) const;

private:
    [[nodiscard]] bool is_one_value(const Value& head, const Value& tail) const;

    Scheme scheme_{};
    bool unchecked_ = false;
    std::size_t stored_iv_size_ = 0;
};

} // namespace lanecrypt::values
