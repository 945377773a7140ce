#include "base/failure.hpp"
#include "os/posix/posix.hpp"

#include <fcntl.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

#include <algorithm>
#include <array>
#include <map>
#include <optional>

namespace lanecrypt {
namespace {

// Syncing a file system also waits for what other programs wrote, so a few files are synced alone.
constexpr std::size_t many = 16;

class FileSystems {
public:
    // False if the file must be synced alone.
    bool sync_with_the_rest([[maybe_unused]] const Descriptor& file) {
#ifdef __linux__
        const FileStatus status = file.status();
        const auto [known, is_new] = results_.try_emplace(status.identity.device);
        if (is_new && is_local(file)) {
            known->second = failure_of([&] { check(syncfs(file.number())); });
        }
        const Result& result = known->second;
        if (result && *result) {
            std::rethrow_exception(*result);
        }
        // Before Linux 5.8 syncfs reports no failure, but each file remembers its own.
        if (result && status.is_regular()) {
            check(sync_file_range(file.number(), 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE));
        }
        return result.has_value();
#else
        return false;
#endif
    }

private:
    using Result = std::optional<std::exception_ptr>;

#ifdef __linux__
    // On network and FUSE file systems, syncfs may not reach the disk as fsync does.
    static bool is_local(const Descriptor& file) {
        constexpr std::array<std::uint32_t, 6> local{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,
                                                     F2FS_SUPER_MAGIC, TMPFS_MAGIC,     OVERLAYFS_SUPER_MAGIC};
        struct statfs system{};
        return fstatfs(file.number(), &system) == 0 &&
               std::ranges::count(local, static_cast<std::uint32_t>(system.f_type)) > 0;
    }

    static void check(int result) {
        if (result != 0) {
            posix::fail("sync", "the output");
        }
    }
#endif

    std::map<std::uint64_t, Result> results_;
};

} // namespace

std::vector<std::exception_ptr> sync_together(std::span<const Descriptor* const> files) {
    FileSystems systems;
    std::map<const Descriptor*, std::exception_ptr> synced{{nullptr, nullptr}};
    std::vector<std::exception_ptr> failures;
    for (const Descriptor* file : files) {
        const auto [known, is_new] = synced.try_emplace(file);
        if (is_new) {
            known->second = failure_of([&] {
                if (files.size() < many || !systems.sync_with_the_rest(*file)) {
                    file->sync();
                }
            });
        }
        failures.push_back(known->second);
    }
    return failures;
}

} // namespace lanecrypt
