// Parses the command line, with CLI11.
#pragma once

#include "cli/options.hpp"
#include "os/cpu.hpp"

namespace lanecrypt::app {

struct Invocation;

struct Command {
    Commands id;
    std::string_view name;
    std::string_view summary;
    bool takes_files = false;
    std::string_view examples{};
    std::string_view usual{}; // the options that its help explains first, by their long names
    // Returns the exit status, or throws an Error.
    int (*run)(const Invocation& call) = nullptr;
};

struct Invocation : Settings {
    const Command* command = nullptr; // null if there is only help to show
    std::string help;
    Settings renewed; // the --new- options
    Words files;
    Words words; // as typed, with keys left out, to show in a fix

    [[nodiscard]] Cap cap() const;
};

// Keys are blanked in `argv`, and so in the process list.
Invocation parse_command_line(std::span<char*> argv, std::span<const Command* const> commands);

} // namespace lanecrypt::app
