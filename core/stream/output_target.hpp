// Decides what an output name means, and whether writing there is allowed, before anything is opened.
#pragma once

#include "stream/descriptor.hpp"

#include <map>
#include <optional>

namespace lanecrypt {

// Files that no output may replace, each with what it is: "the input", "the key file".
using ProtectedFiles = std::map<FileIdentity, std::string>;

struct OutputTarget {
    std::string name;                    // as given, for messages
    std::string path;                    // with links followed
    std::optional<int> inherited;        // "-", /dev/stdout and /dev/fd/N name an open descriptor
    std::optional<struct stat> existing; // what is there now
    bool may_replace = false;

    static OutputTarget checked(const std::string& name, bool may_replace, const ProtectedFiles& protected_files);

    // Devices, pipes and open descriptors are written as the data comes.
    [[nodiscard]] bool is_direct() const { return inherited || (existing && !S_ISREG(existing->st_mode)); }
    [[nodiscard]] std::string directory() const;
    [[noreturn]] void refuse_existing() const;
};

} // namespace lanecrypt
