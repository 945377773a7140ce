#include "os/posix/temporary_name.hpp"

#include "os/new_file.hpp"
#include "os/posix/posix.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>

namespace lanecrypt {
namespace {

std::atomic_flag list_locked;
TemporaryName* first_name = nullptr;

void lock_list() {
    while (list_locked.test_and_set(std::memory_order_acquire)) {
        sched_yield();
    }
}

// The holder takes no signal, so a handler that waits for the lock is always on another thread.
class ListLock {
public:
    ListLock() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &previous_);
        lock_list();
    }
    ListLock(const ListLock&) = delete;
    ListLock& operator=(const ListLock&) = delete;
    ~ListLock() {
        list_locked.clear(std::memory_order_release);
        pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
    }

private:
    sigset_t previous_{};
};

bool is_named(const Descriptor& file, const Folder& folder, const std::string& name) {
    const auto named = folder.status_of(name);
    return named && named->identity == file.status().identity;
}

} // namespace

TemporaryName::TemporaryName(const Folder& folder, const std::string& output, const Create& create)
    : folder_(folder.descriptor().number()), name_(NewFile::temporary_for(output)) {
    const ListLock lock;
    // Until the file is locked another run may take it for a leftover. With no locks, no run removes anything.
    const auto holds = [&](const Descriptor* file) {
        return file != nullptr &&
               (flock(file->number(), LOCK_EX | LOCK_NB) == 0 ? is_named(*file, folder, name_) : errno != EWOULDBLOCK);
    };
    if (!holds(create(name_))) {
        do {
            name_ = NewFile::temporary_for("");
        } while (create(name_) == nullptr);
    }
    next_ = std::exchange(first_name, this);
}

TemporaryName::~TemporaryName() {
    const ListLock lock;
    remove();
    TemporaryName** link = &first_name;
    while (*link != this) {
        link = &(*link)->next_;
    }
    *link = next_;
}

bool TemporaryName::rename(const std::string& output) {
    const ListLock lock;
    if (renameat(folder_, name_.c_str(), folder_, output.c_str()) == 0) {
        name_.clear();
    }
    return name_.empty();
}

bool TemporaryName::unlink() {
    const ListLock lock;
    if (unlinkat(folder_, name_.c_str(), 0) == 0) {
        name_.clear();
    }
    return name_.empty();
}

void TemporaryName::remove() const {
    if (!name_.empty()) {
        unlinkat(folder_, name_.c_str(), 0);
    }
}

void NewFile::remove_leftover(const Folder& folder, const std::string& output) {
    const std::string name = temporary_for(output);
    const auto found = folder.status_of(name);
    if (!found || !found->is_regular()) {
        return;
    }
    const Descriptor file = posix::lock_at(folder.descriptor().number(), name, name);
    if (file.is_open() && is_named(file, folder, name)) {
        unlinkat(folder.descriptor().number(), name.c_str(), 0);
    }
}

void TemporaryName::remove_all() {
    lock_list();
    for (const TemporaryName* name = first_name; name != nullptr; name = name->next_) {
        name->remove();
    }
}

} // namespace lanecrypt
