// Permissions have two levels here. A file that isn't for others to read gets a list that names only the user and the
// system; any other inherits its folder's. FileStatus::group numbers a file's whole list, so that it can be copied.
#include "os/windows/windows.hpp"

#include <sddl.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

namespace lanecrypt {
namespace {

using namespace windows;

// Each different list is kept once. Number 0 stands for none.
std::mutex lists_mutex;
std::map<std::string, std::uint32_t> list_numbers;
std::vector<const std::string*> lists{nullptr};

// Never freed.
void* private_security(std::wstring_view inheritance) {
    alignas(TOKEN_USER) std::array<Byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
    const auto require = [](BOOL success) { check(error_unless(success), "make", "a private file"); };
    HANDLE token = nullptr;
    require(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
    const Descriptor owner = descriptor_of(token, "");
    DWORD size = 0;
    require(GetTokenInformation(token, TokenUser, user.data(), user.size(), &size));
    wchar_t* name = nullptr;
    require(ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &name));
    const std::wstring allow = L"(A;" + std::wstring(inheritance) + L";FA;;;";
    const std::wstring text = L"D:P" + allow + name + L")" + allow + L"SY)";
    LocalFree(name);
    void* security = nullptr;
    require(ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1, &security, nullptr));
    return security;
}

bool lets_everyone_read(ACL& list) {
    bool allowed = false;
    void* entry = nullptr;
    for (DWORD index = 0; GetAce(&list, index, &entry) != 0; ++index) {
        auto& rule = *static_cast<ACCESS_ALLOWED_ACE*>(entry);
        if (rule.Header.AceType != ACCESS_ALLOWED_ACE_TYPE) {
            return false;
        }
        const auto is_for = [&](WELL_KNOWN_SID_TYPE who) { return IsWellKnownSid(&rule.SidStart, who) != 0; };
        allowed = allowed || ((rule.Header.AceFlags & INHERIT_ONLY_ACE) == 0 && (rule.Mask & FILE_READ_DATA) != 0 &&
                              (is_for(WinWorldSid) || is_for(WinAuthenticatedUserSid) || is_for(WinBuiltinUsersSid)));
    }
    return allowed;
}

void set_list(const Descriptor& file, void* security, std::string_view name) {
    const DWORD error = with_access(file, WRITE_DAC, [&](HANDLE handle) {
        return error_unless(SetKernelObjectSecurity(handle, DACL_SECURITY_INFORMATION, security));
    });
    check(is_unsupported(error) ? 0 : error, "set the permissions of", name);
}

} // namespace

void* windows::security_for(Permissions permissions, bool is_folder) {
    if ((permissions & 0004U) != 0) {
        return nullptr;
    }
    static void* const for_files = private_security(L"");
    static void* const for_folders = private_security(L"OICI");
    return is_folder ? for_folders : for_files;
}

// A file whose list can't be read, or that has none, counts as private.
void windows::describe_rights(HANDLE file, FileStatus& status) {
    const Permissions all = status.kind == FileKind::folder ? 0777 : 0666;
    status.permissions = all & 0700U;
    std::string security(512, 0);
    const auto read = [&](DWORD& size) {
        return GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, security.data(), size, &size) != 0;
    };
    if (DWORD size = 512; !read(size)) {
        security.resize(size);
        if (!read(size)) {
            return;
        }
    }
    BOOL present = 0;
    BOOL defaulted = 0;
    ACL* list = nullptr;
    if (GetSecurityDescriptorDacl(security.data(), &present, &list, &defaulted) == 0 || present == 0 ||
        list == nullptr) {
        return;
    }
    status.permissions = lets_everyone_read(*list) ? all : status.permissions;
    const std::scoped_lock lock(lists_mutex);
    const auto [known, is_new] = list_numbers.try_emplace(std::move(security), lists.size());
    if (is_new) {
        lists.push_back(&known->first);
    }
    status.group = known->second;
}

// A file stays with the user who wrote it.
bool Descriptor::take_owner(const FileStatus& /*original*/) const { return false; } // NOLINT(*-to-static)

void Descriptor::set_permissions(Permissions permissions) const {
    if (void* const security = security_for(permissions, status().kind == FileKind::folder)) {
        set_list(*this, security, name_);
    }
}

void Descriptor::take_rights(const FileStatus& original) const {
    if (original.group == 0) {
        return;
    }
    std::unique_lock lock(lists_mutex);
    std::string security = *lists.at(original.group);
    lock.unlock();
    // The system keeps the mark of a list that follows its folder's only if it is asked to.
    auto& control = reinterpret_cast<SECURITY_DESCRIPTOR_RELATIVE*>(security.data())->Control;
    if ((control & SE_DACL_AUTO_INHERITED) != 0) {
        control |= SE_DACL_AUTO_INHERIT_REQ;
    }
    set_list(*this, security.data(), name_);
}

} // namespace lanecrypt
