// What went wrong with the values of one file, gathered so that it is said once.
#pragma once

#include "values/value.hpp"

namespace lanecrypt::values {

inline constexpr std::string_view empty_row = "an empty row";

// Counts any number of values, and names the lines of the first.
class LineList {
public:
    // In rising order.
    void add(std::uint64_t line);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    // "line 3", "lines 1-4, 9".
    [[nodiscard]] std::string text() const;

private:
    std::vector<std::pair<std::uint64_t, std::uint64_t>> runs_;
    std::uint64_t count_ = 0;
    std::uint64_t unnamed_ = 0;
};

class Tally {
public:
    explicit Tally(const Job& job) : job_(job) {}

    void fail(Value& value, const Refusal& why);
    // Whether the reason given to fail() is the one that will be shown.
    [[nodiscard]] bool wants_reason() const { return !reason_; }
    // A warning or a remark that many values may share.
    void warn(std::uint64_t line, const Phrase& text);
    void tell(const Phrase& text, const Notes::Listener& listener);
    // The same for a doubt, which fails the value of a strict job.
    void doubt(Value& value, const Phrase& what, const Phrase& fix);

    // A further thing to try, should the run fail.
    void hint(const Phrase& fix) { hint_ = fix; }

    // For values that have been through every step.
    void count(std::span<const Value> values);
    [[nodiscard]] std::uint64_t total() const { return total_; }
    [[nodiscard]] std::uint64_t failures() const { return failed_.count(); }

    // Gives the warnings, and throws if a value has failed. `salvaged` says what becomes of one when salvaging.
    void report(std::string_view salvaged, bool gave_up) const;

private:
    struct Warning {
        Phrase text;
        LineList lines;
    };

    [[nodiscard]] Phrase fix(std::string_view salvaged) const;

    const Job& job_;
    std::uint64_t total_ = 0;
    LineList failed_;
    std::optional<Refusal> reason_;
    std::uint64_t reason_line_ = 0;
    Phrase hint_;
    std::map<std::string, Warning> warnings_;
    std::vector<std::string> told_;
};

} // namespace lanecrypt::values
