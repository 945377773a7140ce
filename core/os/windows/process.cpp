#include "os/process.hpp"

#include "os/path.hpp"
#include "os/windows/windows.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

// How the C runtime splits the command line for wmain().
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __wgetmainargs(int* count, wchar_t*** words, wchar_t*** variables, int wildcards, int* new_mode);

namespace lanecrypt {
namespace {

using namespace windows;

// The system then ends the process, and removes its unfinished files.
BOOL WINAPI tidy_up(DWORD /*event*/) {
    stop_publishing();
    restore_console();
    return FALSE;
}

} // namespace

void prepare_process() {
    // With no report of a crash there is no dump of the keys.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    // The working folder may be anybody's.
    SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    SetConsoleCtrlHandler(tidy_up, TRUE);
}

void abandon_process(const char* message, int status) {
    tidy_up(CTRL_CLOSE_EVENT);
    std::fputs(message, stderr);
    std::fflush(stderr);
    std::_Exit(status);
}

std::span<char*> arguments(int /*count*/, char** /*words*/) {
    static std::vector<std::string> texts;
    static std::vector<char*> words;
    int count = 0;
    int new_mode = 0;
    wchar_t** wide = nullptr;
    wchar_t** variables = nullptr;
    if (__wgetmainargs(&count, &wide, &variables, 0, &new_mode) < 0) {
        throw std::bad_alloc();
    }
    std::transform(wide + std::min(count, 1), wide + count, std::back_inserter(texts), narrowed);
    std::ranges::transform(texts, std::back_inserter(words), [](std::string& text) { return text.data(); });
    return words;
}

// Windows allows millions.
std::size_t spare_descriptors() { return 2048; }

std::optional<std::string_view> environment(const std::string& variable) {
    static std::mutex mutex;
    static std::map<std::string, std::string> values;
    const std::wstring name = widened(variable);
    std::wstring value(GetEnvironmentVariableW(name.c_str(), nullptr, 0), 0);
    if (value.empty()) {
        return std::nullopt;
    }
    value.resize(GetEnvironmentVariableW(name.c_str(), value.data(), static_cast<DWORD>(value.size())));
    const std::scoped_lock lock(mutex);
    return values.try_emplace(variable, narrowed(value)).first->second;
}

std::string temporary_folder() {
    std::wstring usual(MAX_PATH + 1, 0);
    usual.resize(GetTempPathW(MAX_PATH + 1, usual.data()));
    const std::string_view chosen = environment("TMPDIR").value_or("");
    return portable_path(chosen.empty() ? narrowed(usual) : chosen);
}

unsigned available_cores() { return std::max(1U, std::thread::hardware_concurrency()); }

void hint_other_core(std::thread& /*thread*/) {}

} // namespace lanecrypt
