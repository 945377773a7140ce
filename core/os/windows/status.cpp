#include "os/windows/windows.hpp"

namespace lanecrypt {
namespace {

using namespace windows;

// Windows counts tenths of a microsecond from 1601.
constexpr std::int64_t ticks_in_a_second = 10'000'000;
constexpr std::int64_t seconds_before_1970 = 11'644'473'600;

FileTime time_of(LARGE_INTEGER ticks) {
    return {(ticks.QuadPart / ticks_in_a_second) - seconds_before_1970, ticks.QuadPart % ticks_in_a_second * 100};
}

std::int64_t ticks_of(FileTime time) {
    return ((time.seconds + seconds_before_1970) * ticks_in_a_second) + (time.nanoseconds / 100);
}

std::uint64_t joined(DWORD high, DWORD low) { return (std::uint64_t{high} << 32U) | low; }

// ReFS needs 128 bits to tell its files apart, and some network drives don't number theirs.
FileIdentity identity_of(HANDLE file, const BY_HANDLE_FILE_INFORMATION& facts) {
    FileIdentity identity{facts.dwVolumeSerialNumber, joined(facts.nFileIndexHigh, facts.nFileIndexLow)};
    if (FILE_ID_INFO id{}; GetFileInformationByHandleEx(file, FileIdInfo, &id, sizeof id) != 0) {
        identity = {(identity.device << 32U) ^ load_le<std::uint64_t>(&id.FileId.Identifier[8]),
                    load_le<std::uint64_t>(&id.FileId.Identifier[0])};
    }
    if (identity.inode == 0 || identity.inode == ~std::uint64_t{0}) {
        identity.inode = std::hash<std::string>{}(final_path(file));
    }
    return identity;
}

std::optional<FileStatus> described(HANDLE file, DWORD& error) {
    const DWORD type = GetFileType(file);
    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR) {
        return FileStatus{.kind = type == FILE_TYPE_PIPE ? FileKind::pipe : FileKind::other};
    }
    BY_HANDLE_FILE_INFORMATION facts{};
    FILE_BASIC_INFO times{};
    if (GetFileInformationByHandle(file, &facts) == 0 ||
        GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times) == 0) {
        error = GetLastError();
        return std::nullopt;
    }
    FileStatus status{.identity = identity_of(file, facts),
                      .kind = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::folder
                                                                                       : FileKind::regular,
                      .links = facts.nNumberOfLinks,
                      .size = joined(facts.nFileSizeHigh, facts.nFileSizeLow),
                      .read = time_of(times.LastAccessTime),
                      .written = time_of(times.LastWriteTime),
                      .touched = time_of(times.ChangeTime)};
    describe_rights(file, status);
    return status;
}

} // namespace

std::optional<FileStatus> windows::examine(const Descriptor* folder, const std::string& path, ULONG options,
                                           DWORD& error) {
    Opened opened = open_file(folder, path, {READ_CONTROL, options}, "");
    if (opened.error == ERROR_ACCESS_DENIED) {
        opened = open_file(folder, path, {0, options}, "");
    }
    error = opened.error;
    auto status = error == 0 ? described(handle_of(opened.file), error) : std::nullopt;
    if (status && opened.is_link) {
        status->kind = FileKind::link;
    }
    return status;
}

std::optional<FileStatus> status_of(const std::string& path) {
    DWORD error = 0;
    return examine(nullptr, path, 0, error);
}

std::optional<FileStatus> link_status_of(const std::string& path) {
    DWORD error = 0;
    return examine(nullptr, path, FILE_OPEN_REPARSE_POINT, error);
}

std::optional<FileStatus> inherited_status(int number) {
    DWORD error = 0;
    return described(handle_of(number), error);
}

std::optional<FileStatus> status_for_writing(const std::string& path) {
    DWORD error = 0;
    const auto status = examine(nullptr, path, 0, error);
    if (!status && (error != ERROR_FILE_NOT_FOUND || path.empty() || path.ends_with('/'))) {
        fail(error, "write", path);
    }
    return status;
}

FileStatus Descriptor::status() const {
    DWORD error = 0;
    const auto found = described(handle_of(number_), error);
    if (!found) {
        fail(error, "examine", name_);
    }
    return *found;
}

void Descriptor::take_times(const FileStatus& original) const {
    FILE_BASIC_INFO times{};
    times.LastAccessTime.QuadPart = ticks_of(original.read);
    times.LastWriteTime.QuadPart = ticks_of(original.written);
    const auto set = [&](HANDLE file) {
        return error_unless(SetFileInformationByHandle(file, FileBasicInfo, &times, sizeof times));
    };
    check(with_access(*this, FILE_WRITE_ATTRIBUTES, set), "set the times of", name_);
}

} // namespace lanecrypt
