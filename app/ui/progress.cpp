#include "ui/progress.hpp"

#include "os/terminal.hpp"
#include "ui/messages.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace lanecrypt::app {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t header_reads = 8192;

std::string size_text(double bytes) {
    constexpr std::array units{" B", " kB", " MB", " GB", " TB"};
    std::size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) {
        bytes /= 1000;
    }
    return decimal(bytes, unit > 0 && bytes < 99.95 ? 1 : 0) + units.at(unit);
}

std::string clock_text(std::uint64_t seconds) {
    const auto two_digits = [](std::uint64_t value) { return concat(value < 10 ? "0" : "", value); };
    const std::string minutes =
        seconds < 3600 ? concat(seconds / 60) : concat(seconds / 3600, ":", two_digits(seconds / 60 % 60));
    return concat(minutes, ":", two_digits(seconds % 60));
}

} // namespace

Progress::Progress(When when, std::optional<std::uint64_t> total, std::size_t files)
    : when_(when), total_(total), files_(files), on_terminal_(is_terminal(standard_error)) {
    if (when_ == When::after_a_second && !on_terminal_) {
        when_ = When::never;
    }
}

Progress::~Progress() {
    if (on_terminal_) {
        show_status("");
    } else if (when_ == When::at_once && (done_ > 0 || files_ > 1)) {
        draw(Clock::now());
    }
}

void Progress::advance(std::int64_t bytes) {
    if (when_ == When::never) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    // A prompt and the KDF come after the header has been read, and they don't count towards the rate.
    if (done_ <= header_reads && files_done_ == 0) {
        started_ = now;
    }
    done_ += static_cast<std::uint64_t>(bytes);
    if (done_ > header_reads) {
        draw_if_due(now);
    }
}

void Progress::end_file(std::uint64_t unread) {
    if (when_ == When::never || files_ == 1) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    if (total_) {
        *total_ -= std::min(*total_, unread);
    }
    const Clock::time_point now = Clock::now();
    started_ = files_done_++ == 0 && done_ <= mebibyte ? now : started_;
    draw_if_due(now);
}

void Progress::draw_if_due(Clock::time_point now) {
    if ((when_ == When::at_once || now - started_ >= 1s) && now - drawn_ >= (on_terminal_ ? 100ms : 1000ms)) {
        draw(now);
    }
}

void Progress::draw(Clock::time_point now) {
    drawn_ = now;
    const std::string text = line(std::chrono::duration<double>(now - started_).count());
    if (on_terminal_) {
        show_status(text.substr(0, terminal_width() - 1));
    } else {
        write_message(text + "\n");
    }
}

std::string Progress::line(double seconds) const {
    const auto done = static_cast<double>(done_);
    const bool timed = seconds >= 0.01 && done_ > 0;
    const std::string rate = timed ? concat("  ", size_text(done / seconds), "/s") : "";
    const std::string files = files_ > 1 ? concat(files_done_, "/", files_, " files  ") : "";
    if (!total_ || (*total_ < done_ && files_ == 1) || *total_ == 0) {
        return files + size_text(done) + rate;
    }
    const auto total = static_cast<double>(std::max(*total_, done_));
    const auto seconds_left =
        static_cast<std::uint64_t>(timed ? std::min(1e9, seconds * (total - done) / done) + 0.99 : 0);
    std::string figures = concat(static_cast<int>(100 * done / total), "%  ", files, size_text(done), " of ",
                                 size_text(total), rate, timed ? "  " + clock_text(seconds_left) + " left" : "");
    const std::size_t room_for_figures = 53 + (files_ > 1 ? (2 * concat(files_).size()) + 9 : 0);
    const std::size_t width =
        std::min<std::size_t>(40, std::max(terminal_width(), room_for_figures) - room_for_figures);
    if (!on_terminal_ || width < 5) {
        return figures;
    }
    const auto filled = static_cast<std::size_t>(static_cast<double>(width) * done / total);
    return concat("[", std::string(filled, '#'), std::string(width - filled, '-'), "] ", figures);
}

} // namespace lanecrypt::app
