// The console is read and written in UTF-16, so its code page neither matters nor changes.
#include "os/terminal.hpp"

#include "base/failure.hpp"
#include "base/text.hpp"
#include "os/windows/windows.hpp"

#include <lanecrypt/error.hpp>

#include <algorithm>
#include <atomic>
#include <mutex>

namespace lanecrypt {
namespace {

using namespace windows;

constexpr std::size_t longest_line = 4095;

// Shared with the handler of Ctrl-C. The mode is written before the handle is published.
std::atomic<HANDLE> silenced_console = nullptr;
DWORD usual_mode = 0;
std::atomic<std::size_t> status_size = 0;

class Silence {
public:
    explicit Silence(HANDLE console) {
        silenced_console = console;
        const DWORD mode = (usual_mode & ~DWORD{ENABLE_ECHO_INPUT}) | ENABLE_LINE_INPUT | ENABLE_PROCESSED_INPUT;
        check(error_unless(SetConsoleMode(console, mode)), "silence", "the terminal");
    }
    Silence(const Silence&) = delete;
    Silence& operator=(const Silence&) = delete;
    ~Silence() { SetConsoleMode(silenced_console.exchange(nullptr), usual_mode); }
};

Descriptor open_console(const wchar_t* name) {
    return descriptor_of(CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                                     OPEN_EXISTING, 0, nullptr),
                         "the terminal");
}

// In UTF-8, with a plain line feed. Ctrl-D ends it with none, and so does Ctrl-Z followed by Enter.
Secret read_line(HANDLE console, std::string_view name) {
    constexpr DWORD room = 2 * longest_line;
    constexpr wchar_t control_d = 4;
    constexpr wchar_t control_z = 26;
    Secret typed(room * sizeof(wchar_t));
    auto* const wide = reinterpret_cast<wchar_t*>(typed.data());
    CONSOLE_READCONSOLE_CONTROL control{sizeof control, 0, 1U << control_d, 0};
    DWORD count = 0;
    check(error_unless(ReadConsoleW(console, wide, room, &count, &control)), "read", name);
    // Ctrl-C gives nothing too, before its handler has run. That mustn't pass for the end of the input.
    check(count == 0 ? ERROR_OPERATION_ABORTED : 0, "read", name);
    const wchar_t* const end = std::find_if(wide, std::remove(wide, wide + count, L'\r'),
                                            [](wchar_t code) { return code == control_d || code == control_z; });
    Secret line(std::size_t{3} * room);
    line.shrink(static_cast<std::size_t>(WideCharToMultiByte(CP_UTF8, 0, wide, static_cast<int>(end - wide),
                                                             reinterpret_cast<char*>(line.data()), 3 * room, nullptr,
                                                             nullptr)));
    return line;
}

// How many bytes at the end are the start of a character.
std::size_t unfinished_size(std::string_view text) {
    for (std::size_t size = 1; size <= std::min<std::size_t>(3, text.size()); ++size) {
        if (const int length = std::countl_one(static_cast<Byte>(text[text.size() - size])); length != 1) {
            return std::cmp_greater(length, size) ? size : 0;
        }
    }
    return 0;
}

} // namespace

std::size_t windows::read_console(HANDLE console, MutableBytes buffer, std::string_view name) {
    static Secret line;
    static ByteView unread;
    if (unread.empty()) {
        line = read_line(console, name);
        unread = line.view();
    }
    const std::size_t size = std::min(buffer.size(), unread.size());
    copy_bytes(unread.first(size), buffer.data());
    unread = unread.subspan(size);
    return size;
}

DWORD windows::write_console(HANDLE console, std::string_view text) {
    static std::mutex mutex;
    static std::string unwritten;
    const std::scoped_lock lock(mutex);
    for (constexpr std::size_t piece = 8 * kibibyte; !text.empty(); text.remove_prefix(std::min(piece, text.size()))) {
        unwritten += text.substr(0, piece);
        const std::size_t whole = unwritten.size() - unfinished_size(unwritten);
        const std::wstring wide = widened(unwritten.substr(0, whole));
        unwritten.erase(0, whole);
        if (DWORD count = 0;
            WriteConsoleW(console, wide.data(), static_cast<DWORD>(wide.size()), &count, nullptr) == 0) {
            return GetLastError();
        }
    }
    return 0;
}

bool is_terminal(int number) {
    DWORD mode = 0;
    return GetFileType(handle_of(number)) == FILE_TYPE_CHAR && GetConsoleMode(handle_of(number), &mode) != 0;
}

std::size_t terminal_width() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    const bool known = GetConsoleScreenBufferInfo(handle_of(standard_error), &screen) != 0;
    return known ? static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left + 1) : 80;
}

void write_message(std::string_view text) {
    failure_of([&] { Descriptor::inherited(standard_error, "standard error").write_all(bytes_of(text)); });
}

// Older consoles have no code that erases a line.
void draw_status(const std::string& text) {
    if (const std::size_t shown = status_size.exchange(text.size()); shown > 0 || !text.empty()) {
        write_message(concat("\r", std::string(shown, ' '), "\r", text));
    }
}

std::optional<Secret> ask_terminal(const std::string& question) {
    const Descriptor keyboard = open_console(L"CONIN$");
    const Descriptor screen = open_console(L"CONOUT$");
    if (!screen.is_open() || GetConsoleMode(handle_of(keyboard), &usual_mode) == 0) {
        return std::nullopt;
    }
    const Silence silence(handle_of(keyboard));
    screen.write_all(bytes_of(question));
    Secret line = read_line(handle_of(keyboard), "the terminal");
    screen.write_all(bytes_of("\n"));
    if (line.size() > longest_line) {
        throw Error(Failure::usage, "the passphrase is too long for a terminal", "put it in a file");
    }
    if (!text_of(line.view()).ends_with('\n')) {
        throw Error(Failure::usage, "no passphrase was given");
    }
    line.shrink(line.size() - 1);
    return line;
}

void windows::restore_console() {
    if (auto* const console = silenced_console.load(); console != nullptr) {
        FlushConsoleInputBuffer(console);
        SetConsoleMode(console, usual_mode);
    }
    draw_status("");
}

} // namespace lanecrypt
