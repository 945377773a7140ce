// What is the same on every system, as it only works on names.
#include "base/hex.hpp"
#include "os/new_file.hpp"

#include <sodium.h>

#include <array>

namespace lanecrypt {
namespace {

constexpr std::string_view prefix = ".lanecrypt-";

} // namespace

std::string NewFile::temporary_for(const std::string& output) {
    std::array<Byte, crypto_shorthash_BYTES> hash{};
    constexpr std::array<Byte, crypto_shorthash_KEYBYTES> no_key{};
    crypto_shorthash(hash.data(), bytes_of(output).data(), output.size(), no_key.data());
    if (output.empty()) {
        fill_random(hash);
    }
    return std::string(prefix) + encode_hex(hash);
}

bool NewFile::is_temporary(std::string_view name) {
    return name.starts_with(prefix) && name.size() == prefix.size() + (std::size_t{2} * crypto_shorthash_BYTES) &&
           name.find_first_not_of("0123456789abcdef", prefix.size()) == std::string_view::npos;
}

std::pair<std::string, std::string> split_path(const std::string& path) {
    const std::size_t leaf_at = path.rfind('/') + 1;
    return {path.substr(0, leaf_at), path.substr(leaf_at)};
}

} // namespace lanecrypt
