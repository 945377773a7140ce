// Every file is opened by NtCreateFile, as only that takes a name relative to an open folder.
#include "os/windows/windows.hpp"

#include <array>

namespace lanecrypt::windows {
namespace {

// Both results point into the arguments.
UNICODE_STRING counted_text(std::wstring& name) {
    return {static_cast<USHORT>(2 * name.size()), static_cast<USHORT>(2 * name.size()), name.data()};
}

OBJECT_ATTRIBUTES object_named(HANDLE folder, UNICODE_STRING& name) {
    OBJECT_ATTRIBUTES object{};
    object.Length = sizeof object;
    object.RootDirectory = folder;
    object.ObjectName = &name;
    object.Attributes = OBJ_CASE_INSENSITIVE;
    return object;
}

Opened open_object(HANDLE folder, std::wstring name, const Opening& how, const std::string& shown) {
    if (name.size() > UNICODE_STRING_MAX_CHARS) {
        return {{}, ERROR_FILENAME_EXCED_RANGE};
    }
    const bool is_folder = (how.options & FILE_DIRECTORY_FILE) != 0;
    UNICODE_STRING text = counted_text(name);
    OBJECT_ATTRIBUTES object = object_named(folder, text);
    object.SecurityDescriptor = how.creating ? security_for(*how.creating, is_folder) : nullptr;
    HANDLE handle = nullptr;
    IO_STATUS_BLOCK result{};
    const DWORD error = error_of(NtCreateFile(&handle, how.access | FILE_READ_ATTRIBUTES | SYNCHRONIZE, &object,
                                              &result, nullptr, 0, how.sharing, how.creating ? FILE_CREATE : FILE_OPEN,
                                              how.options | FILE_SYNCHRONOUS_IO_NONALERT, nullptr, 0));
    return {error == 0 ? descriptor_of(handle, shown) : Descriptor(), error};
}

// Wine shows its links only when it is asked by a full path.
bool is_named_as_reparse_point(HANDLE folder, const std::string& path) {
    std::wstring name =
        native_path(folder != nullptr ? final_path(folder) + "/" + path : path).value_or(std::wstring());
    UNICODE_STRING text = counted_text(name);
    const OBJECT_ATTRIBUTES object = object_named(nullptr, text);
    FILE_BASIC_INFORMATION found{};
    return NtQueryAttributesFile(&object, &found) >= 0 && (found.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
}

} // namespace

Descriptor Opened::or_fail(std::string_view action, std::string_view name) && {
    check(is_link ? DWORD{is_a_link} : error, action, name);
    return std::move(file);
}

HANDLE handle_of(int number) {
    constexpr std::array streams{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    if (number >= 0 && number <= standard_error) {
        auto* const stream = GetStdHandle(streams.at(static_cast<std::size_t>(number)));
        return std::bit_cast<std::intptr_t>(stream) == -1 ? nullptr : stream;
    }
    // The system would ignore the low bits, and take -1 for this process.
    return number % 4 == 0 ? std::bit_cast<HANDLE>(std::intptr_t{number}) : nullptr;
}

Descriptor descriptor_of(HANDLE handle, std::string name) {
    return {static_cast<int>(std::bit_cast<std::intptr_t>(handle)), std::move(name)};
}

Opened open_file(const Descriptor* folder, const std::string& path, Opening how, const std::string& shown) {
    if (path.empty()) {
        return {{}, ERROR_FILE_NOT_FOUND};
    }
    const auto name = folder == nullptr ? native_path(path) : std::optional(widened(path));
    if (!name || (folder != nullptr && !is_allowed(path))) {
        return {{}, reserved_name};
    }
    auto* const place = folder != nullptr ? handle_of(*folder) : nullptr;
    Opened opened = open_object(place, *name, how, shown);
    if (opened.error != 0 || (how.options & FILE_OPEN_REPARSE_POINT) == 0) {
        return opened;
    }
    FILE_ATTRIBUTE_TAG_INFO tag{};
    GetFileInformationByHandleEx(handle_of(opened.file), FileAttributeTagInfo, &tag, sizeof tag);
    if ((tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
        opened.is_link = (tag.FileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 && is_named_as_reparse_point(place, path);
    } else if (IsReparseTagNameSurrogate(tag.ReparseTag) != 0) {
        opened.is_link = true;
    } else {
        // It leads to no other name: a driver keeps its bytes deduplicated, compressed or in the cloud, and must be
        // let in to fetch them.
        how.options &= ~ULONG{FILE_OPEN_REPARSE_POINT};
        Opened real = open_object(place, *name, how, shown);
        real.is_link = real.error == 0 && real.file.status().identity != opened.file.status().identity;
        return real;
    }
    return opened;
}

DWORD with_access(const Descriptor& file, ACCESS_MASK access, const std::function<DWORD(HANDLE)>& action) {
    if (const DWORD error = action(handle_of(file)); error != ERROR_ACCESS_DENIED) {
        return error;
    }
    const Opened again = open_object(handle_of(file), {}, {.access = access}, "");
    return again.error != 0 ? again.error : action(handle_of(again.file));
}

// Locked bytes can't be read, so this one is past the end of any file.
DWORD lock(const Descriptor& file) {
    OVERLAPPED place{};
    place.OffsetHigh = 0x7fffffff;
    return error_unless(
        LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place));
}

DWORD set_doomed(const Descriptor& file, bool doomed) {
    FILE_DISPOSITION_INFO fate{static_cast<BOOLEAN>(doomed)};
    return error_unless(SetFileInformationByHandle(handle_of(file), FileDispositionInfo, &fate, sizeof fate));
}

} // namespace lanecrypt::windows
