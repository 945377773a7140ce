#include "run/places.hpp"

#include "base/failure.hpp"
#include "base/text.hpp"
#include "os/folder.hpp"
#include "os/path.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <memory>

namespace lanecrypt::app {

// NOLINTBEGIN(misc-no-recursion): once for each link within a link
std::string Places::step_into(const std::string& resolved, const std::string& name) const {
    if (name.empty() || name == ".") {
        return resolved;
    }
    if (name == "..") {
        return resolved.size() == root_size(resolved) ? resolved
                                                      : split_path(resolved.substr(0, resolved.size() - 1)).first;
    }
    const auto target = links_left_ > 0 ? link_target(resolved + name) : std::nullopt;
    if (!target) {
        return concat(resolved, name, "/");
    }
    Places beyond;
    beyond.links_left_ = links_left_ - 1;
    return beyond.of(concat(root_size(*target) > 0 ? "" : resolved, *target, "/"));
}

std::string Places::of(const std::string& path) {
    const auto [folder, leaf] = split_path(path);
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(folder, given_).in1 - folder.begin());
    while (!steps_.empty() && steps_.back().size > shared) {
        steps_.pop_back();
    }
    if (const std::size_t root = root_size(folder); shared < root) {
        steps_ = {{root, folder.substr(0, root)}};
    } else if (steps_.empty()) {
        const std::string here = working_folder();
        steps_ = {{0, here.ends_with('/') ? here : here + "/"}};
    }
    given_ = folder;
    for (std::size_t at = steps_.back().size; at < folder.size(); at = steps_.back().size) {
        const std::size_t end = folder.find('/', at);
        steps_.push_back({end + 1, step_into(steps_.back().resolved, folder.substr(at, end - at))});
    }
    return steps_.back().resolved + leaf;
}
// NOLINTEND(misc-no-recursion)

// FAT also ignores dots at the end.
std::size_t Places::key_of(const std::string& place) {
    std::string folded = lower_case(place.substr(0, place.find_last_not_of('.') + 1));
    if (std::ranges::any_of(bytes_of(folded), [](Byte byte) { return byte > 127; })) {
        utf8proc_uint8_t* mapped = nullptr;
        const auto options =
            static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD); // NOLINT(*OutOfRange)
        const auto size = utf8proc_map(bytes_of(folded).data(), std::ssize(folded), &mapped, options);
        const std::unique_ptr<Byte, void (*)(void*)> owner(mapped, std::free);
        folded = size > 0 ? text_of({mapped, static_cast<std::size_t>(size)}) : folded;
    }
    return std::hash<std::string>{}(folded);
}

bool Places::are_same(const std::string& place, const std::string& other) {
    for (std::size_t at = 1, other_at = 1; at > 0 && other_at > 0;) {
        const std::string folder = place.substr(0, at);
        const std::string name = place.substr(at, place.find('/', at) - at);
        const std::string other_name = other.substr(other_at, other.find('/', other_at) - other_at);
        at = place.find('/', at) + 1;
        other_at = other.find('/', other_at) + 1;
        if (name == other_name) {
            continue;
        }
        if (minding_case_.contains(folder) || !link_status_of(folder + name) || !link_status_of(folder + other_name)) {
            return false;
        }
        // Both are found, so they are one file unless the folder lists each.
        int listed = 0;
        failure_of([&] {
            Folder(folder, folder).list([&](const std::string& entry) {
                listed += entry == name || entry == other_name ? 1 : 0;
            });
        });
        if (listed == 2) {
            minding_case_.insert(folder);
            return false;
        }
    }
    return true;
}

} // namespace lanecrypt::app
