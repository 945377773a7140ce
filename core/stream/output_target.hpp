// Decides what an output name means, and whether writing there is allowed, before anything is opened.
#pragma once

#include "os/folder.hpp"

#include <map>
#include <optional>

namespace lanecrypt {

// A file that no output may replace.
struct ProtectedFile {
    std::string role; // as in "the key file"
    std::string path{};
};
using ProtectedFiles = std::map<FileIdentity, ProtectedFile>;

struct OutputTarget {
    std::string name;                       // as given, for messages
    std::shared_ptr<const Folder> folder{}; // null for a direct output
    std::string leaf{};                     // its name there
    std::optional<int> inherited{};         // "-", /dev/stdout and /dev/fd/N name an open descriptor
    std::optional<FileStatus> existing{};   // what is there now
    bool may_replace = false;

    // A name that the user gave. A link keeps pointing where it did, and its target gets the data.
    static OutputTarget named(const std::string& name);
    // A name in a tree. A link or a device there is in the way, and is never written to.
    static OutputTarget within(std::shared_ptr<const Folder> folder, const std::string& name);
    // named(), then check().
    static OutputTarget checked(const std::string& name, bool may_replace, const ProtectedFiles& protected_files);

    // Refuses unless the output may be written.
    void check(bool replacing, const ProtectedFiles& protected_files);
    // Devices, pipes and open descriptors are written as the data comes.
    [[nodiscard]] bool is_direct() const { return !folder; }
    [[nodiscard]] bool holds_a_file() const { return folder && existing && existing->is_regular(); }
    [[noreturn]] void refuse_same_as(const std::string& role) const;
    [[noreturn]] void refuse_existing() const;
};

// Where a name's links lead, even if nothing is there.
std::string without_links(const std::string& name);

} // namespace lanecrypt
