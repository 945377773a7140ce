// The folders that a tree's outputs go into. Below the output folder no link is followed.
#pragma once

#include "run/inputs.hpp"

#include <mutex>

namespace lanecrypt::app {

class Mirror {
public:
    // `root` is the output folder. With none, outputs go beside their inputs.
    explicit Mirror(std::optional<std::string> root) : root_(std::move(root)) {}

    // The folder that an input's output goes into, as a path that is empty or ends in a slash.
    [[nodiscard]] std::string path_for(const Input& input) const;
    // Any thread may call it.
    std::shared_ptr<const Folder> open(const Input& input);

    // Makes every folder, and syncs them, before any file relies on one. One that fails joins the files.
    void create(Inputs& inputs, bool preserving, bool sync);
    // Gives the folders their originals' times and rights, once nothing more is written into them.
    void preserve(const Inputs& inputs, bool sync);

private:
    std::shared_ptr<const Folder> descend(const std::string& relative);
    void create_root(Permissions permissions, const std::function<void(std::shared_ptr<const Folder>)>& changed) const;
    std::shared_ptr<const Folder> make(const std::string& relative, Permissions permissions, bool preserving);

    std::optional<std::string> root_;
    std::mutex mutex_;
    // The folder that was opened last, and the identities of those above it.
    std::string last_path_;
    std::shared_ptr<const Folder> last_;
    std::vector<FileIdentity> above_;
};

} // namespace lanecrypt::app
