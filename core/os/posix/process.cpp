#include "os/process.hpp"

#include "os/posix/posix.hpp"
#include "os/posix/temporary_name.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace lanecrypt {
namespace {

// Dies of the same signal, so that the shell sees why.
extern "C" void tidy_up_and_die(int number) {
    TemporaryName::remove_all();
    posix::restore_terminal();
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void handle_signals() {
    // These become ordinary write errors.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    struct sigaction action{};
    action.sa_handler = tidy_up_and_die;
    sigfillset(&action.sa_mask);
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU}) {
        struct sigaction inherited{};
        if (sigaction(number, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            sigaction(number, &action, nullptr);
        }
    }
}

// A file opened in a closed descriptor's place would get our messages. The stand-in is opened the
// wrong way round, so that using it still fails.
void reserve_standard_descriptors() {
    for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(number, F_GETFD) < 0 && open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0) {
            posix::fail("open", "/dev/null");
        }
    }
}

void forbid_core_dumps() {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
#ifdef __linux__
    // A core pattern that pipes to a program ignores the limit.
    prctl(PR_SET_DUMPABLE, 0);
#endif
}

} // namespace

void prepare_process() {
    reserve_standard_descriptors();
    forbid_core_dumps();
    handle_signals();
}

void abandon_process(const char* message, int status) {
    TemporaryName::remove_all();
    posix::restore_terminal();
    std::fputs(message, stderr);
    std::_Exit(status);
}

std::span<char*> arguments(int count, char** words) {
    return std::span(words, words + count).subspan(count > 0 ? 1 : 0);
}

std::size_t spare_descriptors() {
    static const std::size_t spare = [] {
        constexpr rlim_t wanted = 16384;
        rlimit limit{};
        getrlimit(RLIMIT_NOFILE, &limit);
        const rlimit raised{std::max(limit.rlim_cur, std::min(limit.rlim_max, wanted)), limit.rlim_max};
        const rlim_t most = std::min(wanted, setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur);
        // Once there are threads, each doubling of the descriptor table stalls them for milliseconds.
        const Descriptor highest(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, static_cast<int>(most / 2)), "");
        // The other half is left for the threads, and for what the process inherited.
        return static_cast<std::size_t>((most - std::min<rlim_t>(most, 16)) / 2);
    }();
    return spare;
}

std::optional<std::string_view> environment(const std::string& variable) {
    const char* const value = std::getenv(variable.c_str());
    return value != nullptr ? std::optional<std::string_view>(value) : std::nullopt;
}

std::string temporary_folder() {
    const std::string_view chosen = environment("TMPDIR").value_or("");
    return std::string(chosen.empty() ? "/tmp" : chosen);
}

unsigned available_cores() {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return static_cast<unsigned>(CPU_COUNT(&allowed));
    }
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

// Linux may leave a new thread waiting behind its parent for tens of milliseconds, with another core idle.
// Forbidding this core for a moment moves it at once.
void hint_other_core([[maybe_unused]] std::thread& thread) {
#if defined(__linux__) && defined(CPU_CLR)
    cpu_set_t allowed;
    const int here = sched_getcpu();
    if (here >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cpu_set_t others = allowed;
        CPU_CLR(static_cast<std::size_t>(here), &others);
        pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
        pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
    }
#endif
}

} // namespace lanecrypt
