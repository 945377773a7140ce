// Preloaded into the program to make its system calls fail.
//   FAULT_AT=N       the Nth read, write, sync, close, link or rename fails, and its name goes to the file FAULT_LOG
//   FAULT_SHORT=1    reads and writes move few bytes, and are often interrupted
//   FAULT_NO_TMPFILE=1, FAULT_NO_LINKS=1    as on file systems without them
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <linux/fcntl.h>
#include <sys/types.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace {

template <typename Function>
Function* real(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

bool refuses(const char* setting, int error) {
    if (std::getenv(setting) == nullptr) {
        return false;
    }
    errno = error;
    return true;
}

bool fails(const char* call) {
    static std::atomic<long> calls = 0;
    const char* const at = std::getenv("FAULT_AT");
    const char* const log_name = std::getenv("FAULT_LOG");
    if (at == nullptr || log_name == nullptr || ++calls != std::strtol(at, nullptr, 10)) {
        return false;
    }
    if (std::FILE* const log = std::fopen(log_name, "w")) {
        std::fputs(call, log);
        std::fclose(log);
    }
    errno = EIO;
    return true;
}

template <typename Buffer>
ssize_t transfer(const char* call, int file, Buffer* buffer, size_t size) {
    static std::atomic<size_t> turn = 0;
    if (std::getenv("FAULT_SHORT") != nullptr) {
        size = std::min(size, 1 + (++turn * 7919 % 20000));
    }
    if (fails(call) || (turn % 3 == 1 && refuses("FAULT_SHORT", EINTR))) {
        return -1;
    }
    return real<ssize_t(int, Buffer*, size_t)>(call)(file, buffer, size);
}

} // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,modernize-avoid-variadic-functions): libc's own
extern "C" {

ssize_t read(int file, void* buffer, size_t size) { return transfer("read", file, buffer, size); }
ssize_t write(int file, const void* buffer, size_t size) { return transfer("write", file, buffer, size); }
int fsync(int file) { return fails("sync") ? -1 : real<int(int)>("fsync")(file); }

// Linux frees the descriptor even when close fails.
int close(int file) {
    const int result = real<int(int)>("close")(file);
    return fails("close") ? -1 : result;
}

int rename(const char* from, const char* to) noexcept {
    return fails("rename") ? -1 : real<int(const char*, const char*)>("rename")(from, to);
}

int link(const char* from, const char* to) {
    return refuses("FAULT_NO_LINKS", EPERM) || fails("link") ? -1
                                                             : real<int(const char*, const char*)>("link")(from, to);
}

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
    using Function = int(int, const char*, int, const char*, int);
    return fails("link") ? -1 : real<Function>("linkat")(from_folder, from, to_folder, to, flags);
}

int open(const char* path, int flags, ...) {
    const bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    std::va_list rest;
    va_start(rest, flags);
    const mode_t mode = unnamed || (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return unnamed && refuses("FAULT_NO_TMPFILE", EOPNOTSUPP)
               ? -1
               : real<int(const char*, int, ...)>("open")(path, flags, mode);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,modernize-avoid-variadic-functions)
#pragma GCC visibility pop
