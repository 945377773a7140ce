#include "stream/output_target.hpp"

#include "base/refusal.hpp"
#include "os/new_file.hpp"
#include "os/path.hpp"

namespace lanecrypt {

std::string without_links(const std::string& name) {
    constexpr int most_links = 40;
    std::string path = name;
    for (int hop = 0; hop < most_links && !descriptor_named(path); ++hop) {
        const auto next = link_target(path);
        if (!next) {
            break;
        }
        path = root_size(*next) > 0 ? *next : split_path(path).first + *next;
    }
    return path;
}

OutputTarget OutputTarget::named(const std::string& name) {
    const std::string path = name == "-" ? name : without_links(name);
    OutputTarget target{.name = name == "-" ? "standard output" : name,
                        .inherited = name == "-" ? standard_output : descriptor_named(path)};
    // The system follows the links here, so its rules on links in shared folders apply.
    target.existing =
        target.inherited ? Descriptor::inherited(*target.inherited, target.name).status() : status_for_writing(name);
    // A dangling link counts as there.
    if (!target.existing && path != name) {
        target.existing = link_status_of(name);
    }
    if (!target.inherited &&
        (!target.existing || target.existing->is_regular() || target.existing->kind == FileKind::link)) {
        auto [folder, leaf] = split_path(path);
        target.folder = std::make_shared<Folder>(folder, name);
        target.leaf = std::move(leaf);
    }
    return target;
}

OutputTarget OutputTarget::within(std::shared_ptr<const Folder> folder, const std::string& name) {
    OutputTarget target{.name = name, .folder = std::move(folder), .leaf = split_path(name).second};
    target.existing = target.folder->status_of(target.leaf);
    return target;
}

OutputTarget OutputTarget::checked(const std::string& name, bool may_replace, const ProtectedFiles& protected_files) {
    OutputTarget target = named(name);
    target.check(may_replace, protected_files);
    if (target.folder) {
        NewFile::remove_leftover(*target.folder, target.leaf);
    }
    return target;
}

void OutputTarget::check(bool replacing, const ProtectedFiles& protected_files) {
    may_replace = replacing;
    if (!existing) {
        return;
    }
    if (existing->kind == FileKind::folder) {
        throw Refusal(Failure::usage, "the output " + name + " is a directory",
                      is_direct() ? Phrase("use ", setting::output_dir) : Phrase("move it away"));
    }
    const auto found = protected_files.find(existing->identity);
    if (found != protected_files.end() && (existing->is_regular() || existing->kind == FileKind::disk)) {
        refuse_same_as(found->second.role);
    }
    if (!may_replace && !is_direct()) {
        refuse_existing();
    }
}

void OutputTarget::refuse_same_as(const std::string& role) const {
    throw Refusal(Failure::usage, {"the output (", name, ") is the same file as ", role},
                  {"choose another output, as not even ", setting::force, " allows this"});
}

void OutputTarget::refuse_existing() const {
    throw Refusal(Failure::usage, "the output " + name + " already exists",
                  {"give ", setting::force, " to replace it, or another name with ", setting::output});
}

} // namespace lanecrypt
