#include "os/new_file.hpp"

#include "base/text.hpp"
#include "os/posix/posix.hpp"
#include "os/posix/temporary_name.hpp"

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace lanecrypt {

const bool NewFile::replaces_open_files = true;

NewFile::NewFile(const Folder& folder, std::string name, Permissions permissions, std::string shown)
    : folder_(folder), name_(std::move(name)), shown_(std::move(shown)) {
    const int place = folder.descriptor().number();
#ifdef O_TMPFILE
    // A file with no name leaves nothing behind, even after SIGKILL. Naming it later needs /proc.
    static const bool can_name = access("/proc/self/fd", F_OK) == 0;
    descriptor_ = {can_name ? openat(place, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, permissions) : -1, shown_};
    if (descriptor_.is_open()) {
        return;
    }
#endif
    temporary_ = std::make_unique<TemporaryName>(folder, name_, [&](const std::string& temporary) {
        const int number = openat(place, temporary.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
        if (number < 0 && errno != EEXIST) {
            posix::fail("create", shown_);
        }
        descriptor_ = {number, shown_};
        return number < 0 ? nullptr : &descriptor_;
    });
}

NewFile::~NewFile() = default;

Descriptor NewFile::scratch(const Folder& folder, const std::string& shown) {
    return std::move(NewFile(folder, "", S_IRUSR | S_IWUSR, shown).descriptor());
}

// False if the name is taken.
bool NewFile::link_unnamed(const std::string& name) const {
    const bool linked = linkat(AT_FDCWD, concat("/proc/self/fd/", descriptor_.number()).c_str(),
                               folder_.descriptor().number(), name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    if (!linked && errno != EEXIST) {
        posix::fail("create", shown_);
    }
    return linked;
}

// A link never replaces, so a file that appeared during the run is safe. Some file systems have no links.
bool NewFile::move_temporary(bool replacing) {
    const int place = folder_.descriptor().number();
    if (!replacing && linkat(place, temporary_->name().c_str(), place, name_.c_str(), 0) == 0) {
        if (!temporary_->unlink()) {
            posix::fail("remove the temporary name of", shown_);
        }
        return true;
    }
    if (!replacing && errno != EEXIST && errno != EPERM && errno != ENOTSUP && errno != ENOSYS) {
        posix::fail("create", shown_);
    }
    if (!replacing && (errno == EEXIST || folder_.status_of(name_))) {
        return false;
    }
    if (!temporary_->rename(name_)) {
        posix::fail("replace", shown_);
    }
    return true;
}

bool NewFile::publish(bool replacing) {
    // Closing a copy reports what close would, and leaves an unnamed file open to be linked.
    descriptor_.duplicate().close();
    if (!temporary_) {
        if (const bool linked = link_unnamed(name_); linked || !replacing) {
            return linked;
        }
        flock(descriptor_.number(), LOCK_EX | LOCK_NB);
        temporary_ = std::make_unique<TemporaryName>(
            folder_, name_, [&](const std::string& name) { return link_unnamed(name) ? &descriptor_ : nullptr; });
    }
    const bool moved = move_temporary(replacing);
    temporary_.reset();
    return moved;
}

} // namespace lanecrypt
