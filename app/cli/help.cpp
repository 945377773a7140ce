#include "cli/help.hpp"

#include <algorithm>

namespace lanecrypt::app {
namespace {

constexpr std::size_t page_width = 100;

std::string row(const std::string& left, std::size_t width, std::string_view right) {
    return concat("  ", left, std::string(std::max(width, left.size() + 1) - left.size(), ' '), right, "\n");
}

std::string explained_row(const Flag& flag) {
    const std::string letter = flag.renewed || flag.option->letter.empty() ? "    " : concat(flag.option->letter, ", ");
    return row(concat(letter, flag.long_name(), " ", flag.option->value), 32, flag.help());
}

std::string wrapped(std::string_view heading, const Words& words) {
    constexpr std::size_t indent = 22;
    Words lines{""};
    for (const std::string& word : words) {
        if (2 + indent + lines.back().size() + word.size() >= page_width) {
            lines.emplace_back();
        }
        lines.back() += concat(lines.back().empty() ? "" : " ", word);
    }
    std::string text;
    for (const std::string& line : lines) {
        text += row(std::string(std::exchange(heading, {})), indent, line);
    }
    return text;
}

// The --new- twins are only ever named, since each means what its twin does.
std::string other_options(const std::vector<Flag>& flags, bool full) {
    std::string text = full ? "" : "\nOther options, which -v --help and 'man lanecrypt' explain:\n";
    for (auto first = flags.begin(); first != flags.end();) {
        const auto end = std::find_if(first, flags.end(), [&](const Flag& flag) { return flag.group != first->group; });
        Words names;
        std::transform(first, end, std::back_inserter(names), [](const Flag& flag) { return flag.long_name(); });
        if (first->renewed) {
            text +=
                "\nThe usual options describe the old file. These say the same of the new one:\n" + wrapped("", names);
        } else if (full) {
            text += concat("\n", first->group, ":\n");
            std::for_each(first, end, [&](const Flag& flag) { text += explained_row(flag); });
        } else {
            text += wrapped(first->group, names);
        }
        first = end;
    }
    return text;
}

struct Habit {
    std::string_view words;
    std::string_view advice;
};

constexpr auto habits = std::to_array<Habit>({
    {"-d --decrypt", "use 'lanecrypt decrypt FILE', which finds the cipher of an openssl or gpg file itself"},
    {"-e --encrypt --symmetric", "use 'lanecrypt encrypt FILE', and --format to write for openssl, openpgp or age"},
    {"-in", "name the input by itself, as in 'lanecrypt decrypt FILE'"},
    {"-out", "give -o FILE"},
    {"-pass -kfile --passphrase --password",
     "give --passphrase-file FILE or --passphrase-env NAME, or nothing to be asked"},
    {"-iv", "give --iv HEX"},
    {"-md -pbkdf2 -iter",
     "give --kdf, as in --kdf pbkdf2-sha256:10000 or --kdf evp-md5; decrypt usually finds it itself"},
    {"-base64", "give -a"},
    {"-nosalt", "give --no-salt"},
    {"-nopad", "give -p none"},
});

constexpr auto other_names = std::to_array<Habit>({{"gpg pgp gnupg", "openpgp"},
                                                   {"smime pkcs7", "cms"},
                                                   {"pkcs8 pkcs12 pem", "pkcs"},
                                                   {"enc", "openssl"},
                                                   {"lnc", "sealed"}});

} // namespace

std::string main_help(std::span<const Command* const> commands) {
    std::string text = R"(Usage: lanecrypt COMMAND [OPTION...] [FILE...]
Encrypt files, and open those of openssl, gpg and other tools, in IDEA, DES, Triple DES, RC5 and more.

Examples:
  lanecrypt encrypt report.pdf            asks for a passphrase, writes report.pdf.lnc
  lanecrypt decrypt report.pdf.lnc        the file names its own cipher
  lanecrypt decrypt backup.enc            files of openssl enc, gpg, age and mcrypt open too
  lanecrypt decrypt --raw -c 3des -m cbc -k old.key --iv-prefix dump.bin -o dump.sql

Commands:
)";
    for (const Command* command : commands) {
        text += row(std::string(command->name), 10, command->summary);
    }
    return text + R"(
Options:
  -h, --help       after a command, show its examples and options; 'man lanecrypt' has the rest
  -V, --version    show the version

Exit status: 0 done, 1 bad data, 2 usage, 3 input or output failed, 4 wrong key or passphrase.
)";
}

std::string help_for(const Command& command, bool full) {
    std::string text =
        concat("Usage: lanecrypt ", command.name, " [OPTION...]", command.takes_files ? " [FILE...]" : "", "\n",
               command.summary, ".\n\nExamples:\n", command.examples, "\n\nUsual options:\n");
    std::vector<Flag> others;
    for (const Flag& flag : flags_of(command.id)) {
        if (is_listed(flag.long_name().substr(2), command.usual, " ") || flag.option->setting == &setting::help) {
            text += explained_row(flag);
        } else {
            others.push_back(flag);
        }
    }
    return text + other_options(others, full);
}

void refuse_habits(const Words& words) {
    if (!words.empty() && words[0] == "enc") {
        throw Error(Failure::usage, "enc is openssl's command",
                    std::string(habits[std::ranges::count(words, "-d") > 0 ? 0 : 1].advice));
    }
    const std::vector<Flag> flags = flags_of(in::all);
    for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
        for (const auto& [theirs, advice] : habits) {
            if (is_listed(*word, theirs, " ")) {
                throw Error(Failure::usage, *word + " is another tool's option", std::string(advice));
            }
        }
        const auto takes_next = [&](const Flag& flag) {
            return !flag.option->value.empty() && is_listed(*word, flag.names(), ",");
        };
        word += word + 1 != words.end() && std::ranges::any_of(flags, takes_next) ? 1 : 0;
    }
}

void refuse_habit_in(const Settings& settings) {
    const std::string name = lower_case(settings.text(setting::format).value_or(""));
    for (const auto& [theirs, ours] : other_names) {
        if (is_listed(name, theirs, " ")) {
            throw Refusal(Failure::usage, {"that format is called ", ours, " here"},
                          Phrase("give ", setting::format, " ", ours).on(settings.side));
        }
    }
}

} // namespace lanecrypt::app
