// An open folder. Names are used relative to it, so a link that is planted on its path later leads nowhere.
#pragma once

#include "os/file.hpp"

#include <functional>

namespace lanecrypt {

class Folder {
public:
    // Follows links. An error says that `purpose` can't be created.
    Folder(const std::string& path, const std::string& purpose);
    // Refuses a link.
    Folder(const Folder& parent, const std::string& name);
    // Of one that is open already.
    Folder(Descriptor opened, std::string path) : path_(std::move(path)), descriptor_(std::move(opened)) {}

    [[nodiscard]] const Descriptor& descriptor() const { return descriptor_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    // A drop folder may be written to, but not read or synced.
    [[nodiscard]] bool is_readable() const { return readable_; }

    // The folder that holds this one now.
    [[nodiscard]] Folder above() const;
    // Without . and .., in no order.
    void list(const std::function<void(const std::string& name)>& take) const;
    // Empty if there is no such name. A link is described, not followed.
    [[nodiscard]] std::optional<FileStatus> status_of(const std::string& name) const;
    // To read, through no link. `shown` is for messages.
    [[nodiscard]] Descriptor open_file(const std::string& name, const std::string& shown) const;
    // False if the name is taken.
    [[nodiscard]] bool make_folder(const std::string& name, Permissions permissions) const;

private:
    bool open(int parent, const std::string& name, int flags);

    std::string path_;
    Descriptor descriptor_;
    bool readable_ = true;
};

// A path's folder, with its last slash or else empty, and the rest.
std::pair<std::string, std::string> split_path(const std::string& path);
// With no link in it.
std::string working_folder();

} // namespace lanecrypt
