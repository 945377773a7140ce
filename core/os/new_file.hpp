// A file that gets its name only when it is whole. Until then nothing of it is left by a failure or a signal.
#pragma once

#include "os/folder.hpp"

#include <memory>

namespace lanecrypt {

class TemporaryName;

class NewFile {
public:
    // The folder must outlive this. `shown` is for messages.
    NewFile(const Folder& folder, std::string name, Permissions permissions, std::string shown);
    NewFile(const NewFile&) = delete;
    NewFile& operator=(const NewFile&) = delete;
    ~NewFile();

    // Open to read and to write.
    [[nodiscard]] Descriptor& descriptor() { return descriptor_; }
    // Gives it its name in one step. False if that is taken, and may not be replaced.
    [[nodiscard]] bool publish(bool replacing);

    // A private file that never has a name.
    static Descriptor scratch(const Folder& folder, const std::string& shown);

    // The name of a file on its way to `output`. Random if that is empty.
    static std::string temporary_for(const std::string& output);
    // SIGKILL can leave a file under a temporary name.
    static bool is_temporary(std::string_view name);
    // Removes what a killed run left on its way to this name.
    static void remove_leftover(const Folder& folder, const std::string& output);

    // False on Windows, where not every file system can.
    static const bool replaces_open_files;

private:
    [[nodiscard]] bool link_unnamed(const std::string& name) const;
    [[nodiscard]] bool move_temporary(bool replacing);

    const Folder& folder_;
    std::string name_;
    std::string shown_;
    Descriptor descriptor_;
    std::unique_ptr<TemporaryName> temporary_; // null while the file has no name at all
};

} // namespace lanecrypt
