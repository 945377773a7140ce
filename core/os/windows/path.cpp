#include "os/path.hpp"

#include "base/text.hpp"
#include "os/folder.hpp"
#include "os/windows/windows.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

using namespace windows;

bool has_drive(std::string_view path) {
    return path.size() >= 2 && path[1] == ':' && (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z';
}

// From a call that fills a buffer. Empty on a failure.
std::wstring path_from(const std::function<DWORD(wchar_t* buffer, DWORD size)>& call) {
    std::wstring path(MAX_PATH, 0);
    for (bool fits = false; !fits;) {
        const DWORD size = call(path.data(), static_cast<DWORD>(path.size()));
        fits = size < path.size();
        path.resize(fits ? size : size + 1);
    }
    return path;
}

std::wstring full_path(const std::string& path) {
    return path_from([wide = widened(path)](wchar_t* buffer, DWORD size) {
        return GetFullPathNameW(wide.c_str(), size, buffer, nullptr);
    });
}

// One spelling for each root, without the \\?\ that long paths need elsewhere.
std::string tidied(std::string path) {
    std::ranges::replace(path, '\\', '/');
    if (lower_case(path).starts_with("//?/unc/")) {
        path.erase(2, 6);
    } else if (path.starts_with("//?/") && has_drive(path.substr(4))) {
        path.erase(0, 4);
    }
    if (has_drive(path)) {
        path[0] = static_cast<char>(path[0] & ~0x20);
    } else if (path.starts_with("//")) {
        const std::size_t root = root_size(path + "/");
        path.replace(0, root, lower_case((path + "/").substr(0, root)));
    }
    return path;
}

} // namespace

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the size is passed too
std::wstring windows::widened(std::string_view text) {
    const auto size = static_cast<int>(text.size());
    std::wstring wide(text.size(), 0);
    wide.resize(static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

std::string windows::narrowed(std::wstring_view text) {
    const auto size = static_cast<int>(text.size());
    std::string narrow(3 * text.size(), 0);
    narrow.resize(static_cast<std::size_t>(
        WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(), 3 * size, nullptr, nullptr)));
    return narrow;
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

bool windows::is_allowed(std::string_view name) {
    std::string stem = lower_case(name.substr(0, name.find('.')));
    stem.resize(stem.find_last_not_of(' ') + 1);
    const bool is_port = (stem.starts_with("com") || stem.starts_with("lpt")) && stem.size() > 3 &&
                         is_listed(stem.substr(3), "1 2 3 4 5 6 7 8 9 ¹ ² ³", " ");
    const bool is_device = is_port || is_listed(stem, "con prn aux nul conin$ conout$", " ");
    return !is_device && !name.ends_with('.') && !name.ends_with(' ') &&
           name.find_first_of("<>:\"/\\|?*") == std::string_view::npos &&
           std::ranges::none_of(bytes_of(name), [](Byte byte) { return byte < ' '; });
}

std::optional<std::wstring> windows::native_path(const std::string& path) {
    // These lead to devices.
    if (path.starts_with("//./") || path.starts_with("//?/")) {
        return std::nullopt;
    }
    for (std::size_t at = root_size(path); at < path.size();) {
        const std::string name = path.substr(at, path.find('/', at) - at);
        if (!name.empty() && name != "." && name != ".." && !is_allowed(name)) {
            return std::nullopt;
        }
        at += name.size() + 1;
    }
    const std::wstring full = widened(tidied(narrowed(full_path(path))));
    std::wstring native = full.starts_with(L"//") ? L"/?\?/UNC" + full.substr(1) : L"/?\?/" + full;
    std::ranges::replace(native, L'/', L'\\');
    return full.empty() ? full : native;
}

std::string windows::final_path(HANDLE file) {
    return tidied(narrowed(
        path_from([&](wchar_t* buffer, DWORD size) { return GetFinalPathNameByHandleW(file, buffer, size, 0); })));
}

// C:name and /name depend on a working folder or drive, but no other folder can be put before them.
std::string portable_path(std::string_view typed) {
    std::string path = tidied(std::string(typed));
    if (root_size(path) > 0 || path.starts_with("//") || !(has_drive(path) || path.starts_with('/'))) {
        return path;
    }
    const std::size_t start = has_drive(path) ? 2 : 1;
    const std::string folder = tidied(narrowed(full_path(path.substr(0, start))));
    return concat(folder, folder.ends_with('/') ? "" : "/", path.substr(start));
}

std::size_t root_size(std::string_view path) {
    if (has_drive(path)) {
        return path.substr(2).starts_with('/') ? 3 : 0;
    }
    const std::size_t server_end = path.starts_with("//") ? path.find('/', 2) : std::string_view::npos;
    return server_end == std::string_view::npos ? 0 : path.find('/', server_end + 1) + 1;
}

std::string working_folder() {
    const std::string real = final_path(handle_of(open_file(nullptr, ".", {}, "").file));
    return real.empty() ? tidied(narrowed(full_path("."))) : real;
}

std::optional<int> descriptor_named(std::string_view /*path*/) { return std::nullopt; }

// Where the last link of a chain leads.
std::optional<std::string> link_target(const std::string& path) {
    if (!open_file(nullptr, path, {.options = FILE_OPEN_REPARSE_POINT}, "").is_link) {
        return std::nullopt;
    }
    const std::string target = final_path(handle_of(open_file(nullptr, path, {}, "").file));
    return target.empty() || target == tidied(narrowed(full_path(path))) ? std::nullopt : std::optional(target);
}

} // namespace lanecrypt
