#include "formats/inventory/standing.hpp"

#include "base/refusal.hpp"
#include "engine/registry.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt::inventory {
namespace {

// A mode may follow the name, as in des-ede3-cbc and chacha20-poly1305.
std::optional<CipherSpec> cipher_in(std::string_view name) {
    for (; !name.empty(); name = name.substr(0, name.rfind('-') == std::string_view::npos ? 0 : name.rfind('-'))) {
        if (const auto cipher = find_cipher(name)) {
            return cipher;
        }
    }
    return std::nullopt;
}

// Java's names end in the cipher, as in PBEWithMD5AndDES.
std::string_view without_java(std::string_view name) {
    constexpr auto endings = std::to_array<std::pair<std::string_view, std::string_view>>({{"aes", "aes-128"},
                                                                                           {"tripledes", "3des"},
                                                                                           {"desede", "3des"},
                                                                                           {"anddes", "des"},
                                                                                           {"rc2_40", "rc2-40"},
                                                                                           {"rc2", "rc2"},
                                                                                           {"rc4", "rc4"}});
    const auto* const found =
        std::ranges::find_if(endings, [&](const auto& row) { return name.find(row.first) != std::string_view::npos; });
    return name.starts_with("pbewith") && found != endings.end() ? found->second : name;
}

bool is_stretched(std::string_view kdf) {
    constexpr std::uint64_t enough = 1000;
    return kdf.empty() || kdf.starts_with("hkdf") || kdf.starts_with("argon2") || kdf.starts_with("scrypt") ||
           parse_number(kdf.substr(kdf.rfind(':') + 1)).value_or(0) >= enough;
}

} // namespace

std::string_view standing_of(std::string_view cipher, std::string_view kdf, bool authenticated) {
    const std::string name = lower_case(cipher);
    const auto spec = cipher_in(without_java(name));
    if (!spec && name != "chacha20-poly1305") {
        return name == "none" ? "broken" : "unknown";
    }
    const Standing own = spec ? spec->cipher->standing : Standing::sound;
    return name_of(own == Standing::sound && (!authenticated || !is_stretched(lower_case(kdf))) ? Standing::legacy
                                                                                                : own);
}

bool is_weaker(std::string_view standing, std::string_view other) {
    constexpr std::string_view weakest_first = "broken legacy unknown sound";
    return weakest_first.find(standing) < weakest_first.find(other);
}

} // namespace lanecrypt::inventory
