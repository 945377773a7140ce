#include "stream/temporary_name.hpp"

#include "base/hex.hpp"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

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

} // namespace

TemporaryName::TemporaryName(const std::string& directory, const std::function<void(const std::string&)>& create)
    : path_(directory + "/.lanecrypt-" + encode_hex(random_bytes(8))) {
    const ListLock lock;
    create(path_);
    next_ = std::exchange(first_name, this);
}

TemporaryName::~TemporaryName() {
    const ListLock lock;
    unlink(path_.c_str());
    TemporaryName** link = &first_name;
    while (*link != this) {
        link = &(*link)->next_;
    }
    *link = next_;
}

void TemporaryName::remove_all() {
    lock_list();
    for (const TemporaryName* name = first_name; name != nullptr; name = name->next_) {
        unlink(name->path_.c_str());
    }
}

} // namespace lanecrypt
