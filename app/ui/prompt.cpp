#include "ui/prompt.hpp"

#include "stream/descriptor.hpp"
#include "ui/messages.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace lanecrypt::app {
namespace {

// Shared with signal handlers. The settings are written before the descriptor is published.
std::atomic<int> silenced_terminal = -1;
termios usual_settings;
termios silent_settings;
constexpr std::string_view reminder = "Type the passphrase from its start: ";

// Ctrl-Z hands the terminal back as it was, and silences it again after "fg".
extern "C" void pause_with_echo(int /*number*/) {
    const int saved = errno;
    const int terminal = silenced_terminal;
    tcsetattr(terminal, TCSANOW, &usual_settings);
    std::raise(SIGSTOP);
    tcsetattr(terminal, TCSANOW, &silent_settings);
    [[maybe_unused]] const ssize_t written = write(terminal, reminder.data(), reminder.size());
    errno = saved;
}

class SilentTerminal {
public:
    explicit SilentTerminal(bool renewed) : terminal_(open("/dev/tty", O_RDWR | O_NOCTTY | O_CLOEXEC), "the terminal") {
        if (!terminal_.is_open() || tcgetattr(terminal_.number(), &usual_settings) != 0) {
            throw Error(Failure::usage, concat("no terminal to ask for the ", renewed ? "new " : "", "passphrase on"),
                        Phrase("give ", setting::passphrase_file, ", ", setting::passphrase_env, ", ",
                               setting::passphrase_fd, " or ", setting::key_file)
                            .on(renewed ? Side::renewed : Side::main)
                            .text(spell));
        }
        silent_settings = usual_settings;
        silent_settings.c_lflag = (usual_settings.c_lflag & ~tcflag_t{ECHO | ECHONL}) | ICANON | ISIG;
        silent_settings.c_iflag |= ICRNL;
        silenced_terminal = terminal_.number();
        on_pause_ = std::signal(SIGTSTP, pause_with_echo);
        tcsetattr(terminal_.number(), TCSANOW, &silent_settings);
    }
    SilentTerminal(const SilentTerminal&) = delete;
    SilentTerminal& operator=(const SilentTerminal&) = delete;

    ~SilentTerminal() {
        std::signal(SIGTSTP, on_pause_);
        tcsetattr(terminal_.number(), TCSANOW, &usual_settings);
        silenced_terminal = -1;
    }

    [[nodiscard]] Secret ask(const std::string& question) const {
        // The terminal driver drops what doesn't fit its line, without a word.
        constexpr std::size_t longest_line = 4095;
        terminal_.write_all(bytes_of(question));
        Secret line(longest_line);
        std::size_t size = 0;
        bool ended = false;
        while (size < line.size() && !ended && terminal_.read_some(line.bytes().subspan(size, 1)) == 1) {
            ended = line.data()[size] == '\n';
            size += ended ? 0 : 1;
        }
        terminal_.write_all(bytes_of("\n"));
        if (size == longest_line) {
            tcflush(terminal_.number(), TCIFLUSH);
            throw Error(Failure::usage, "the passphrase is too long for a terminal", "put it in a file");
        }
        if (!ended) {
            throw Error(Failure::usage, "no passphrase was given");
        }
        line.shrink(size);
        return line;
    }

private:
    Descriptor terminal_;
    void (*on_pause_)(int) = nullptr;
};

} // namespace

Secret ask_passphrase(bool renewed, bool twice) {
    static bool asked_before = false;
    const auto lock = clear_screen_for_question();
    const SilentTerminal terminal(renewed);
    const std::string what = renewed ? "New passphrase" : "Passphrase";
    const bool is_retry = !twice && std::exchange(asked_before, true);
    Secret passphrase = terminal.ask((is_retry ? "That didn't open it. " : "") + what + ": ");
    // Other tools' files may have an empty one.
    if (passphrase.empty() && twice) {
        throw Error(Failure::usage, "the passphrase is empty");
    }
    if (twice && !equal_in_constant_time(passphrase.view(), terminal.ask(what + " again: ").view())) {
        throw Error(Failure::usage, "the two passphrases don't match", "try again");
    }
    return passphrase;
}

void restore_echo_in_handler() {
    if (const int terminal = silenced_terminal; terminal >= 0) {
        tcflush(terminal, TCIFLUSH);
        tcsetattr(terminal, TCSANOW, &usual_settings);
        [[maybe_unused]] const ssize_t written = write(terminal, "\n", 1);
    }
}

} // namespace lanecrypt::app
