#include "cli/parse.hpp"

#include "cli/help.hpp"
#include "engine/keyed_cipher.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

namespace lanecrypt::app {
namespace {

// Newer versions of CLI11 read [a,b] as a list. A closing NUL, which no real word can hold, prevents that.
std::string guarded(const std::string& word) { return word.starts_with('[') ? word + '\0' : word; }
std::string unguarded(const std::string& word) { return word.substr(0, word.find('\0')); }
std::string path_in(const std::string& word) { return portable_path(unguarded(word)); }

std::string program_name(const Command* command) {
    return command != nullptr ? concat("lanecrypt ", command->name) : "lanecrypt";
}

// Before a command is named, only the options that all take.
std::vector<Flag> flags_for(const Command* command) {
    return flags_of(command != nullptr ? command->id : in::no_command);
}

void add_options(CLI::App& parser, Invocation& call) {
    for (const Flag& flag : flags_for(call.command)) {
        const bool has_two_sides = call.command != nullptr && (call.command->id & (in::convert | in::passwd)) != 0;
        Settings& settings = flag.renewed || (has_two_sides && flag.option->only_writes) ? call.renewed : call;
        const Option& row = *flag.option;
        const auto store = [&settings, &row](const CLI::results_t& values) {
            const bool is_path = row.value == "FILE" || row.value == "DIR";
            for (const std::string& value : values) {
                settings.add(*row.setting, is_path ? path_in(value) : unguarded(value));
            }
            return true;
        };
        if (row.value.empty()) {
            parser.add_flag_callback(flag.names(), [store] { store({""}); })->disable_flag_override();
        } else if (CLI::Option* const added = parser.add_option(flag.names(), CLI::callback_t(store)); row.repeats) {
            added->take_all();
        }
    }
}

// Names only the option: what follows a mistyped one may be a key.
[[noreturn]] void refuse_option(const std::string& word, const Command* command) {
    const std::string name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    const std::string see_help = concat("see '", program_name(command), " --help'");
    if ((name == "-r" || name == "-R") && std::ranges::count(flags_for(command), "--recursive", &Flag::long_name) > 0) {
        throw Error(Failure::usage, concat("'", program_name(command), "' doesn't take ", name),
                    concat("to walk folders, give --recursive",
                           command->id == in::convert
                               ? "; for age's recipients, --new-recipient or --new-recipients-file"
                               : ""));
    }
    if (std::ranges::any_of(flags_of(in::all), [&](const Flag& flag) { return is_listed(name, flag.names(), ","); })) {
        throw Error(Failure::usage, concat("'", program_name(command), "' doesn't take ", name),
                    command != nullptr ? see_help : "name a command");
    }
    Words known;
    std::ranges::transform(flags_for(command), std::back_inserter(known), &Flag::long_name);
    const auto nearest = name.starts_with("--") ? nearest_name(name, known) : std::nullopt;
    throw Error(Failure::usage, "unknown option " + printable(name),
                nearest ? concat("did you mean ", *nearest, "?") : see_help);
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
void take_leftovers(const CLI::App& parser, const Command* command, Words& files) {
    bool options_ended = false;
    for (const std::string& word : parser.remaining()) {
        if (!options_ended && word == "--") {
            options_ended = true;
        } else if (!options_ended && word.starts_with('-') && word.size() > 1) {
            refuse_option(word, command);
        } else if (command != nullptr && !command->takes_files) {
            throw Error(Failure::usage, concat("'lanecrypt ", command->name, "' takes no files"),
                        concat("see 'lanecrypt ", command->name, " --help'"));
        } else {
            files.push_back(word);
        }
    }
}

// Where a secret starts in a word: at its end if the next word is the secret.
std::size_t find_secret(std::string_view word, const std::vector<Flag>& flags) {
    const bool is_long = word.starts_with("--");
    for (std::size_t letter = 1; word.starts_with('-') && letter < (is_long ? 2 : word.size()); ++letter) {
        const std::string name = is_long ? concat(word.substr(0, word.find('='))) : concat("-", word.substr(letter, 1));
        const auto flag =
            std::ranges::find_if(flags, [&](const Flag& known) { return is_listed(name, known.names(), ","); });
        // An unknown letter is passed over, since a key may still follow it.
        if (flag != flags.end() && flag->option->secret) {
            return is_long ? std::min(word.size(), name.size() + 1) : letter + 1;
        }
        if (flag != flags.end() && !flag->option->value.empty()) {
            break;
        }
    }
    return std::string_view::npos;
}

// Works on the words and not on what was parsed, so that it also covers a command line that is refused.
Words hide_keys(std::span<char*> argv) {
    const std::vector<Flag> flags = flags_of(in::all);
    Words words;
    bool key_follows = false;
    for (char* const text : argv) {
        const std::string_view word = text;
        const std::size_t key_at = key_follows ? 0 : find_secret(word, flags);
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
const Command* take_command(Words& words, std::span<const Command* const> commands) {
    if (!words.empty() && words[0] == "help") {
        words[0] = "--help";
    }
    Words names;
    std::ranges::transform(commands, std::back_inserter(names),
                           [](const Command* known) { return concat(known->name); });
    const auto word = std::ranges::find_first_of(words, names);
    if (word != words.begin() && !words[0].starts_with('-')) {
        refuse_unknown("command", words[0], names);
    }
    if (word == words.end()) {
        return nullptr;
    }
    const Command* const command = *std::ranges::find(commands, *word, &Command::name);
    words.erase(word);
    return command;
}

void add_files(CLI::App& parser, Invocation& call) {
    const auto store = [&call](const CLI::results_t& names) {
        call.files = names;
        return true;
    };
    parser.add_option("FILE", CLI::callback_t(store))->expected(1, -1)->take_all();
}

Invocation only_showing(std::string text) {
    Invocation call;
    call.help = std::move(text);
    return call;
}

} // namespace

Cap Invocation::cap() const {
    const std::string_view inherited = environment("LANECRYPT_ISA").value_or("");
    try {
        const std::string usual(inherited.empty() ? "avx512" : inherited);
        return {cap_named(text(setting::isa).value_or(usual)).allowed, has(setting::constant_time)};
    } catch (const Error& error) {
        throw Error(error.failure(), concat(has(setting::isa) ? "" : "LANECRYPT_ISA: ", error.what()), error.hint());
    }
}

Invocation parse_command_line(std::span<char*> argv, std::span<const Command* const> commands) {
    Words words(argv.begin(), argv.end());
    Invocation call;
    call.renewed.side = Side::renewed;
    call.words = hide_keys(argv);
    refuse_empty_values(words);
    refuse_habits(words);
    call.command = take_command(words, commands);

    CLI::App parser;
    parser.allow_extras();
    parser.set_help_flag();
    if (call.command != nullptr && call.command->takes_files) {
        add_files(parser, call);
    }
    add_options(parser, call);
    try {
        std::ranges::transform(words, words.begin(), guarded);
        std::ranges::reverse(words);
        parser.parse(words);
    } catch (const CLI::ParseError& error) {
        refuse_parse_error(error.what());
    }
    if (call.has(setting::help)) {
        return only_showing(call.command != nullptr ? help_for(*call.command, call.has(setting::verbose))
                                                    : main_help(commands));
    }
    if (call.has(setting::version)) {
        return only_showing("lanecrypt " LANECRYPT_VERSION "\n");
    }
    refuse_habit_in(call);
    refuse_habit_in(call.renewed);
    take_leftovers(parser, call.command, call.files);
    std::ranges::transform(call.files, call.files.begin(), path_in);
    if (call.command == nullptr) {
        throw Error(Failure::usage, "no command given", "try 'lanecrypt encrypt FILE', or 'lanecrypt --help'");
    }
    return call;
}

} // namespace lanecrypt::app
