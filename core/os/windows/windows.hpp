// What the files of this folder share. A Descriptor's number is a handle, as those fit 32 bits. No handle is 0, 1 or
// 2, so these still name the standard streams.
#pragma once

#include "os/file.hpp"

#include <functional>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#include <winternl.h>

// Only the driver kit's headers declare these.
extern "C" {
NTSTATUS NTAPI NtReadFile(HANDLE file, HANDLE event, void* routine, void* context, IO_STATUS_BLOCK* result, void* bytes,
                          ULONG size, LARGE_INTEGER* position, ULONG* key);
NTSTATUS NTAPI NtWriteFile(HANDLE file, HANDLE event, void* routine, void* context, IO_STATUS_BLOCK* result,
                           const void* bytes, ULONG size, LARGE_INTEGER* position, ULONG* key);
NTSTATUS NTAPI NtQueryAttributesFile(const OBJECT_ATTRIBUTES* name, FILE_BASIC_INFORMATION* found);
}

namespace lanecrypt::windows {

// errors.cpp

// Bit 29 is for an application's own codes.
enum : DWORD { reserved_name = 1U << 29U, short_name, is_a_link, is_a_folder };

// 0 for a success.
DWORD error_of(NTSTATUS status);
inline DWORD error_unless(BOOL success) { return success != 0 ? 0 : GetLastError(); }
// Whether the file system says that it has no such feature.
bool is_unsupported(DWORD error);
// An I/O Error, as in "can't ACTION NAME: reason".
[[noreturn]] void fail(DWORD error, std::string_view action, std::string_view name);
inline void check(DWORD error, std::string_view action, std::string_view name) {
    if (error != 0) {
        fail(error, action, name);
    }
}

// path.cpp

std::wstring widened(std::string_view text);
std::string narrowed(std::wstring_view text);
// False for a name that Windows takes for a device, a stream or another name.
bool is_allowed(std::string_view name);
// As the kernel takes it, at any length. Empty if a name in it isn't allowed.
std::optional<std::wstring> native_path(const std::string& path);
// With no link and no short name in it. Empty if the system can't tell.
std::string final_path(HANDLE file);

// opening.cpp

struct Opening {
    ACCESS_MASK access = 0;
    ULONG options = 0; // with FILE_OPEN_REPARSE_POINT, a link itself is opened
    ULONG sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    std::optional<Permissions> creating{};
};

struct Opened {
    Descriptor file;
    DWORD error = 0;
    bool is_link = false;

    [[nodiscard]] Descriptor or_fail(std::string_view action, std::string_view name) &&;
};

HANDLE handle_of(int number);
inline HANDLE handle_of(const Descriptor& file) { return handle_of(file.number()); }
// Takes ownership.
Descriptor descriptor_of(HANDLE handle, std::string name);

// `path` is a name in `folder`, or where that is null a path. `shown` is for messages.
Opened open_file(const Descriptor* folder, const std::string& path, Opening how, const std::string& shown);
// Calls `action`, which returns an error. If the handle lacks the right, calls it again on one that has it.
DWORD with_access(const Descriptor& file, ACCESS_MASK access, const std::function<DWORD(HANDLE)>& action);
// The lock keeps out only others who ask for it, and goes with the handle. ERROR_LOCK_VIOLATION if another has it.
DWORD lock(const Descriptor& file);
// The file goes when its last handle does, however the process ends.
DWORD set_doomed(const Descriptor& file, bool doomed);

// status.cpp

// As open_file. Empty, with `error` set, on a failure.
std::optional<FileStatus> examine(const Descriptor* folder, const std::string& path, ULONG options, DWORD& error);

// rights.cpp

// Null unless only the owner has permissions: the file then inherits its folder's rights.
void* security_for(Permissions permissions, bool is_folder);
void describe_rights(HANDLE file, FileStatus& status);

// terminal.cpp

std::size_t read_console(HANDLE console, MutableBytes buffer, std::string_view name);
DWORD write_console(HANDLE console, std::string_view text);
// Gives the console back as it was found.
void restore_console();

// new_file.cpp

// For a handler that will end the process: waits for a file that is being named, and lets no other start.
void stop_publishing();

} // namespace lanecrypt::windows
