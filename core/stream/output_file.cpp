#include "stream/output_file.hpp"

#include "base/text.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace lanecrypt {

OutputFile::OutputFile(OutputTarget target, mode_t permissions, bool sync) : target_(std::move(target)), sync_(sync) {
    if (!target_.is_direct()) {
        create(target_.existing ? permissions & (target_.existing->st_mode | S_IRUSR | S_IWUSR) : permissions);
        return;
    }
    descriptor_ = target_.inherited ? Descriptor::duplicate(*target_.inherited, target_.name)
                                    : Descriptor::open(target_.name, O_WRONLY, target_.name);
    descriptor_.enlarge_pipe();
}

void OutputFile::create(mode_t permissions) {
#ifdef O_TMPFILE
    // A file with no name leaves nothing behind, even after SIGKILL. Naming it later needs /proc.
    descriptor_ = {open(target_.directory().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, permissions), target_.name};
    if (descriptor_.is_open() && access(unnamed_path().c_str(), F_OK) == 0) {
        return;
    }
#endif
    temporary_.emplace(target_.directory(), [&](const std::string& path) {
        const int number = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
        if (number < 0) {
            fail_with_errno("create", target_.name);
        }
        descriptor_ = {number, target_.name};
    });
}

void OutputFile::write(ByteView bytes) {
    descriptor_.write_all(bytes);
#ifdef SYNC_FILE_RANGE_WRITE
    // Starts the disk early, so that the final sync has little left. That sync reports any failure.
    unflushed_ += bytes.size();
    if (unflushed_ >= 16 * mebibyte && sync_ && !target_.is_direct()) {
        sync_file_range(descriptor_.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
        unflushed_ = 0;
    }
#endif
}

void OutputFile::imitate(const struct stat& original) const {
    // Only root may give a file away. Failing that, keep the group; failing that, its rights go.
    const int file = descriptor_.number();
    const bool same_group = fchown(file, original.st_uid, original.st_gid) == 0 ||
                            fchown(file, static_cast<uid_t>(-1), original.st_gid) == 0;
    if (fchmod(file, original.st_mode & (same_group ? 0777U : 0707U)) != 0 && errno != EPERM && errno != ENOTSUP) {
        fail_with_errno("set the permissions of", target_.name);
    }
}

void OutputFile::commit() {
    const bool direct = target_.is_direct();
    if (sync_ && (!direct || S_ISBLK(target_.existing->st_mode))) {
        descriptor_.sync();
    }
    if (direct) {
        descriptor_.close();
        return;
    }
    // Closing a copy reports what close would, and leaves an unnamed file open to be linked.
    Descriptor::duplicate(descriptor_.number(), target_.name).close();
    publish();
    temporary_.reset();
    descriptor_.close();
    if (sync_) {
        sync_directory();
    }
}

std::string OutputFile::unnamed_path() const { return concat("/proc/self/fd/", descriptor_.number()); }

void OutputFile::link_unnamed(const std::string& path) const {
    if (linkat(AT_FDCWD, unnamed_path().c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) {
        if (errno == EEXIST) {
            target_.refuse_existing();
        }
        fail_with_errno("create", target_.name);
    }
}

// A link never replaces, so a file that appeared during the run is safe without --force.
void OutputFile::publish() {
    const char* const path = target_.path.c_str();
    if (!temporary_) {
        if (!target_.may_replace || access(path, F_OK) != 0) {
            link_unnamed(target_.path);
            return;
        }
        temporary_.emplace(target_.directory(), [&](const std::string& name) { link_unnamed(name); });
    } else if (!target_.may_replace) {
        if (link(temporary_->path().c_str(), path) == 0) {
            return;
        }
        const bool has_no_links = errno == EPERM || errno == ENOTSUP || errno == ENOSYS;
        if (errno != EEXIST && !has_no_links) {
            fail_with_errno("create", target_.name);
        }
        if (!has_no_links || access(path, F_OK) == 0) {
            target_.refuse_existing();
        }
    }
    if (std::rename(temporary_->path().c_str(), path) != 0) {
        fail_with_errno("replace", target_.name);
    }
}

void OutputFile::sync_directory() const {
    // A drop folder may be written to but not opened.
    if (access(target_.directory().c_str(), R_OK) == 0) {
        Descriptor directory =
            Descriptor::open(target_.directory(), O_RDONLY | O_DIRECTORY, "the directory of " + target_.name);
        directory.sync();
        directory.close();
    }
}

bool OutputFile::is_terminal() const { return isatty(descriptor_.number()) == 1; }

} // namespace lanecrypt
