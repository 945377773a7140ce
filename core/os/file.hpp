// Open files. Every failure is an Error, but for the calls named as hints, on which no guarantee rests.
#pragma once

#include "base/bytes.hpp"

#include <chrono>
#include <exception>
#include <optional>
#include <string>
#include <utility>

namespace lanecrypt {

struct FileIdentity {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;

    auto operator<=>(const FileIdentity&) const = default;
};

struct FileTime {
    std::int64_t seconds = 0;
    std::int64_t nanoseconds = 0;

    auto operator<=>(const FileTime&) const = default;
};

enum class FileKind : std::uint8_t { regular, folder, link, disk, pipe, other };

// As chmod takes them.
using Permissions = std::uint32_t;
inline constexpr Permissions private_file = 0600;

struct FileStatus {
    FileIdentity identity{};
    FileKind kind = FileKind::other;
    Permissions permissions = 0;
    std::uint32_t owner = 0;
    std::uint32_t group = 0;
    std::uint64_t links = 0;
    std::uint64_t size = 0;
    FileTime read{};
    FileTime written{};
    FileTime touched{}; // in any way, its rights and links too

    [[nodiscard]] bool is_regular() const { return kind == FileKind::regular; }
    // Whether `later` describes the same file, with nothing done to its bytes in between.
    [[nodiscard]] bool is_unchanged_in(const FileStatus& later) const {
        return identity == later.identity && size == later.size && written == later.written;
    }
};

// The numbers by which a process inherits them.
inline constexpr int standard_input = 0;
inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

// Each is empty if there is nothing to examine. Only the first follows a link.
std::optional<FileStatus> status_of(const std::string& path);
std::optional<FileStatus> link_status_of(const std::string& path);
std::optional<FileStatus> inherited_status(int number);
// The same as the first, but any failure other than absence is an Error, "can't write NAME".
std::optional<FileStatus> status_for_writing(const std::string& path);

// The inherited descriptor that a name such as /dev/stdout or /dev/fd/3 means.
std::optional<int> descriptor_named(std::string_view path);
// Empty if it isn't a link.
std::optional<std::string> link_target(const std::string& path);
// As a shell matches, but * also stands for slashes and leading dots.
bool matches_glob(const std::string& pattern, const std::string& name);
void remove_file(const std::string& path, std::string_view name);

class Descriptor {
public:
    // What a walk has found is opened through no link, and never waited for.
    enum class Access : std::uint8_t { read, write, read_found };

    Descriptor() = default;
    // For core/os. Takes ownership. `name` is for messages.
    Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {}
    Descriptor(Descriptor&& other) noexcept
        : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        std::swap(name_, other.name_);
        return *this;
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    // Closes without a check, which is right only when giving up.
    ~Descriptor();

    static Descriptor open(const std::string& path, Access access, std::string name);
    static Descriptor inherited(int number, std::string name);
    // To read. "-" is standard input.
    static Descriptor input(const std::string& path, std::string name) {
        return path == "-" ? inherited(standard_input, std::move(name)) : open(path, Access::read, std::move(name));
    }
    // Opens a file for the sake of its lock. Empty if another holds that.
    static std::optional<Descriptor> locked(const std::string& path, const std::string& name);
    [[nodiscard]] Descriptor duplicate() const { return inherited(number_, name_); }

    [[nodiscard]] std::size_t read_some(MutableBytes buffer) const;
    // False if a read would still wait.
    [[nodiscard]] bool await_input(std::chrono::milliseconds patience) const;
    void write_all(ByteView bytes) const;
    void seek(std::uint64_t position) const;
    // Where it stands, and where it ends. Empty unless it is a file or a disk.
    [[nodiscard]] std::optional<std::pair<std::uint64_t, std::uint64_t>> extent() const;
    void truncate(std::uint64_t size) const;
    void sync() const;
    void close();

    // Only root may give a file away. Failing that the group is tried, and the result says whether it was kept.
    [[nodiscard]] bool take_owner(const FileStatus& original) const;
    // As far as the file system has them and the user may.
    void set_permissions(Permissions permissions) const;
    void take_rights(const FileStatus& original) const;
    void take_times(const FileStatus& original) const;
    // A mark stays with a file, outside its bytes. False if the file system has none.
    [[nodiscard]] bool add_mark(const std::string& mark) const;
    [[nodiscard]] bool has_mark(const std::string& mark) const;

    // A larger pipe means fewer switches between the two ends.
    void hint_large_pipe() const;
    // Starts the disk early, so that a later sync has little left.
    void hint_write_back() const;
    // So that what has been synced is next read from the disk.
    void hint_drop_cache() const;

    [[nodiscard]] FileStatus status() const;
    [[nodiscard]] int number() const { return number_; }
    [[nodiscard]] bool is_open() const { return number_ >= 0; }

private:
    void wait_or_fail(short event, std::string_view action) const;

    int number_ = -1;
    std::string name_;
};

// As sync() on each file or folder, but waits for the disk once. Returns the failure of each, or null. A null
// descriptor is passed over.
std::vector<std::exception_ptr> sync_together(std::span<const Descriptor* const> files);

} // namespace lanecrypt
