#include "commands/secrets.hpp"

#include "base/failure.hpp"
#include "commands/secret_text.hpp"
#include "formats/age/age.hpp"
#include "ui/messages.hpp"
#include "ui/prompt.hpp"
#include "values/values.hpp"

#include <climits>

namespace lanecrypt::app {
namespace {

constexpr std::size_t longest_secret = mebibyte;
constexpr std::size_t longest_list = 16 * mebibyte;
constexpr std::size_t most_in_a_list = 100'000;

// Runs what reads a secret's text, so that an error says which.
template <typename Read>
auto from_origin(const std::string& origin, Read read) {
    try {
        return read();
    } catch (const Error& error) {
        const Refusal refusal = Refusal::of(error);
        throw Refusal(error.failure(), {origin, origin.empty() ? "" : ": ", refusal.problem}, refusal.fix);
    }
}

// What stands in the place of a file's or a variable's name may be the secret itself, so it is shown only once it has
// proved a name.
class SecretReader {
public:
    SecretReader(Keyring& keys, const Settings& given, SecretUse use, const RunOptions& options,
                 ProtectedFiles& protected_files)
        : keys_(keys), given_(given), use_(use), options_(options), protected_files_(protected_files) {}

    void fill() {
        if (use_ == SecretUse::seal) {
            allow_one_secret();
        }
        add_keys();
        add_passphrases();
        if (!keys_.holds_key() && keys_.count(Keyring::Kind::passphrase) == 0) {
            arrange_prompt();
        }
        for (const std::string& path : given_.all(setting::identity)) {
            keys_.add(Keyring::Kind::identity,
                      read_file(path, setting::identity, "the identity file", Amount::all).view(), path);
        }
        // The format reads these itself.
        for (const std::string& path : given_.all(age::recipients_file)) {
            if (const auto status = path == "-" ? inherited_status(standard_input) : status_of(path)) {
                protect(*status, "the recipients file", path);
            }
        }
    }

private:
    void allow_one_secret() const {
        constexpr std::string_view fix = "data is written under one key or passphrase";
        given_.allow_one_of({&setting::key, &setting::key_file, &setting::key_env, &setting::passphrase_file,
                             &setting::passphrase_env, &setting::passphrase_fd},
                            fix);
        for (const Setting* file : {&setting::key_file, &setting::passphrase_file}) {
            if (given_.all(*file).size() > 1) {
                throw Refusal(Failure::usage, {*file, " is given more than once"}, fix);
            }
        }
    }

    void add_keys() {
        if (const auto key = given_.text(setting::key)) {
            add_key("", bytes_of(*key));
        }
        if (const auto variable = given_.text(setting::key_env)) {
            add_key("$" + *variable, value_of(setting::key_env));
        }
        for (const std::string& path : given_.all(setting::key_file)) {
            add_key(path, read_file(path, setting::key_file, "the key file", Amount::all).view());
        }
    }

    void add_key(const std::string& origin, ByteView written) {
        KeyEncoding encoding = parse_key_encoding(given_.text(setting::key_encoding).value_or("hex"));
        const bool is_open = use_ == SecretUse::examine && !given_.has(setting::key_encoding);
        from_origin(origin, [&] {
            check_is_one_key(written, encoding);
            encoding = is_open && failure_of([&] { key_from(written, encoding); }) ? KeyEncoding::raw : encoding;
            keys_.add(Keyring::Kind::key, key_from(written, encoding).view(), origin, written);
        });
    }

    void add_passphrases() {
        const Amount amount = use_ == SecretUse::seal ? Amount::what_waits : Amount::line;
        for (const std::string& path : given_.all(setting::passphrase_file)) {
            add_passphrase(path, read_file(path, setting::passphrase_file, "the passphrase file", amount).view());
            // An editor doesn't show it, and `echo word > file` on Windows leaves one.
            if (const std::string_view line = text_of(keys_.passphrase(""));
                line.ends_with(' ') || line.ends_with('\t')) {
                notes_for(path).warn("the line ends in a space or tab, which counts as part of the passphrase");
            }
        }
        if (const auto variable = given_.text(setting::passphrase_env)) {
            add_passphrase("$" + *variable, value_of(setting::passphrase_env));
        }
        if (const auto text = given_.text(setting::passphrase_fd)) {
            const auto number = parse_number(*text);
            if (!number || *number > INT_MAX) {
                throw Refusal(Failure::usage, {setting::passphrase_fd, " takes the number of an open descriptor"});
            }
            const std::string name = concat("descriptor ", *number);
            const Descriptor from = Descriptor::inherited(static_cast<int>(*number), name);
            protected_files_.try_emplace(from.status().identity, "the passphrase file");
            // The data may follow the line.
            add_passphrase(
                name,
                read_secret(from, name, is_the_data(from.status()) ? Amount::line : amount, longest_secret).view());
        }
        for (const std::string& path : given_.all(setting::passphrases)) {
            add_list(path);
        }
    }

