#include "os/folder.hpp"

#include "base/text.hpp"
#include "os/posix/posix.hpp"

#include <lanecrypt/error.hpp>

#include <array>
#include <cerrno>
#include <climits>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <unistd.h>

namespace lanecrypt {

Folder::Folder(const std::string& path, const std::string& purpose) : path_(path.empty() ? "." : path) {
    if (!open(AT_FDCWD, path_, 0)) {
        posix::fail("create", purpose);
    }
}

Folder::Folder(const Folder& parent, const std::string& name)
    : path_(concat(parent.path_, parent.path_.ends_with('/') ? "" : "/", name)) {
    if (open(parent.descriptor_.number(), name, O_NOFOLLOW)) {
        return;
    }
    const int error = errno;
    if (const auto found = parent.status_of(name); found && found->kind == FileKind::link) {
        throw Error(Failure::io, concat("can't write into ", path_, ": it is a link, which might lead elsewhere"),
                    "remove the link");
    }
    errno = error;
    posix::fail("write into", path_);
}

bool Folder::open(int parent, const std::string& name, int flags) {
    int number = openat(parent, name.c_str(), flags | O_RDONLY | O_DIRECTORY | O_CLOEXEC);
#ifdef O_PATH
    if (number < 0 && errno == EACCES) {
        readable_ = false;
        number = openat(parent, name.c_str(), flags | O_PATH | O_DIRECTORY | O_CLOEXEC);
    }
#endif
    if (number >= 0) {
        descriptor_ = {number, "the folder " + path_};
    }
    return number >= 0;
}

std::optional<FileStatus> Folder::status_of(const std::string& name) const {
    struct stat status{};
    if (fstatat(descriptor_.number(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) {
        return posix::described(status);
    }
    if (errno != ENOENT) {
        posix::fail("examine", concat(path_, path_.ends_with('/') ? "" : "/", name));
    }
    return std::nullopt;
}

Folder Folder::above() const {
    Folder parent(*this, "..");
    parent.path_ = path_.substr(0, path_.rfind('/'));
    return parent;
}

void Folder::list(const std::function<void(const std::string&)>& take) const {
    const std::unique_ptr<DIR, int (*)(DIR*)> names(fdopendir(fcntl(descriptor_.number(), F_DUPFD_CLOEXEC, 0)),
                                                    closedir);
    for (const dirent* entry = nullptr; names && (errno = 0, entry = readdir(names.get())) != nullptr;) {
        if (const std::string name = entry->d_name; name != "." && name != "..") {
            take(name);
        }
    }
    if (errno != 0) {
        posix::fail("read", "the folder");
    }
}

Descriptor Folder::open_file(const std::string& name, const std::string& shown) const {
    const int number = openat(descriptor_.number(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (number < 0) {
        posix::fail("open", shown);
    }
    return {number, shown};
}

bool Folder::make_folder(const std::string& name, Permissions permissions) const {
    const bool made = mkdirat(descriptor_.number(), name.c_str(), static_cast<mode_t>(permissions)) == 0;
    if (!made && errno != EEXIST) {
        posix::fail("create", concat("the folder ", name));
    }
    return made;
}

std::string working_folder() {
    std::array<char, PATH_MAX> path{};
    return getcwd(path.data(), path.size()) != nullptr ? path.data() : "";
}

} // namespace lanecrypt
