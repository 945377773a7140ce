#include "os/folder.hpp"

#include "base/text.hpp"
#include "os/new_file.hpp"
#include "os/windows/windows.hpp"

namespace lanecrypt {
namespace {

using namespace windows;

std::string joined(const std::string& folder, const std::string& name) {
    return concat(folder, folder.ends_with('/') ? "" : "/", name);
}

Opened open_folder(const Descriptor* parent, const std::string& name, ULONG options, const std::string& path,
                   bool& readable) {
    const std::string shown = "the folder " + path;
    Opened opened = open_file(parent, name, {FILE_GENERIC_READ, FILE_DIRECTORY_FILE | options}, shown);
    readable = opened.error != ERROR_ACCESS_DENIED;
    return readable ? std::move(opened) : open_file(parent, name, {0, FILE_DIRECTORY_FILE | options}, shown);
}

} // namespace

Folder::Folder(const std::string& path, const std::string& purpose) : path_(path.empty() ? "." : path) {
    descriptor_ = open_folder(nullptr, path_, 0, path_, readable_).or_fail("create", purpose);
}

Folder::Folder(const Folder& parent, const std::string& name) : path_(joined(parent.path_, name)) {
    descriptor_ =
        open_folder(&parent.descriptor_, name, FILE_OPEN_REPARSE_POINT, path_, readable_).or_fail("write into", path_);
}

std::optional<FileStatus> Folder::status_of(const std::string& name) const {
    DWORD error = 0;
    const auto status = examine(&descriptor_, name, FILE_OPEN_REPARSE_POINT, error);
    // Another run's unfinished output is listed, but can't be opened.
    if (error == ERROR_DELETE_PENDING && NewFile::is_temporary(name)) {
        return FileStatus{.kind = FileKind::regular};
    }
    if (!status && error != ERROR_FILE_NOT_FOUND) {
        fail(error, "examine", joined(path_, name));
    }
    return status;
}

// The kernel knows no "..".
Folder Folder::above() const {
    Folder parent(split_path(final_path(handle_of(descriptor_))).first, path_);
    parent.path_ = path_.substr(0, path_.rfind('/'));
    return parent;
}

void Folder::list(const std::function<void(const std::string&)>& take) const {
    std::vector<std::uint64_t> entries(8 * kibibyte);
    const auto room = static_cast<DWORD>(std::span(entries).size_bytes());
    for (auto request = FileIdBothDirectoryRestartInfo;; request = FileIdBothDirectoryInfo) {
        const DWORD error =
            error_unless(GetFileInformationByHandleEx(handle_of(descriptor_), request, entries.data(), room));
        // An empty root has not even a dot.
        if (error == ERROR_NO_MORE_FILES || error == ERROR_FILE_NOT_FOUND) {
            return;
        }
        check(error, "read", "the folder");
        for (const Byte* at = reinterpret_cast<const Byte*>(entries.data()); at != nullptr;) {
            const auto& entry = *reinterpret_cast<const FILE_ID_BOTH_DIR_INFO*>(at);
            if (const std::string name = narrowed({entry.FileName, entry.FileNameLength / 2});
                name != "." && name != "..") {
                take(name);
            }
            at = entry.NextEntryOffset != 0 ? at + entry.NextEntryOffset : nullptr;
        }
    }
}

Descriptor Folder::open_file(const std::string& name, const std::string& shown) const {
    return windows::open_file(&descriptor_, name, {FILE_GENERIC_READ, FILE_OPEN_REPARSE_POINT}, shown)
        .or_fail("open", shown);
}

bool Folder::make_folder(const std::string& name, Permissions permissions) const {
    const DWORD error =
        windows::open_file(&descriptor_, name, {.options = FILE_DIRECTORY_FILE, .creating = permissions}, "").error;
    check(error == ERROR_ALREADY_EXISTS ? 0 : error, "create", "the folder " + name);
    return error == 0;
}

} // namespace lanecrypt
