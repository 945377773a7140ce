// What went wrong with the values of one file, gathered so that it is said once.
#pragma once

#include "values/value.hpp"

namespace lanecrypt::values {

inline constexpr std::string_view empty_row = "an empty row";

// Counts any number of values, and names the lines of the first.
class LineList {
public:
    // In rising order.
    void add(std::uint64_t line) { add(line, line, 1); }
    void add(const LineList& later);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    // "line 3", "lines 1-4, 9".
    [[nodiscard]] std::string text() const;

private:
    void add(std::uint64_t first, std::uint64_t last, std::uint64_t values);

    std::vector<std::pair<std::uint64_t, std::uint64_t>> runs_;
    std::uint64_t count_ = 0;
    std::uint64_t unnamed_ = 0;
};

class Tally {
public:
    explicit Tally(const Job& job) : job_(job) {}

    void fail(Value& value, const Refusal& why);
    // A warning that many values may share.
    void warn(std::uint64_t line, const Phrase& text);
    // The same for a doubt, which fails the value unless the job accepts it.
    void doubt(Value& value, const Phrase& what, const Phrase& fix);

    // A further thing to try, should the run fail.
    void hint(const Phrase& fix) { hint_ = fix; }

    // For values that have been through every step.
    void count(std::span<const Value> values);
    // Takes over what a later batch's tally has gathered.
    void absorb(Tally& later);
    [[nodiscard]] std::uint64_t kept() const { return kept_; }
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
    std::uint64_t kept_ = 0;
    LineList failed_;
    std::optional<Refusal> reason_;
    std::uint64_t reason_line_ = 0;
    Phrase hint_;
    std::map<std::string, Warning> warnings_;
};

} // namespace lanecrypt::values
