#include "run/mirror.hpp"

#include "base/failure.hpp"
#include "base/refusal.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace lanecrypt::app {
namespace {

// With no ".", and no slash at the start. It ends in one unless it is empty.
std::string tidied(std::string_view path) {
    std::string tidy = concat("/", path, "/");
    std::size_t size = 1;
    for (std::size_t at = 1; at < tidy.size(); ++at) {
        const bool is_idle = tidy[size - 1] == '/' && (tidy[at] == '/' || (tidy[at] == '.' && tidy[at + 1] == '/'));
        tidy[size] = tidy[at];
        size += is_idle ? 0 : 1;
    }
    return tidy.substr(1, size - 1);
}

constexpr Permissions owners_alone = 0700;
constexpr Permissions open_to_all = 0777;

std::string parent_of(const std::string& tidy) { return tidy.substr(0, tidy.rfind('/', tidy.size() - 2) + 1); }

std::string mirrored_folder(const Input& input) {
    return tidied(split_path(input.path.substr(input.mirrored_from)).first);
}

// Syncs folders in groups, within the limit on open files.
class FolderSyncs {
public:
    explicit FolderSyncs(bool wanted) : wanted_(wanted) {}

    void add(std::shared_ptr<const Folder> folder) {
        if (wanted_ && folder->is_readable()) {
            folders_.push_back(std::move(folder));
        }
        if (folders_.size() >= most_) {
            flush();
        }
    }

    void flush() {
        std::vector<const Descriptor*> descriptors;
        std::ranges::transform(folders_, std::back_inserter(descriptors),
                               [](const auto& folder) { return &folder->descriptor(); });
        for (const std::exception_ptr& failure : sync_together(descriptors)) {
            if (failure) {
                std::rethrow_exception(failure);
            }
        }
        folders_.clear();
    }

private:
    bool wanted_;
    std::size_t most_ = spare_descriptors();
    std::vector<std::shared_ptr<const Folder>> folders_;
};

} // namespace

std::string Mirror::path_for(const Input& input) const {
    return root_ ? concat(*root_, root_->ends_with('/') ? "" : "/", mirrored_folder(input))
                 : split_path(input.path).first;
}

std::shared_ptr<const Folder> Mirror::open(const Input& input) {
    const std::scoped_lock lock(mutex_);
    if (root_) {
        return descend(mirrored_folder(input));
    }
    if (const std::string path = path_for(input); !last_ || path != last_path_) {
        last_ = std::make_shared<Folder>(path, "the output");
        last_path_ = path;
    }
    return last_;
}

// From the last folder, so that a deep tree costs no more than a flat one. The way up must be the way that was come
// down.
std::shared_ptr<const Folder> Mirror::descend(const std::string& relative) {
    while (last_ && !relative.starts_with(last_path_)) {
        const auto below = std::exchange(last_, nullptr);
        failure_of([&] {
            auto parent = std::make_shared<const Folder>(below->above());
            last_ = parent->descriptor().status().identity == above_.back() ? parent : nullptr;
        });
        above_.pop_back();
        last_path_ = parent_of(last_path_);
    }
    if (!last_) {
        above_.clear();
        last_path_.clear();
        last_ = std::make_shared<const Folder>(*root_, "files in " + *root_);
    }
    for (std::size_t at = last_path_.size(); at < relative.size(); at = last_path_.size()) {
        const std::string name = relative.substr(at, relative.find('/', at) - at);
        auto child = std::make_shared<const Folder>(*last_, name);
        above_.push_back(last_->descriptor().status().identity);
        last_ = std::move(child);
        last_path_ += name + "/";
    }
    return last_;
}

void Mirror::create_root(Permissions permissions,
                         const std::function<void(std::shared_ptr<const Folder>)>& changed) const {
    const std::string root = *root_ + "/";
    for (std::size_t end = root.find('/', root_size(root)); end != std::string::npos; end = root.find('/', end + 1)) {
        if (const std::string path = root.substr(0, end); !status_of(path)) {
            const auto [above, name] = split_path(path);
            const auto parent = std::make_shared<const Folder>(above, *root_);
            std::ignore = parent->make_folder(name, tidied(root.substr(end)).empty() ? permissions : open_to_all);
            changed(parent);
        }
    }
}

void Mirror::create(Inputs& inputs, bool preserving, bool sync) {
    if (!root_) {
        return;
    }
    // No folder is open to more people than its original. To be preserved, it is its owner's alone until its group is
    // right.
    const auto like = [&](const FileStatus& original) {
        return owners_alone | (preserving ? 0 : original.permissions & open_to_all);
    };
    std::map<std::string, Permissions> wanted{{"", open_to_all}};
    for (const InputFolder& folder : inputs.folders) {
        wanted[tidied(folder.mirrored)] = like(folder.status);
    }
    for (const Input& input : inputs.files) {
        const std::string_view top = std::string_view(input.path).substr(0, root_size(input.path));
        for (std::string path = input.is_due() && input.identity ? mirrored_folder(input) : ""; !wanted.contains(path);
             path = parent_of(path)) {
            const auto original = status_of(concat(top, path));
            wanted[path] = original ? owners_alone | (original->permissions & open_to_all) : owners_alone;
        }
    }
    FolderSyncs syncs(sync);
    create_root(wanted[""], [&](std::shared_ptr<const Folder> parent) { syncs.add(std::move(parent)); });
    for (const auto& [relative, permissions] : wanted) {
        std::shared_ptr<const Folder> made;
        const std::exception_ptr failure =
            failure_of([&, &path = relative, rights = permissions] { made = make(path, rights, preserving); });
        if (failure) {
            inputs.files.push_back({.path = concat(*root_, "/", relative), .failure = failure});
        } else {
            syncs.add(std::move(made));
        }
    }
    syncs.flush();
}

std::shared_ptr<const Folder> Mirror::make(const std::string& relative, Permissions permissions, bool preserving) {
    const std::string above = parent_of(relative);
    if (relative.empty() ||
        descend(above)->make_folder(relative.substr(above.size(), relative.size() - above.size() - 1), permissions)) {
        return descend(relative);
    }
    auto folder = descend(relative);
    // An earlier run may have made it read-only, like its original.
    if (const Permissions older = folder->descriptor().status().permissions;
        preserving && (older & owners_alone) != owners_alone) {
        folder->descriptor().set_permissions(older | owners_alone);
    }
    return folder;
}

void Mirror::preserve(const Inputs& inputs, bool sync) {
    FolderSyncs syncs(sync);
    std::exception_ptr first_failure;
    for (auto original = inputs.folders.rbegin(); root_ && original != inputs.folders.rend(); ++original) {
        const std::exception_ptr failure = failure_of([&] {
            auto folder = descend(tidied(original->mirrored));
            folder->descriptor().take_rights(original->status);
            folder->descriptor().take_times(original->status);
            syncs.add(std::move(folder));
        });
        first_failure = first_failure ? first_failure : failure;
    }
    syncs.flush();
    if (first_failure) {
        std::rethrow_exception(first_failure);
    }
}

} // namespace lanecrypt::app
