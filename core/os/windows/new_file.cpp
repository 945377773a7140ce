// Every file has a name on Windows. This one's is temporary, and it is doomed from the start, so the system removes it
// even if the process is killed. It is spared only for the moment in which it is renamed.
#include "os/new_file.hpp"

#include "base/text.hpp"
#include "os/windows/windows.hpp"

#include <mutex>

namespace lanecrypt {
namespace {

using namespace windows;

std::mutex publishing;

// A share may let a user write files, but not change their rights.
Opened create(const Folder& folder, const std::string& name, Permissions permissions, const std::string& shown) {
    Opening how{GENERIC_READ | GENERIC_WRITE | DELETE | WRITE_DAC, FILE_NON_DIRECTORY_FILE, FILE_SHARE_READ,
                permissions};
    Opened made = open_file(&folder.descriptor(), name, how, shown);
    how.access &= ~ACCESS_MASK{WRITE_DAC};
    return made.error == ERROR_ACCESS_DENIED ? open_file(&folder.descriptor(), name, how, shown) : std::move(made);
}

DWORD rename(const Descriptor& file, const Folder& folder, const std::wstring& name, bool replacing) {
    std::vector<FILE_RENAME_INFO> room(2 + (2 * name.size() / sizeof(FILE_RENAME_INFO)));
    FILE_RENAME_INFO& request = room[0];
    request.RootDirectory = handle_of(folder.descriptor());
    request.FileNameLength = static_cast<DWORD>(2 * name.size());
    std::memcpy(reinterpret_cast<Byte*>(room.data()) + offsetof(FILE_RENAME_INFO, FileName), name.data(),
                request.FileNameLength);
    const auto attempt = [&](int kind, DWORD flags) {
        request.Flags = flags;
        IO_STATUS_BLOCK result{};
        return error_of(NtSetInformationFile(handle_of(file), &result, room.data(),
                                             static_cast<ULONG>(std::span(room).size_bytes()),
                                             static_cast<FILE_INFORMATION_CLASS>(kind)));
    };
    const DWORD error = attempt(FileRenameInformation, replacing ? 1 : 0);
    // The newer request also replaces a file that is being read, as by a virus scanner. Only NTFS and ReFS know it.
    constexpr int newer_request = 65;
    constexpr DWORD replace_as_posix_does = 3;
    return replacing && error == ERROR_ACCESS_DENIED && attempt(newer_request, replace_as_posix_does) == 0 ? 0 : error;
}

// REPORT~1.TXT may stand for a file that the checks on names never saw.
bool is_short_name(const Folder& folder, const std::string& name) {
    if (name.find('~') == std::string::npos || !folder.status_of(name)) {
        return false;
    }
    bool is_listed = false;
    folder.list([&](const std::string& entry) { is_listed = is_listed || lower_case(entry) == lower_case(name); });
    return !is_listed;
}

} // namespace

// The system removes the name here.
class TemporaryName {};

const bool NewFile::replaces_open_files = false;

NewFile::NewFile(const Folder& folder, std::string name, Permissions permissions, std::string shown)
    : folder_(folder), name_(std::move(name)), shown_(std::move(shown)) {
    check(name_.empty() || is_allowed(name_) ? 0 : DWORD{reserved_name}, "create", shown_);
    Opened made = create(folder, temporary_for(name_), permissions, shown_);
    if (made.error == ERROR_ALREADY_EXISTS || made.error == ERROR_DELETE_PENDING) {
        made = create(folder, temporary_for(""), permissions, shown_);
    }
    descriptor_ = std::move(made).or_fail("create", shown_);
    check(set_doomed(descriptor_, true), "create", shown_);
    // So that a walk doesn't take it for a leftover.
    lock(descriptor_);
}

NewFile::~NewFile() = default;

Descriptor NewFile::scratch(const Folder& folder, const std::string& shown) {
    return std::move(NewFile(folder, "", 0600, shown).descriptor());
}

bool NewFile::publish(bool replacing) {
    check(replacing && is_short_name(folder_, name_) ? DWORD{short_name} : 0, "replace", shown_);
    const std::wstring name = widened(name_);
    const std::scoped_lock lock(publishing);
    check(set_doomed(descriptor_, false), "create", shown_);
    const DWORD error = rename(descriptor_, folder_, name, replacing);
    if (error != 0) {
        set_doomed(descriptor_, true);
    }
    check(error == ERROR_ALREADY_EXISTS && !replacing ? 0 : error, replacing ? "replace" : "create", shown_);
    return error == 0;
}

// While its owner lives, nobody else may open it to remove it.
void NewFile::remove_leftover(const Folder& folder, const std::string& output) {
    const Opened found = open_file(&folder.descriptor(), temporary_for(output),
                                   {DELETE, FILE_NON_DIRECTORY_FILE | FILE_OPEN_REPARSE_POINT}, "");
    if (found.error == 0 && !found.is_link) {
        set_doomed(found.file, true);
    }
}

void windows::stop_publishing() { publishing.lock(); }

} // namespace lanecrypt
