#include "os/windows/windows.hpp"

#include "base/text.hpp"

#include <lanecrypt/error.hpp>

#include <algorithm>
#include <array>

namespace lanecrypt::windows {
namespace {

struct Meaning {
    DWORD error;
    std::string_view reason;
    std::string_view hint;
};

// In the words of the other systems, where they have the same failure.
constexpr auto meanings = std::to_array<Meaning>({
    {ERROR_FILE_NOT_FOUND, "No such file or directory", "check the path"},
    {ERROR_DIRECTORY, "Not a directory", "check the path"},
    {ERROR_ACCESS_DENIED, "Permission denied", "check that it isn't read-only or open in another program"},
    {ERROR_SHARING_VIOLATION, "another program has it open", "run again when that has closed it"},
    {ERROR_DISK_FULL, "No space left on device", "free some space, or write elsewhere"},
    {ERROR_BROKEN_PIPE, "Broken pipe", "the reader at the other end has stopped"},
    {ERROR_INVALID_HANDLE, "Bad file descriptor", ""},
    {is_a_folder, "Is a directory", "name a file"},
    {is_a_link, "it is a link, which might lead elsewhere", "remove the link"},
    {short_name, "that is the short name of another file", "choose another name"},
    {reserved_name, "Windows reserves that name",
     "avoid devices such as NUL and CON, any of <>:\"|?*, and a dot or a space at the end"},
});

std::string system_message(DWORD error) {
    std::array<wchar_t, 512> text{};
    const DWORD size =
        FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                       nullptr, error, 0, text.data(), text.size(), nullptr);
    const std::string message = narrowed({text.data(), size});
    return concat(message.substr(0, message.find_last_not_of(". \r\n") + 1), " (error ", error, ")");
}

} // namespace

DWORD error_of(NTSTATUS status) {
    // The system would turn the first two into ERROR_ACCESS_DENIED.
    switch (static_cast<ULONG>(status)) {
    case 0xC0000056:
        return ERROR_DELETE_PENDING;
    case 0xC00000BA:
        return is_a_folder;
    default:
        break;
    }
    const DWORD error = status >= 0 ? 0 : RtlNtStatusToDosError(status);
    if (error == ERROR_NO_DATA || error == ERROR_PIPE_NOT_CONNECTED) {
        return ERROR_BROKEN_PIPE;
    }
    return error == ERROR_PATH_NOT_FOUND ? ERROR_FILE_NOT_FOUND : error;
}

bool is_unsupported(DWORD error) {
    return error == ERROR_NOT_SUPPORTED || error == ERROR_INVALID_FUNCTION || error == ERROR_INVALID_PARAMETER;
}

void fail(DWORD error, std::string_view action, std::string_view name) {
    const auto* const known = std::ranges::find(meanings, error, &Meaning::error);
    const bool is_known = known != meanings.end();
    throw Error(Failure::io,
                concat("can't ", action, " ", name, ": ", is_known ? concat(known->reason) : system_message(error)),
                is_known ? concat(known->hint) : "");
}

} // namespace lanecrypt::windows
