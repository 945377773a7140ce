#include "run/inputs.hpp"

#include "base/failure.hpp"
#include "base/refusal.hpp"
#include "os/new_file.hpp"
#include "os/path.hpp"
#include "run/name_list.hpp"

namespace lanecrypt::app {
namespace {

constexpr std::size_t most_files = 20'000'000;

std::optional<FileIdentity> identity_of(const std::string& path) {
    const auto status = status_of(path);
    return status ? std::optional(status->identity) : std::nullopt;
}

void describe(Input& input, const FileStatus& status) {
    input.identity = status.identity;
    input.is_regular = status.is_regular();
    input.size = input.is_regular ? status.size : 0;
}

Descriptor open_found(const Input& input, const std::string& name) {
    if (input.origin != Input::Origin::walked) {
        return Descriptor::input(input.path, name);
    }
    Descriptor opened = Descriptor::open(input.path, Descriptor::Access::read_found, name);
    if (opened.status().identity != input.identity) {
        throw Error(Failure::io, "it was replaced during the run", "run again");
    }
    return opened;
}

class Finder {
public:
    Finder(const RunOptions& options, const ProtectedFiles& own_files) : options_(options), own_files_(own_files) {}

    void add(std::string path, Input::Origin origin) {
        const bool is_standard_input = path == "-";
        Input input{std::move(path), origin};
        const auto status = is_standard_input ? inherited_status(standard_input) : status_of(input.path);
        if (status) {
            describe(input, *status);
        }
        const bool is_folder = status && status->kind == FileKind::folder && !is_standard_input;
        input.failure = failure_of([&] { place(input, is_folder); });
        if (is_folder && !input.failure) {
            walk(std::move(input));
        } else {
            keep(std::move(input));
        }
    }

    Inputs found;

private:
    struct Entry {
        Input input;
        bool is_folder;
    };

    void place(Input& input, bool is_folder) const {
        if (is_folder && !options_.recursive) {
            throw Error(Failure::io, "can't read the input: Is a directory",
                        options_.can_walk ? "give --recursive, or pipe it through tar" : "name a file");
        }
        if (is_folder) {
            input.path.resize(std::max(root_size(input.path), input.path.find_last_not_of('/') + 1));
        }
        input.mirrored_from = root_size(input.path);
        if (input.origin == Input::Origin::named) {
            const auto [parent, leaf] = split_path(input.path);
            input.mirrored_from = leaf == ".." ? input.path.size() : parent.size();
        } else if (options_.output_dir && is_listed("..", input.path, "/")) {
            throw Refusal(Failure::usage, {"a listed name with .. would lead out of ", setting::output_dir},
                          "list it by a path that has no ..");
        }
    }

    void keep(Input input) {
        if (found.files.size() == most_files) {
            throw Error(Failure::usage, concat("a run takes at most ", most_files, " files"), "give them in parts");
        }
        found.files.push_back(std::move(input));
    }

    void walk(Input root) {
        mirror_ = options_.output_dir ? identity_of(*options_.output_dir + "/" + root.path.substr(root.mirrored_from))
                                      : root.identity;
        output_folder_ = options_.output_dir ? identity_of(*options_.output_dir) : std::nullopt;
        root_size_ = root.path.size() + (root.path.ends_with('/') ? 0 : 1);
        root.outputs_in_tree = mirror_ == root.identity;
        std::deque<Entry> waiting{{std::move(root), true}};
        while (!waiting.empty()) {
            Entry entry = std::move(waiting.back());
            waiting.pop_back();
            if (entry.is_folder) {
                const std::size_t before = waiting.size();
                entry.input.failure = failure_of([&] { read_folder(entry.input, waiting); });
                std::ranges::sort(waiting.begin() + static_cast<std::ptrdiff_t>(before), waiting.end(), std::greater{},
                                  [](const Entry& child) -> const std::string& { return child.input.path; });
            }
            if (!entry.is_folder || entry.input.failure) {
                keep(std::move(entry.input));
            }
        }
    }

    void read_folder(const Input& input, std::deque<Entry>& children) {
        const Folder folder(open_found(input, "the folder"), input.path);
        found.folders.push_back({input.path.substr(input.mirrored_from), folder.descriptor().status()});
        folder.list([&](const std::string& name) { children.push_back(child_of(input, folder, name)); });
    }

    [[nodiscard]] Entry child_of(const Input& parent, const Folder& folder, const std::string& name) const {
        Entry child{{.path = concat(parent.path, parent.path.ends_with('/') ? "" : "/", name),
                     .origin = Input::Origin::walked,
                     .outputs_in_tree = parent.outputs_in_tree,
                     .mirrored_from = parent.mirrored_from},
                    false};
        child.input.failure = failure_of([&] {
            const auto status = folder.status_of(name);
            if (!status) {
                throw Error(Failure::io, "it was removed during the run");
            }
            describe(child.input, *status);
            child.input.is_leftover = status->is_regular() && NewFile::is_temporary(name);
            child.input.skipped =
                child.input.is_leftover ? "an unfinished output" : reason_to_skip(child.input.path, name, *status);
            child.is_folder = child.input.is_due() && status->kind == FileKind::folder;
        });
        return child;
    }

    [[nodiscard]] std::string_view reason_to_skip(const std::string& path, const std::string& name,
                                                  const FileStatus& status) const {
        const auto matches = [&](const std::string& glob) {
            return matches_glob(glob, name) || matches_glob(glob, path.substr(root_size_)) ||
                   matches_glob(glob, path) || (status.kind == FileKind::folder && matches_glob(glob, name + "/"));
        };
        if (std::ranges::any_of(options_.exclude, matches)) {
            return "excluded";
        }
        if (options_.leaves_repositories && name == ".git") {
            return "a repository's history";
        }
        if (status.kind == FileKind::folder) {
            return status.identity == mirror_ || status.identity == output_folder_ ? "the output folder" : "";
        }
        if (!options_.include.empty() && std::ranges::none_of(options_.include, matches)) {
            return "excluded";
        }
        if (!status.is_regular()) {
            return status.kind == FileKind::link ? "a link" : "a special file";
        }
        const auto own = own_files_.find(status.identity);
        return own != own_files_.end() ? std::string_view(own->second.role) : "";
    }

    const RunOptions& options_;
    const ProtectedFiles& own_files_;
    std::size_t root_size_ = 0;
    std::optional<FileIdentity> mirror_;
    std::optional<FileIdentity> output_folder_;
};

} // namespace

Inputs find_inputs(const RunOptions& options, const ProtectedFiles& own_files) {
    const auto& list = options.list;
    if (std::ranges::count(options.files, "-") + (list == "-" ? 1 : 0) > 1) {
        throw Error(Failure::usage, "standard input can be read only once", "give - once");
    }
    if (options.files.empty() && !list && options.recursive) {
        throw Refusal(Failure::usage, {setting::recursive, " needs a folder"}, "name one; . is this one");
    }
    Finder finder(options, own_files);
    for (const std::string& path : options.files.empty() && !list ? std::vector<std::string>{"-"} : options.files) {
        finder.add(path, Input::Origin::named);
    }
    if (list) {
        read_names(*list, options.zero_ended,
                   [&](std::string path) { finder.add(std::move(path), Input::Origin::listed); });
    }
    return std::move(finder.found);
}

Descriptor open_input(const Input& input) { return open_found(input, "the input"); }

} // namespace lanecrypt::app
