#include "os/windows/windows.hpp"

#include "base/failure.hpp"
#include "os/terminal.hpp"

#include <algorithm>
#include <map>

namespace lanecrypt {
namespace {

using namespace windows;

// NtReadFile and NtWriteFile tell an empty message in a pipe from its end, which ReadFile doesn't everywhere.
template <typename Call, typename Span>
std::size_t transfer(Call call, HANDLE file, Span bytes, DWORD& error) {
    constexpr NTSTATUS pending = 0x103;
    IO_STATUS_BLOCK result{};
    const auto size = static_cast<ULONG>(std::min(bytes.size(), 16 * mebibyte));
    NTSTATUS status = call(file, nullptr, nullptr, nullptr, &result, bytes.data(), size, nullptr, nullptr);
    // A handle inherited from another program may be asynchronous.
    while (status == pending) {
        WaitForSingleObject(file, INFINITE);
        status = result.Status;
    }
    error = error_of(status);
    error = error == ERROR_MORE_DATA ? 0 : error;
    return error == 0 ? result.Information : 0;
}

LARGE_INTEGER large(std::uint64_t number) { return std::bit_cast<LARGE_INTEGER>(number); }

} // namespace

// Not while another program has it open to write.
void remove_file(const std::string& path, std::string_view name) {
    const Opening how{DELETE, FILE_NON_DIRECTORY_FILE | FILE_OPEN_REPARSE_POINT, FILE_SHARE_READ | FILE_SHARE_DELETE};
    Descriptor file = open_file(nullptr, path, how, std::string(name)).or_fail("remove", name);
    check(set_doomed(file, true), "remove", name);
    file.close();
}

Descriptor::~Descriptor() {
    if (is_open()) {
        CloseHandle(handle_of(number_));
    }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): other systems move it
Descriptor Descriptor::open(const std::string& path, Access access, std::string name) {
    const Opening how{static_cast<ACCESS_MASK>(access == Access::write ? FILE_GENERIC_WRITE : FILE_GENERIC_READ),
                      access == Access::read_found ? ULONG{FILE_OPEN_REPARSE_POINT} : 0};
    return open_file(nullptr, path, how, name).or_fail("open", name);
}

Descriptor Descriptor::inherited(int number, std::string name) {
    HANDLE copy = nullptr;
    check(error_unless(DuplicateHandle(GetCurrentProcess(), handle_of(number), GetCurrentProcess(), &copy, 0, FALSE,
                                       DUPLICATE_SAME_ACCESS)),
          "use", name);
    return descriptor_of(copy, std::move(name));
}

std::optional<Descriptor> Descriptor::locked(const std::string& path, const std::string& name) {
    Opened opened = open_file(nullptr, path, {FILE_GENERIC_READ}, name);
    const DWORD error = opened.error != 0 ? opened.error : lock(opened.file);
    if (error == ERROR_LOCK_VIOLATION || error == ERROR_DELETE_PENDING) {
        return std::nullopt;
    }
    check(error, "lock", name);
    return std::move(opened.file);
}

std::size_t Descriptor::read_some(MutableBytes buffer) const {
    if (is_terminal(number_)) {
        return read_console(handle_of(number_), buffer, name_);
    }
    std::size_t size = 0;
    for (DWORD error = 0; size == 0 && !buffer.empty();) {
        size = transfer(NtReadFile, handle_of(number_), buffer, error);
        if (error == ERROR_HANDLE_EOF || error == ERROR_BROKEN_PIPE) {
            break;
        }
        check(error, "read", name_);
    }
    return size;
}

// A pipe can't be waited for, only asked. A sleep may last 15 ms, so a busy writer is awaited without one.
bool Descriptor::await_input(std::chrono::milliseconds patience) const {
    using Clock = std::chrono::steady_clock;
    auto* const file = handle_of(number_);
    if (GetFileType(file) == FILE_TYPE_DISK) {
        return true;
    }
    const Clock::time_point start = Clock::now();
    for (DWORD waiting = 0; PeekNamedPipe(file, nullptr, 0, nullptr, &waiting, nullptr) != 0;) {
        const Clock::duration passed = Clock::now() - start;
        if (waiting > 0 || passed >= patience) {
            return waiting > 0;
        }
        Sleep(passed < std::chrono::milliseconds(2) ? 0 : 1);
    }
    // Where there is no asking, whoever can wait does so in the read.
    return GetLastError() == ERROR_BROKEN_PIPE || patience.count() > 0;
}

void Descriptor::write_all(ByteView bytes) const {
    if (is_terminal(number_)) {
        check(write_console(handle_of(number_), text_of(bytes)), "write", name_);
        return;
    }
    for (DWORD error = 0; !bytes.empty();) {
        const std::size_t size = transfer(NtWriteFile, handle_of(number_), bytes, error);
        check(error == 0 && size == 0 ? ERROR_DISK_FULL : error, "write", name_);
        bytes = bytes.subspan(size);
    }
}

void Descriptor::seek(std::uint64_t position) const {
    check(error_unless(SetFilePointerEx(handle_of(number_), large(position), nullptr, FILE_BEGIN)), "seek in", name_);
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> Descriptor::extent() const {
    const FileStatus file = status();
    LARGE_INTEGER here{};
    if (!file.is_regular() || SetFilePointerEx(handle_of(number_), {}, &here, FILE_CURRENT) == 0) {
        return std::nullopt;
    }
    return std::pair{std::bit_cast<std::uint64_t>(here), file.size};
}

void Descriptor::truncate(std::uint64_t size) const {
    FILE_END_OF_FILE_INFO end{large(size)};
    check(error_unless(SetFileInformationByHandle(handle_of(number_), FileEndOfFileInfo, &end, sizeof end)), "write",
          name_);
}

// Flushing needs either right to write. In a folder, the first adds files and the second folders.
void Descriptor::sync() const {
    const auto flush = [](HANDLE file) { return error_unless(FlushFileBuffers(file)); };
    DWORD error = with_access(*this, FILE_WRITE_DATA, flush);
    error = error == ERROR_ACCESS_DENIED ? with_access(*this, FILE_APPEND_DATA, flush) : error;
    // A server keeps its own folders.
    check(is_unsupported(error) && !status().is_regular() ? 0 : error, "sync", name_);
}

void Descriptor::close() {
    if (is_open()) {
        check(error_unless(CloseHandle(handle_of(std::exchange(number_, -1)))), "close", name_);
    }
}

// NOLINTBEGIN(*-to-static): no marks are kept here, and no hints given
bool Descriptor::add_mark(const std::string& /*mark*/) const { return false; }
bool Descriptor::has_mark(const std::string& /*mark*/) const { return false; }
void Descriptor::hint_large_pipe() const {}
void Descriptor::hint_write_back() const {}
void Descriptor::hint_drop_cache() const {}
// NOLINTEND(*-to-static)

// Only an administrator may flush a whole volume.
std::vector<std::exception_ptr> sync_together(std::span<const Descriptor* const> files) {
    std::map<const Descriptor*, std::exception_ptr> synced{{nullptr, nullptr}};
    std::vector<std::exception_ptr> failures;
    for (const Descriptor* file : files) {
        const auto [known, is_new] = synced.try_emplace(file);
        if (is_new) {
            known->second = failure_of([&] { file->sync(); });
        }
        failures.push_back(known->second);
    }
    return failures;
}

} // namespace lanecrypt
