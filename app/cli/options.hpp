// Every option once. Parsing, help, completions, messages and the blanking of keys all read this table.
#pragma once

#include "base/settings.hpp"

namespace lanecrypt::setting {

// Those that only the program reads.
inline constexpr Setting passphrase_env{"passphrase-env"};
inline constexpr Setting passphrase_fd{"passphrase-fd"};
inline constexpr Setting no_sync{"no-sync"};
inline constexpr Setting algorithm{"algorithm"};
inline constexpr Setting check{"check", "the tag to check"};
inline constexpr Setting json{"json"};
inline constexpr Setting all_kernels{"all-kernels"};
inline constexpr Setting table{"table"};
inline constexpr Setting threads{"threads"};
inline constexpr Setting isa{"isa"};
inline constexpr Setting quiet{"quiet"};
inline constexpr Setting verbose{"verbose"};
inline constexpr Setting progress{"progress"};
inline constexpr Setting no_progress{"no-progress"};
inline constexpr Setting key_env{"key-env"};
inline constexpr Setting messages{"messages"};
inline constexpr Setting files_from{"files-from"};
inline constexpr Setting include{"include"};
inline constexpr Setting exclude{"exclude"};
inline constexpr Setting preserve{"preserve"};
inline constexpr Setting report{"report"};
inline constexpr Setting help{"help"};
inline constexpr Setting version{"version"};

} // namespace lanecrypt::setting

namespace lanecrypt::app {

// A set of commands.
using Commands = unsigned;
namespace in {
inline constexpr Commands encrypt = 1U << 0U, decrypt = 1U << 1U, verify = 1U << 2U, inspect = 1U << 3U,
                          convert = 1U << 4U, passwd = 1U << 5U, keygen = 1U << 6U, mac = 1U << 7U, digest = 1U << 8U,
                          list = 1U << 9U, selftest = 1U << 10U, speed = 1U << 11U, keycheck = 1U << 12U,
                          compare = 1U << 13U, no_command = 1U << 14U, all = ~0U;
}

using Words = std::vector<std::string>;

struct Option {
    const Setting* setting;
    std::string_view letter; // the short form, if it has one
    std::string_view value;  // empty for a switch
    std::string_view help;
    Commands commands;
    Commands renewed = 0;         // those that also take it as --new-NAME, for the file that they write
    Words (*choices)() = nullptr; // what a shell offers
    bool secret = false;
    bool repeats = false;
    bool only_writes = false; // so where a command has two sides, it is on the new one
};

// An option as a command takes it.
struct Flag {
    const Option* option;
    std::string_view group;
    bool renewed;

    [[nodiscard]] std::string names() const;
    [[nodiscard]] std::string long_name() const;
    [[nodiscard]] std::string help() const;
};

std::vector<Flag> flags_of(Commands commands);

// For a Phrase.
std::string spell(const Setting& setting, Side side, bool brief);

} // namespace lanecrypt::app
