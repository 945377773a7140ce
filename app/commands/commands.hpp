// The commands, one file each.
#pragma once

#include "arguments.hpp"

#include <array>
#include <string_view>

namespace lanecrypt::app {

struct Command {
    std::string_view name;
    std::string_view summary;
    // Groups and long names from options.cpp, separated by commas. All commands take "General".
    std::string_view options{};
    bool takes_files = false;
    std::string_view examples{};
    // Returns the exit status, or throws an Error.
    int (*run)(const Arguments& arguments) = nullptr;
};

namespace commands {

extern const Command encrypt, decrypt, verify, inspect, convert, passwd, keygen, mac, digest, list, selftest, speed;

inline constexpr std::array all{&encrypt, &decrypt, &verify, &inspect, &convert,  &passwd,
                                &keygen,  &mac,     &digest, &list,    &selftest, &speed};

} // namespace commands
} // namespace lanecrypt::app
