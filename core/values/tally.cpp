#include "values/tally.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

constexpr std::size_t most_runs = 20;
constexpr std::size_t most_texts = 20;

} // namespace

void LineList::add(std::uint64_t first, std::uint64_t last, std::uint64_t values) {
    count_ += values;
    if (!runs_.empty() && unnamed_ == 0 && first <= runs_.back().second + 1) {
        runs_.back().second = std::max(runs_.back().second, last);
    } else if (runs_.size() < most_runs) {
        runs_.emplace_back(first, last);
    } else {
        unnamed_ += last - first + 1;
    }
}

void LineList::add(const LineList& later) {
    for (const auto& [first, last] : later.runs_) {
        add(first, last, 0);
    }
    count_ += later.count_;
    unnamed_ += later.unnamed_;
}

std::string LineList::text() const {
    std::vector<std::string> names;
    names.reserve(runs_.size());
    for (const auto& [first, last] : runs_) {
        names.push_back(first == last ? concat(first) : concat(first, "-", last));
    }
    const bool is_one = runs_.size() == 1 && runs_[0].first == runs_[0].second;
    return concat(is_one ? "line " : "lines ", join(names, ", "),
                  unnamed_ > 0 ? concat(" and ", unnamed_, " more") : "");
}

void Tally::fail(Value& value, const Refusal& why) {
    value.state = Value::State::failed;
    job_.notes.detail({"line ", value.line, ": ", why.problem});
    if (!reason_ || value.line < reason_line_) {
        reason_ = why;
        reason_line_ = value.line;
    }
}

void Tally::warn(std::uint64_t line, const Phrase& text) {
    const std::string key = text.text();
    if (warnings_.size() < most_texts || warnings_.contains(key)) {
        warnings_.try_emplace(key, Warning{text, {}}).first->second.lines.add(line);
    }
}

void Tally::doubt(Value& value, const Phrase& what, const Phrase& fix) {
    if (!job_.policy.accepting) {
        fail(value, {Failure::data, what, fix, Cause::doubt});
    } else {
        warn(value.line, {what, fix.empty() ? "" : "; ", fix});
    }
}

void Tally::count(std::span<const Value> values) {
    for (const Value& value : values) {
        total_ += value.state == Value::State::literal ? 0 : 1;
        kept_ += value.state == Value::State::kept ? 1 : 0;
        if (value.state == Value::State::failed) {
            failed_.add(value.line);
        }
    }
}

void Tally::absorb(Tally& later) {
    total_ += std::exchange(later.total_, 0);
    kept_ += std::exchange(later.kept_, 0);
    failed_.add(std::exchange(later.failed_, {}));
    if (later.reason_ && (!reason_ || later.reason_line_ < reason_line_)) {
        reason_ = later.reason_;
        reason_line_ = later.reason_line_;
    }
    hint_ = hint_.empty() ? later.hint_ : hint_;
    for (const auto& [key, warning] : std::exchange(later.warnings_, {})) {
        if (warnings_.size() < most_texts || warnings_.contains(key)) {
            warnings_.try_emplace(key, Warning{warning.text, {}}).first->second.lines.add(warning.lines);
        }
    }
}

// The other values say more about the key than any one of them can.
Phrase Tally::fix(std::string_view salvaged) const {
    const bool blames_key = reason_->cause == Cause::bad_padding || reason_->failure() == Failure::key;
    const bool most_failed = 2 * failures() > total_;
    Phrase fix = reason_->fix;
    const auto add = [&](const auto&... words) { fix = Phrase(fix, fix.empty() ? "" : "; ", words...); };
    if (blames_key && !most_failed) {
        fix = "the others open, so it is damaged, or was made with another key or IV";
    } else if (blames_key && failures() < total_) {
        add("any that passed may have done so by luck");
    }
    if (!hint_.empty()) {
        add(hint_);
    }
    if (reason_->cause == Cause::doubt) {
        add("if the result is right, give ", setting::accept_doubtful);
        return fix;
    }
    if (reason_line_ == 1 && failures() == 1 && !most_failed && salvaged == empty_row) {
        add("if it is a heading, drop it with tail -n +2");
    }
    if (!salvaged.empty() && job_.policy.salvaging) {
        add("each failed value is ", salvaged);
    } else if (!salvaged.empty() && !most_failed) {
        add("with ", setting::salvage, " each failed value is ", salvaged);
    }
    return fix;
}

void Tally::report(std::string_view salvaged, bool gave_up) const {
    for (const auto& [key, warning] : warnings_) {
        job_.notes.warn({warning.lines.text(), ": ", warning.text});
    }
    if (!reason_) {
        return;
    }
    const std::string count = gave_up ? concat("the first ", counted(total_, "value"), " all")
                                      : concat(failures(), " of ", counted(total_, "value"));
    const bool wrong_key = reason_->failure() == Failure::key && failures() == total_ && !job_.policy.salvaging;
    throw Refusal(wrong_key ? Failure::key : Failure::data,
                  {count, " failed, on ", failed_.text(), failures() > 1 ? concat("; line ", reason_line_) : "", ": ",
                   reason_->problem},
                  fix(salvaged));
}

} // namespace lanecrypt::values