    void add_passphrase(const std::string& origin, ByteView saved) {
        from_origin(origin, [&] {
            const Secret passphrase = passphrase_from(saved);
            if (use_ == SecretUse::seal && passphrase.empty()) {
                throw Error(Failure::usage, "the passphrase is empty", "put it on the first line");
            }
            if (use_ == SecretUse::seal) {
                check_is_one_line(saved, given_.side);
            }
            keys_.add(Keyring::Kind::passphrase, passphrase.view(), origin,
                      saved.first(std::min(saved.size(), text_of(saved).find('\n'))));
        });
    }

    void add_list(const std::string& path) {
        const Secret file = read_file(path, setting::passphrases, "the list of passphrases", Amount::all);
        const Secret saved = from_origin(path, [&] { return decode_saved_text(file.view()); });
        std::string_view text = text_of(saved.view());
        const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
        std::size_t count = 0;
        for (std::uint32_t number = 1; !text.empty(); ++number) {
            std::string_view line = text.substr(0, text.find(line_end));
            text.remove_prefix(std::min(text.size(), line.size() + 1));
            line.remove_suffix(line.ends_with('\r') ? 1 : 0);
            if (line.find('\0') != std::string_view::npos) {
                throw Error(Failure::usage, concat(path, ": line ", number, " holds a zero byte"),
                            "save the list as UTF-8 text");
            }
            if (!line.empty() && ++count <= most_in_a_list) {
                keys_.add_line(bytes_of(line), path, number);
                // An editor doesn't show them, so they may or may not be meant.
                std::string_view bare = line.substr(0, line.find_last_not_of(" \t") + 1);
                bare.remove_prefix(std::min(bare.size(), bare.find_first_not_of(" \t")));
                if (!bare.empty() && bare != line) {
                    keys_.add_line(bytes_of(bare), path, number);
                }
            }
        }
        if (count == 0 || count > most_in_a_list) {
            throw Error(Failure::usage, concat(path, " holds ", counted(count, "passphrase")),
                        concat("put one on each line, up to ", most_in_a_list));
        }
    }

    // A wrong passphrase among many files or values may only be another's, so it isn't asked for again.
    void arrange_prompt() {
        const bool is_one = !options_.has_many() && !options_.files.empty() && options_.files[0] != "-";
        const bool retries = use_ != SecretUse::seal && !options_.has_many() && !options_.skip_existing &&
                             values::layout_of(given_) == nullptr;
        keys_.ask_with(
            [file = is_one ? options_.files[0] : "", side = given_.side,
             twice = use_ == SecretUse::seal](std::string_view key) {
                return ask_passphrase(key.empty() ? file : concat("the key in ", key), side, twice);
            },
            retries ? 2 : 0);
    }

    [[nodiscard]] ByteView value_of(const Setting& variable) const {
        const auto value = environment(*given_.text(variable));
        if (!value) {
            throw Refusal(Failure::usage, {"the variable that ", variable, " names isn't set"},
                          "export it, and give its name without a $");
        }
        return bytes_of(*value);
    }

    Secret read_file(const std::string& path, const Setting& option, const std::string& role, Amount amount) {
        Descriptor file = Descriptor::input(path, path == "-" || link_status_of(path)
                                                      ? concat(role, " ", path)
                                                      : Phrase("the file that ", option, " names").text(spell));
        protect(file.status(), role, path);
        Secret text = read_secret(file, concat(role, " ", path), amount,
                                  &option == &setting::passphrases ? longest_list : longest_secret);
        file.close();
        return text;
    }

    [[nodiscard]] bool is_the_data(const FileStatus& status) const {
        const auto input = inherited_status(standard_input);
        return options_.reads_standard_input() && input && input->identity == status.identity;
    }

    void protect(const FileStatus& status, const std::string& role, const std::string& path) {
        if (is_the_data(status) && status.kind != FileKind::other) {
            throw Error(Failure::usage, concat("standard input can't be both ", role, " and the data"),
                        "name a file for one of them");
        }
        protected_files_.try_emplace(status.identity, role, path);
    }

    Keyring& keys_;
    const Settings& given_;
    SecretUse use_;
    const RunOptions& options_;
    ProtectedFiles& protected_files_;
};

} // namespace

void fill_keyring(Keyring& keys, const Settings& given, SecretUse use, const RunOptions& options,
                  ProtectedFiles& protected_files) {
    const SideScope scope(given.side);
    SecretReader(keys, given, use, options, protected_files).fill();
}

} // namespace lanecrypt::app
