#include "os/terminal.hpp"

#include "base/text.hpp"
#include "os/posix/posix.hpp"

#include <lanecrypt/error.hpp>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

namespace lanecrypt {
namespace {

constexpr std::string_view erase_line = "\r\033[K";
std::atomic<bool> status_shown = false;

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

class Silence {
public:
    explicit Silence(int terminal) {
        silent_settings = usual_settings;
        silent_settings.c_lflag = (usual_settings.c_lflag & ~tcflag_t{ECHO | ECHONL}) | ICANON | ISIG;
        silent_settings.c_iflag |= ICRNL;
        silenced_terminal = terminal;
        on_pause_ = std::signal(SIGTSTP, pause_with_echo);
        tcsetattr(terminal, TCSANOW, &silent_settings);
    }
    Silence(const Silence&) = delete;
    Silence& operator=(const Silence&) = delete;
    ~Silence() {
        std::signal(SIGTSTP, on_pause_);
        tcsetattr(silenced_terminal, TCSANOW, &usual_settings);
        silenced_terminal = -1;
    }

private:
    void (*on_pause_)(int) = nullptr;
};

} // namespace

bool is_terminal(int number) { return isatty(number) == 1; }

std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void write_message(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void draw_status(const std::string& text) {
    if (status_shown.exchange(!text.empty()) || !text.empty()) {
        write_message(concat(erase_line, text));
    }
}

std::optional<Secret> ask_terminal(const std::string& question) {
    const Descriptor terminal(open("/dev/tty", O_RDWR | O_NOCTTY | O_CLOEXEC), "the terminal");
    if (!terminal.is_open() || tcgetattr(terminal.number(), &usual_settings) != 0) {
        return std::nullopt;
    }
    const Silence silence(terminal.number());
    // The terminal driver drops what doesn't fit its line, without a word.
    constexpr std::size_t longest_line = 4095;
    terminal.write_all(bytes_of(question));
    Secret line(longest_line);
    std::size_t size = 0;
    bool ended = false;
    while (size < line.size() && !ended && terminal.read_some(line.bytes().subspan(size, 1)) == 1) {
        ended = line.data()[size] == '\n';
        size += ended ? 0 : 1;
    }
    terminal.write_all(bytes_of("\n"));
    if (size == longest_line) {
        tcflush(terminal.number(), TCIFLUSH);
        throw Error(Failure::usage, "the passphrase is too long for a terminal", "put it in a file");
    }
    if (!ended) {
        throw Error(Failure::usage, "no passphrase was given");
    }
    line.shrink(size);
    return line;
}

void posix::restore_terminal() {
    if (const int terminal = silenced_terminal; terminal >= 0) {
        tcflush(terminal, TCIFLUSH);
        tcsetattr(terminal, TCSANOW, &usual_settings);
        [[maybe_unused]] const ssize_t written = write(terminal, "\n", 1);
    }
    if (status_shown) {
        [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, erase_line.data(), erase_line.size());
    }
}

} // namespace lanecrypt
