#include "os/posix/posix.hpp"

#include "base/text.hpp"

#include <lanecrypt/error.hpp>

#include <array>
#include <cerrno>
#include <climits>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/file.h>
#include <system_error>
#include <unistd.h>
#if __has_include(<sys/xattr.h>)
#include <sys/xattr.h>
#else // Zig's headers for macOS leave it out
extern "C" int fsetxattr(int, const char*, const void*, std::size_t, std::uint32_t position, int options);
extern "C" ssize_t fgetxattr(int, const char*, void*, std::size_t, std::uint32_t position, int options);
#endif

namespace lanecrypt {
namespace {

using posix::fail;

std::string hint_for(int error) {
    switch (error) {
    case ENOSPC:
    case EDQUOT:
        return "free some space, or write elsewhere";
    case EFBIG:
        return "raise the file size limit (see ulimit), or write elsewhere";
    case ENOENT:
    case ENOTDIR:
        return "check the path";
    case EACCES:
    case EPERM:
    case EROFS:
        return "check the permissions";
    case EISDIR:
        return "name a file";
    case EMFILE:
        return "raise the limit on open files (see ulimit)";
    case EPIPE:
        return "the reader at the other end has stopped";
    default:
        return {};
    }
}

// File systems with no permissions differ in how they say so.
bool is_unsupported(int error) {
    return error == EPERM || error == EACCES || error == ENOTSUP || error == ENOSYS || error == EINVAL;
}

FileKind kind_of(mode_t mode) {
    switch (mode & S_IFMT) {
    case S_IFREG:
        return FileKind::regular;
    case S_IFDIR:
        return FileKind::folder;
    case S_IFLNK:
        return FileKind::link;
    case S_IFBLK:
        return FileKind::disk;
    case S_IFIFO:
    case S_IFSOCK:
        return FileKind::pipe;
    default:
        return FileKind::other;
    }
}

#ifdef __APPLE__
constexpr std::array stat_times{&stat::st_atimespec, &stat::st_mtimespec, &stat::st_ctimespec};

int fsetxattr(int file, const char* name, const char* value, std::size_t size, int options) {
    return ::fsetxattr(file, name, value, size, 0, options);
}

ssize_t fgetxattr(int file, const char* name, void* value, std::size_t size) {
    return ::fgetxattr(file, name, value, size, 0, 0);
}

// Apple's fsync leaves the data in the drive's cache. It is the best there is only where F_FULLFSYNC is unknown.
int sync_to_disk(int file) {
    const int result = fcntl(file, F_FULLFSYNC);
    return result != 0 && (errno == ENOTSUP || errno == EINVAL || errno == ENOTTY || errno == ENODEV) ? fsync(file)
                                                                                                      : result;
}
#else
constexpr std::array stat_times{&stat::st_atim, &stat::st_mtim, &stat::st_ctim};

int sync_to_disk(int file) { return fsync(file); }
#endif

template <typename Examine, typename Subject>
std::optional<FileStatus> examined(Examine examine, Subject subject) {
    struct stat status{};
    return examine(subject, &status) == 0 ? std::optional(posix::described(status)) : std::nullopt;
}

} // namespace

void posix::fail(std::string_view action, std::string_view name) {
    const int error = errno;
    throw Error(Failure::io, concat("can't ", action, " ", name, ": ", std::generic_category().message(error)),
                hint_for(error));
}

FileStatus posix::described(const struct stat& status) {
    const auto time = [](timespec moment) { return FileTime{moment.tv_sec, moment.tv_nsec}; };
    return {{static_cast<std::uint64_t>(status.st_dev), status.st_ino},
            kind_of(status.st_mode),
            status.st_mode & 07777U,
            status.st_uid,
            status.st_gid,
            status.st_nlink,
            static_cast<std::uint64_t>(status.st_size),
            time(status.*stat_times[0]),
            time(status.*stat_times[1]),
            time(status.*stat_times[2])};
}

// NFS locks only what is open for writing.
Descriptor posix::lock_at(int folder, const std::string& path, const std::string& name) {
    for (const int access : {O_RDONLY, O_WRONLY}) {
        Descriptor file(openat(folder, path.c_str(), access | O_NONBLOCK | O_NOCTTY | O_CLOEXEC), name);
        if (file.is_open() && flock(file.number(), LOCK_EX | LOCK_NB) == 0) {
            return file;
        }
        const int error = errno;
        file = {};
        errno = error;
        if (error != EBADF && error != EACCES) {
            break;
        }
    }
    return {};
}

std::optional<FileStatus> status_of(const std::string& path) { return examined(stat, path.c_str()); }

std::optional<FileStatus> link_status_of(const std::string& path) { return examined(lstat, path.c_str()); }

std::optional<FileStatus> inherited_status(int number) { return examined(fstat, number); }

std::optional<FileStatus> status_for_writing(const std::string& path) {
    const auto status = status_of(path);
    if (!status && (errno != ENOENT || path.empty() || path.ends_with('/'))) {
        fail("write", path);
    }
    return status;
}

std::optional<int> descriptor_named(std::string_view path) {
    if (path == "/dev/stdout" || path == "/dev/stderr") {
        return path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO;
    }
    for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
        const auto number = path.starts_with(folder) ? parse_number(path.substr(folder.size())) : std::nullopt;
        if (number && *number <= INT_MAX) {
            return static_cast<int>(*number);
        }
    }
    return std::nullopt;
}

