// write-completions TEMPLATE OUTPUT: fills each @NAME@ of a shell's template from the program's own tables.
#include "commands/commands.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>

using namespace lanecrypt;
using namespace lanecrypt::app;

namespace {

using Fillings = std::map<std::string, std::string>;

// Each shell would need its own escapes for these.
std::string summary_of(std::string text) {
    std::erase_if(text, [](char letter) { return std::string_view("'[]:").find(letter) != std::string::npos; });
    return text;
}

void add_option(Fillings& fillings, const Flag& flag) {
    const Option& option = *flag.option;
    Words takers;
    for (const Command* command : commands::all) {
        if ((command->id & (flag.renewed ? option.renewed : option.commands)) != 0) {
            takers.emplace_back(command->name);
        }
    }
    const std::string summary = summary_of(flag.help());
    const std::string choices = option.choices != nullptr ? join(option.choices(), " ") : "";
    struct Value {
        std::string bash, zsh, fish;
    } value{"TEXT", concat(":", summary, ": "), " -x"};
    if (option.value.empty()) {
        value = {"NONE", "", ""};
    } else if (option.value == "FILE") {
        value = {"FILE", ":file:_files", " -rF"};
    } else if (option.value == "DIR") {
        value = {"FOLDER", ":directory:_files -/", " -xa '(__fish_complete_directories)'"};
    } else if (!choices.empty()) {
        value = {choices, concat(":", summary, ":(", choices, ")"), concat(" -xa '", choices, "'")};
    }
    Words names{flag.long_name()};
    std::string fish_names = "-l " + names[0].substr(2);
    if (flag.names() != names[0]) {
        names.push_back(flag.names().substr(0, 2));
        fish_names += " -s " + names[1].substr(1);
    }
    fillings["bash_options"] += concat("        '", join(takers, " "), "|", join(names, " "), "|", value.bash, "'\n");
    fillings["fish_rules"] += concat("complete -c lanecrypt -n '__lanecrypt_in ", join(takers, " "), "' ", fish_names,
                                     value.fish, " -d '", summary, "'\n");
    for (const std::string& name : names) {
        const char* const joiner = name.starts_with("--") ? "=" : "+";
        fillings["zsh_options"] +=
            concat("    '", join(takers, "|"), "' '", option.repeats ? "*" : "(" + join(names, " ") + ")", name,
                   option.value.empty() ? "" : joiner, "[", summary, "]", value.zsh, "'\n");
    }
}

Fillings all_fillings() {
    Fillings fillings;
    Words names;
    Words with_files;
    for (const Command* command : commands::all) {
        const std::string summary = summary_of(std::string(command->summary));
        names.emplace_back(command->name);
        if (command->takes_files) {
            with_files.emplace_back(command->name);
        }
        fillings["zsh_commands"] += concat("    '", command->name, ":", summary, "'\n");
        fillings["fish_rules"] +=
            concat("complete -c lanecrypt -n '__lanecrypt_in \"\"' -a ", command->name, " -d '", summary, "'\n");
    }
    fillings.insert({{"commands", join(names, " ")},
                     {"file_commands", join(with_files, " ")},
                     {"zsh_file_commands", join(with_files, "|")}});
    std::ranges::for_each(flags_of(in::all & ~in::no_command), [&](const Flag& flag) { add_option(fillings, flag); });
    return fillings;
}

} // namespace

int main(int argc, char** argv) try {
    std::string text;
    if (argc != 3 || !std::getline(std::ifstream(argv[1]), text, '\0')) {
        throw std::runtime_error("usage: write-completions TEMPLATE OUTPUT");
    }
    for (const auto& [name, filling] : all_fillings()) {
        if (const std::size_t at = text.find("@" + name + "@"); at != std::string::npos) {
            text.replace(at, name.size() + 2, filling);
        }
    }
    return (std::ofstream(argv[2]) << text).flush() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
