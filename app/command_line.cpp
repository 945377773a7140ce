#include "command_line.hpp"

#include "base/text.hpp"
#include "messages.hpp"
#include "options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <lanecrypt/error.hpp>

#include <algorithm>
#include <cstring>

namespace lanecrypt::app {
namespace {

constexpr std::string_view main_examples = R"(Examples:
  lanecrypt encrypt report.pdf            asks for a passphrase, writes report.pdf.lnc
  lanecrypt encrypt -c idea report.pdf    the same, with IDEA in place of AES-256
  lanecrypt decrypt report.pdf.lnc        the file names its own cipher
  lanecrypt decrypt backup.enc            openssl enc, OpenPGP and mcrypt files open too
  lanecrypt decrypt --raw -c 3des -m cbc -p pkcs5 -k old.key --iv 0011223344556677 dump.bin -o dump.sql

Exit status: 0 done, 1 bad data, 2 usage, 3 input or output failed, 4 wrong key or passphrase.
'lanecrypt COMMAND --help' lists a command's options; 'man lanecrypt' has the rest.)";

// Newer versions of CLI11 read [a,b] as a list. A closing NUL, which no real word can hold, prevents that.
std::string guarded(const std::string& word) { return word.starts_with('[') ? word + '\0' : word; }
std::string unguarded(const std::string& word) { return word.substr(0, word.find('\0')); }

bool takes(const Command* command, const Option& option) {
    const std::string wanted = concat("General,", command != nullptr ? command->options : "");
    return is_listed(option.group, wanted, ",") || is_listed(option.long_name(), wanted, ",");
}

void add_options(CLI::App& parser, const Command* command, const std::vector<Option>& options) {
    for (const Option& option : options) {
        if (!takes(command, option)) {
            continue;
        }
        const std::string names(option.names);
        const std::string help(option.help);
        CLI::Option* added = nullptr;
        if (bool* const* flag = std::get_if<bool*>(&option.target)) {
            added = parser.add_flag_callback(names, [flag = *flag] { *flag = true; }, help)->disable_flag_override();
        } else {
            const auto store = [text = std::get<Text*>(option.target)](const CLI::results_t& values) {
                *text = unguarded(values.front());
                return true;
            };
            added = parser.add_option(names, CLI::callback_t(store), help)->type_name(std::string(option.value));
        }
        added->group(std::string(option.group));
    }
}

// Names only the option: what follows a mistyped one may be a key.
[[noreturn]] void refuse_option(const std::string& word, const Command* command, const std::vector<Option>& options) {
    const std::string name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    const std::string program = command != nullptr ? concat("lanecrypt ", command->name) : "lanecrypt";
    std::vector<std::string> known;
    for (const Option& option : options) {
        if (takes(command, option)) {
            known.emplace_back(option.long_name());
        } else if (option.long_name() == name || option.names.starts_with(name + ",")) {
            throw Error(Failure::usage, concat("'", program, "' doesn't take ", name),
                        command != nullptr ? concat("see '", program, " --help'") : "name a command");
        }
    }
    const auto nearest = name.starts_with("--") ? nearest_name(name, known) : std::nullopt;
    throw Error(Failure::usage, "unknown option " + printable(name),
                nearest ? concat("did you mean ", *nearest, "?") : concat("see '", program, " --help'"));
}

// CLI11 puts the option's name first, then a colon.
[[noreturn]] void refuse_parse_error(const std::string& message) {
    const std::string name = message.substr(0, message.find(':'));
    if (message.ends_with("missing")) {
        throw Error(Failure::usage, name + " needs a value", "see --help");
    }
    if (lower_case(message).find("at most") != std::string::npos) {
        throw Error(Failure::usage, name + " is given more than once", "keep one");
    }
    throw Error(Failure::usage, message, "see --help");
}

// CLI11 would take the next word for the value, and after --output=$UNSET that is the input file.
void refuse_empty_values(const std::vector<std::string>& words) {
    for (const std::string& word : std::span(words.begin(), std::ranges::find(words, "--"))) {
        if (word.starts_with("--") && word.find('=') == word.size() - 1) {
            throw Error(Failure::usage, word + " has an empty value",
                        "if a variable should give it, check that it is set");
        }
    }
}

// Every file after the first is a leftover: given a list to fill, CLI11 would split a name such as [a,b].
void take_leftovers(const CLI::App& parser, const Command* command, const std::vector<Option>& options,
                    std::vector<std::string>& files) {
    bool options_ended = false;
    for (const std::string& word : parser.remaining()) {
        if (!options_ended && word == "--") {
            options_ended = true;
        } else if (!options_ended && word.starts_with('-') && word.size() > 1) {
            refuse_option(word, command, options);
        } else if (command != nullptr && !command->takes_files) {
            throw Error(Failure::usage, concat("'lanecrypt ", command->name, "' takes no files"),
                        concat("see 'lanecrypt ", command->name, " --help'"));
        } else {
            files.push_back(word);
        }
    }
}

// Works on the words and not on what was parsed, so that it also covers a command line that is refused.
std::vector<std::string> hide_keys(std::span<char*> argv) {
    std::vector<std::string> words;
    bool key_follows = false;
    for (char* const text : argv) {
        const std::string_view word = text;
        std::size_t key_at = std::exchange(key_follows, false) ? 0 : std::string_view::npos;
        const std::size_t letter = word.find_first_not_of("afqv", 1);
        if (word.starts_with('-') && letter != std::string_view::npos && word[letter] == 'K') {
            key_at = letter + 1;
        }
        for (const std::string_view name : {"--key", "--new-key"}) {
            if (word == name || word.starts_with(concat(name, "="))) {
                key_at = std::min(word.size(), name.size() + 1);
            }
        }
        key_follows = key_at == word.size() && key_at > 0;
        words.emplace_back(word.substr(0, key_at));
        if (key_at < word.size()) {
            words.back() += "KEY";
            std::fill(text + key_at, text + word.size(), 'x');
        }
    }
    return words;
}

// Removes the command's name from the words. CLI11's subcommands would mistake a file called "list" for one.
const Command* take_command(std::vector<std::string>& words) {
    if (!words.empty() && words[0] == "help") {
        words[0] = "--help";
    }
    std::vector<std::string> names;
    for (const Command* command : commands::all) {
        names.emplace_back(command->name);
        if (!words.empty() && words[0] == command->name) {
            words.erase(words.begin());
            return command;
        }
    }
    if (!words.empty() && !words[0].starts_with('-')) {
        refuse_unknown("command", words[0], names);
    }
    const auto word = std::ranges::find_first_of(words, names);
    if (word == words.end()) {
        return nullptr;
    }
    const Command* const command = *std::ranges::find(commands::all, *word, &Command::name);
    words.erase(word);
    return command;
}

void describe_program(CLI::App& parser) {
    parser.name("lanecrypt");
    parser.description("Encrypt and decrypt files and pipes, with IDEA, DES, Triple DES, RC5, AES and more.");
    parser.get_formatter()->label("SUBCOMMAND", "COMMAND");
    parser.require_subcommand(0, 1);
    for (const Command* command : commands::all) {
        parser.add_subcommand(std::string(command->name), std::string(command->summary))->group("Commands");
    }
    parser.set_version_flag("-V,--version", std::string("lanecrypt " LANECRYPT_VERSION))
        ->description("show the version");
}

void describe_command(CLI::App& parser, const Command& command, std::vector<std::string>& files) {
    parser.name(concat("lanecrypt ", command.name));
    parser.description(std::string(command.summary));
    if (command.takes_files) {
        const auto store = [&files](const CLI::results_t& names) {
            files = names;
            return true;
        };
        parser.add_option("FILE", CLI::callback_t(store), "none, or -, is standard input")
            ->expected(1, -1)
            ->take_all()
            ->type_name("");
    }
}

} // namespace

const Command* parse_command_line(std::span<char*> argv, Arguments& arguments) {
    std::vector<std::string> words(argv.begin(), argv.end());
    arguments.words = hide_keys(argv);
    refuse_empty_values(words);
    const Command* const command = take_command(words);
    const std::vector<Option> options = all_options(arguments);

    CLI::App parser;
    parser.allow_extras();
    parser.set_help_flag("-h,--help", "show this help");
    parser.get_formatter()->column_width(32);
    command != nullptr ? describe_command(parser, *command, arguments.files) : describe_program(parser);
    add_options(parser, command, options);
    try {
        std::ranges::transform(words, words.begin(), guarded);
        std::ranges::reverse(words);
        parser.parse(words);
    } catch (const CLI::CallForVersion& version) {
        print(concat(version.what(), "\n"));
        return nullptr;
    } catch (const CLI::CallForHelp&) {
        // Not as CLI11's footer, which newer versions reflow.
        const std::string examples =
            command != nullptr ? concat("Examples:\n", command->examples) : concat(main_examples);
        const std::string help = parser.help();
        print(concat(help.substr(0, help.find_last_not_of('\n') + 1), "\n\n", examples, "\n"));
        return nullptr;
    } catch (const CLI::ParseError& error) {
        refuse_parse_error(error.what());
    }
    take_leftovers(parser, command, options, arguments.files);
    std::ranges::transform(arguments.files, arguments.files.begin(), unguarded);
    if (command == nullptr) {
        throw Error(Failure::usage, "no command given", "try 'lanecrypt encrypt FILE', or 'lanecrypt --help'");
    }
    return command;
}

} // namespace lanecrypt::app
