#include "ui/messages.hpp"

#include "base/hex.hpp"
#include "os/terminal.hpp"

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <utf8proc.h>

#include <set>

namespace lanecrypt::app {
namespace {

std::mutex screen;

// spdlog's own sink would garble Unicode on a Windows console.
class StandardError final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
protected:
    void sink_it_(const spdlog::details::log_msg& message) override {
        write_message(concat("lanecrypt: ", std::string_view(message.payload.data(), message.payload.size()), "\n"));
    }
    void flush_() override {}
};

spdlog::logger& logger() {
    static spdlog::logger instance("lanecrypt", std::make_shared<StandardError>());
    return instance;
}

// File names and their contents may hold anything, so nothing reaches the terminal unfiltered.
void say(spdlog::level::level_enum level, const std::string& path, const std::string& text) {
    const std::scoped_lock lock(screen);
    if (logger().should_log(level)) {
        draw_status("");
        const std::string line = without_controls(
            concat(level == spdlog::level::warn ? "warning: " : "", path.empty() ? "" : shown_name(path) + ": ", text));
        logger().log(level, spdlog::string_view_t(line));
    }
}

// Persian and emoji need the two joiners.
bool is_control(utf8proc_int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    const bool is_joiner = code == 0x200c || code == 0x200d;
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP ||
           (category == UTF8PROC_CATEGORY_CF && !is_joiner);
}

bool is_new(const std::string& warning) {
    static std::set<std::string> seen;
    const std::scoped_lock lock(screen);
    return seen.insert(warning).second;
}

} // namespace

void print(std::string_view data) {
    show_status("");
    Descriptor output = Descriptor::inherited(standard_output, "standard output");
    output.write_all(bytes_of(data));
    output.close();
}

void set_verbosity(bool quiet, bool verbose) {
    if (quiet || verbose) {
        logger().set_level(quiet ? spdlog::level::err : spdlog::level::debug);
    }
}

std::string without_controls(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        utf8proc_int32_t code = 0;
        const auto size = utf8proc_iterate(bytes_of(text).data(), std::ssize(text), &code);
        const std::string_view character = text.substr(0, size > 0 ? static_cast<std::size_t>(size) : 1);
        shown += size > 0 && !is_control(code) ? character : "?";
        text.remove_prefix(character.size());
    }
    return shown;
}

std::string shell_word(std::string_view word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=,+@%";
    if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) {
        return std::string(word);
    }
    const bool escapes = without_controls(word) != word;
    std::string quoted = escapes ? "$'" : "'";
    for (const char letter : word) {
        if (escapes && (letter < ' ' || letter > '~' || letter == '\'' || letter == '\\')) {
            quoted += "\\x" + encode_hex(bytes_of({&letter, 1}));
        } else {
            quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
        }
    }
    return quoted + "'";
}

std::string shown_name(const std::string& path) { return path == "-" ? "standard input" : path; }

Notes notes_for(const std::string& path) {
    const auto at = [&](spdlog::level::level_enum level) {
        return [=](const Phrase& text) { say(level, path, text.text(spell)); };
    };
    return {.warn_once =
                [=](const Phrase& phrase) {
                    if (const std::string text = phrase.text(spell); is_new(text)) {
                        say(spdlog::level::warn, "", text);
                    }
                },
            .warn = at(spdlog::level::warn),
            .tell = at(spdlog::level::info),
            .detail = at(spdlog::level::debug)};
}

std::string message_of(const Error& error) {
    const Refusal refusal = Refusal::of(error);
    return Phrase(refusal.problem, error.hint().empty() ? "" : "; ", refusal.fix).text(spell);
}

Explained explained(const std::exception_ptr& failure) {
    constexpr int io = static_cast<int>(Failure::io);
    try {
        std::rethrow_exception(failure);
    } catch (const Error& error) {
        return {static_cast<int>(error.failure()), without_controls(message_of(error)), Refusal::of(error).cause};
    } catch (const std::bad_alloc&) {
        return {io, "out of memory"};
    } catch (const std::exception& error) {
        return {io, without_controls(error.what())};
    }
}

void show_failure_of(const std::string& path, const std::exception_ptr& failure) {
    say(spdlog::level::err, path, explained(failure).text);
}

int reporting_errors(const std::string& path, const std::function<int()>& action) {
    try {
        return action();
    } catch (const std::exception&) {
        show_failure_of(path, std::current_exception());
        return explained(std::current_exception()).status;
    }
}

std::unique_lock<std::mutex> clear_screen_for_question() {
    std::unique_lock lock(screen);
    draw_status("");
    return lock;
}

void show_status(const std::string& text) {
    const std::scoped_lock lock(screen);
    draw_status(text);
}

} // namespace lanecrypt::app