std::optional<std::string> link_target(const std::string& path) {
    std::array<char, PATH_MAX> target{};
    const ssize_t size = readlink(path.c_str(), target.data(), target.size());
    return size > 0 ? std::optional(std::string(target.data(), static_cast<std::size_t>(size))) : std::nullopt;
}

bool matches_glob(const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

void remove_file(const std::string& path, std::string_view name) {
    if (unlink(path.c_str()) != 0) {
        fail("remove", name);
    }
}

Descriptor::~Descriptor() {
    if (is_open()) {
        ::close(number_);
    }
}

Descriptor Descriptor::open(const std::string& path, Access access, std::string name) {
    const int flags =
        (access == Access::write ? O_WRONLY : O_RDONLY) | (access == Access::read_found ? O_NOFOLLOW | O_NONBLOCK : 0);
    int number = -1;
    while ((number = ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY)) < 0) {
        if (errno != EINTR) {
            fail("open", name);
        }
    }
    return {number, std::move(name)};
}

Descriptor Descriptor::inherited(int number, std::string name) {
    const int copy = fcntl(number, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) {
        fail("use", name);
    }
    return {copy, std::move(name)};
}

std::optional<Descriptor> Descriptor::locked(const std::string& path, const std::string& name) {
    Descriptor file = posix::lock_at(AT_FDCWD, path, name);
    if (!file.is_open() && errno != EWOULDBLOCK) {
        fail("lock", name);
    }
    return file.is_open() ? std::optional(std::move(file)) : std::nullopt;
}

// A descriptor inherited from another program may be non-blocking.
void Descriptor::wait_or_fail(short event, std::string_view action) const {
    if (errno == EAGAIN) {
        pollfd waiting{number_, event, 0};
        poll(&waiting, 1, -1);
    } else if (errno != EINTR) {
        fail(action, name_);
    }
}

std::size_t Descriptor::read_some(MutableBytes buffer) const {
    ssize_t size = 0;
    while ((size = ::read(number_, buffer.data(), buffer.size())) < 0) {
        wait_or_fail(POLLIN, "read");
    }
    return static_cast<std::size_t>(size);
}

bool Descriptor::await_input(std::chrono::milliseconds patience) const {
    pollfd waiting{number_, POLLIN, 0};
    return poll(&waiting, 1, static_cast<int>(patience.count())) != 0;
}

void Descriptor::write_all(ByteView bytes) const {
    while (!bytes.empty()) {
        errno = ENOSPC; // the meaning of a write that takes nothing
        const ssize_t size = ::write(number_, bytes.data(), bytes.size());
        if (size > 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(size));
        } else {
            wait_or_fail(POLLOUT, "write");
        }
    }
}

void Descriptor::seek(std::uint64_t position) const {
    if (lseek(number_, static_cast<off_t>(position), SEEK_SET) < 0) {
        fail("seek in", name_);
    }
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> Descriptor::extent() const {
    const FileStatus file = status();
    const off_t here = file.is_regular() || file.kind == FileKind::disk ? lseek(number_, 0, SEEK_CUR) : -1;
    if (here < 0) {
        return std::nullopt;
    }
    std::pair extent{static_cast<std::uint64_t>(here), file.size};
    if (file.kind == FileKind::disk) {
        extent.second = static_cast<std::uint64_t>(std::max<off_t>(0, lseek(number_, 0, SEEK_END)));
        seek(extent.first);
    }
    return extent;
}

void Descriptor::truncate(std::uint64_t size) const {
    if (ftruncate(number_, static_cast<off_t>(size)) != 0) {
        fail("write", name_);
    }
}

void Descriptor::sync() const {
    // EINVAL and ENOTSUP say that this kind of file has nothing to sync.
    while (sync_to_disk(number_) != 0 && errno != EINVAL && errno != ENOTSUP) {
        if (errno != EINTR) {
            fail("sync", name_);
        }
    }
}

void Descriptor::close() {
    if (is_open() && ::close(std::exchange(number_, -1)) != 0) {
        fail("close", name_);
    }
}

bool Descriptor::take_owner(const FileStatus& original) const {
    return fchown(number_, original.owner, original.group) == 0 ||
           fchown(number_, static_cast<uid_t>(-1), original.group) == 0;
}

void Descriptor::set_permissions(Permissions permissions) const {
    if (fchmod(number_, static_cast<mode_t>(permissions)) != 0 && !is_unsupported(errno)) {
        fail("set the permissions of", name_);
    }
}

// Rights that belonged to another owner or group aren't passed to ours.
void Descriptor::take_rights(const FileStatus& original) const {
    const Permissions lost_with_group = take_owner(original) ? 0 : S_ISGID | S_IRWXG;
    const Permissions lost_with_owner = status().owner == original.owner ? 0 : S_ISUID;
    set_permissions(original.permissions & ~(lost_with_group | lost_with_owner));
}

void Descriptor::take_times(const FileStatus& original) const {
    const std::array times{timespec{original.read.seconds, original.read.nanoseconds},
                           timespec{original.written.seconds, original.written.nanoseconds}};
    if (futimens(number_, times.data()) != 0) {
        fail("set the times of", name_);
    }
}

bool Descriptor::add_mark(const std::string& mark) const {
    return fsetxattr(number_, ("user." + mark).c_str(), "1", 1, 0) == 0;
}

bool Descriptor::has_mark(const std::string& mark) const {
    return fgetxattr(number_, ("user." + mark).c_str(), nullptr, 0) >= 0;
}

void Descriptor::hint_large_pipe() const {
#ifdef F_SETPIPE_SZ
    if (status().kind == FileKind::pipe) {
        fcntl(number_, F_SETPIPE_SZ, static_cast<int>(mebibyte));
    }
#endif
}

void Descriptor::hint_write_back() const {
#ifdef SYNC_FILE_RANGE_WRITE
    sync_file_range(number_, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void Descriptor::hint_drop_cache() const {
#ifdef POSIX_FADV_DONTNEED
    posix_fadvise(number_, 0, 0, POSIX_FADV_DONTNEED);
#endif
}

FileStatus Descriptor::status() const {
    const auto found = inherited_status(number_);
    if (!found) {
        fail("examine", name_);
    }
    return *found;
}

} // namespace lanecrypt
