#include "run/secrets.hpp"

#include "codec/unicode.hpp"
#include "formats/age/age.hpp"
#include "formats/common/choices.hpp"
#include "keys/saved_text.hpp"
#include "run/inputs.hpp"
#include "run/selections.hpp"
#include "ui/messages.hpp"
#include "ui/prompt.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

namespace lanecrypt::app {
namespace {

constexpr std::size_t longest_secret = mebibyte;

// A passphrase is read a byte at a time, so that what follows its line stays in the pipe.
Secret read_secret(Descriptor from, const std::string& what, bool first_line_only) {
    Secret bytes(256);
    std::size_t size = 0;
    const auto line_ended = [&] {
        const ByteView sofar = bytes.view().first(size);
        const char* const utf16 = byte_order_mark(sofar).utf16;
        const std::string_view wide(!sofar.empty() && sofar[0] == 0xff ? "\n\0" : "\0\n", 2);
        return utf16 != nullptr ? size % 2 == 0 && text_of(sofar).ends_with(wide) : text_of(sofar).ends_with('\n');
    };
    while (!first_line_only || !line_ended()) {
        if (size > longest_secret) {
            throw Error(Failure::usage, what + " holds over 1 MiB", "check that it is the right one");
        }
        if (size == bytes.size()) {
            Secret larger(4 * size);
            copy_bytes(bytes.view(), larger.data());
            bytes = std::move(larger);
        }
        const std::size_t more = from.read_some(bytes.bytes().subspan(size, first_line_only ? 1 : bytes.size() - size));
        if (more == 0) {
            break;
        }
        size += more;
    }
    from.close();
    bytes.shrink(size);
    return bytes;
}

// An old passphrase may be in any 8-bit encoding, but then the file has one line.
bool looks_binary(ByteView file) {
    const Secret text = as_utf8(file).text;
    const bool has_controls = std::ranges::any_of(
        text.view(), [](Byte byte) { return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r'; });
    const std::string_view all = text_of(text.view());
    const bool has_more = all.find('\n') < all.find_last_not_of("\r\n");
    return has_controls ||
           (has_more && recoded(text.view(), "UTF-8", "UTF-8").used < text.size() &&
            std::ranges::count_if(text.view(), [](Byte byte) { return byte > 127; }) > std::ssize(all) / 4);
}

// An editor doesn't show it, and `echo word > file` on Windows leaves one.
void warn_of_hidden_blank(const std::string& path, ByteView passphrase) {
    if (text_of(passphrase).ends_with(' ') || text_of(passphrase).ends_with('\t')) {
        notes_for(path).warn("the line ends in a space or tab, which counts as part of the passphrase");
    }
}

class SecretReader {
public:
    SecretReader(const Invocation& call, SecretUse use, ProtectedFiles& protected_files)
        : given_(use == SecretUse::renew ? call.renewed : call), use_(use),
          data_on_stdin_(reads_standard_input(call) && call.command->takes_files), strict_(call.has(setting::strict)),
          // A wrong passphrase among many files or values may only be another's.
          retries_(use == SecretUse::open && !is_tree(call) && call.files.size() <= 1 &&
                           !call.has(setting::skip_existing) && !has_values(call)
                       ? 2
                       : 0),
          protected_files_(protected_files) {}

    void fill(Keyring& keys) {
        given_.allow_one_of({&setting::key, &setting::key_file, &setting::key_env, &setting::passphrase_file,
                             &setting::passphrase_env, &setting::passphrase_fd},
                            "give one key or passphrase");
        const KeyEncoding encoding = parse_key_encoding(given_.text(setting::key_encoding).value_or("hex"));
        if (const auto key = given_.text(setting::key)) {
            keys.add(Keyring::Kind::key, key_from(bytes_of(*key), encoding).view());
        } else if (given_.has(setting::key_env)) {
            keys.add(Keyring::Kind::key, key_from(environment(setting::key_env), encoding).view());
        } else if (const auto key_file = given_.text(setting::key_file)) {
            const Secret file = read_file(*key_file, "the key file", false);
            keys.add(Keyring::Kind::key, naming(*key_file, [&] { return key_from(file.view(), encoding); }).view());
        } else if (const auto file = given_.text(setting::passphrase_file)) {
            const Secret line = read_file(*file, "the passphrase file", true);
            doubt_if_binary(keys, *file, line.view());
            add_passphrase(keys, *file, line.view());
            warn_of_hidden_blank(*file, keys.passphrase(""));
        } else if (const auto variable = given_.text(setting::passphrase_env)) {
            add_passphrase(keys, "$" + *variable, environment(setting::passphrase_env));
        } else if (const auto number = given_.number(setting::passphrase_fd, 0, INT_MAX)) {
            const std::string name = concat("descriptor ", *number);
            Descriptor from = Descriptor::duplicate(static_cast<int>(*number), name);
            protected_files_.emplace(FileIdentity::of(from.status()), "the passphrase file");
            add_passphrase(keys, name, read_secret(std::move(from), name, true).view());
        } else {
            keys.ask_with([use = use_] { return ask_passphrase(use == SecretUse::renew, use != SecretUse::open); },
                          retries_);
        }
        for (const std::string& path : given_.all(setting::identity)) {
            keys.add(Keyring::Kind::identity, read_file(path, "the identity file", false).view(), path);
        }
        // The format reads these itself.
        for (const std::string& path : given_.all(age::recipients_file)) {
            struct stat status{};
            if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) == 0) {
                protect(status, "the recipients file");
            }
        }
    }

private:
    [[nodiscard]] ByteView environment(const Setting& variable) const {
        const char* const value = std::getenv(given_.text(variable)->c_str());
        if (value == nullptr) {
            // The name isn't shown: it may be the secret itself, given by mistake.
            throw Refusal(Failure::usage, {"the variable that ", variable, " names isn't set"},
                          "export it, and give its name without a $");
        }
        return bytes_of(value);
    }

    Secret read_file(const std::string& path, const std::string& role, bool first_line_only) {
        const std::string what = concat(role, " ", path);
        Descriptor file =
            path == "-" ? Descriptor::duplicate(STDIN_FILENO, what) : Descriptor::open(path, O_RDONLY, what);
        protect(file.status(), role);
        return read_secret(std::move(file), what, first_line_only);
    }

    void protect(const struct stat& status, const std::string& role) {
        struct stat input{};
        if (data_on_stdin_ && fstat(STDIN_FILENO, &input) == 0 && FileIdentity::of(input) == FileIdentity::of(status) &&
            !S_ISCHR(status.st_mode)) {
            throw Error(Failure::usage, concat("standard input can't be both ", role, " and the data"),
                        "name a file for one of them");
        }
        protected_files_.emplace(FileIdentity::of(status), role);
    }

    // Only a regular file is read further, as the rest of a pipe may be meant for somebody else.
    void doubt_if_binary(Keyring& keys, const std::string& path, ByteView line) const {
        Secret start(4 * kibibyte);
        struct stat status{};
        const bool is_file = path != "-" && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
        start.shrink(is_file ? Descriptor::open(path, O_RDONLY, path).read_some(start.bytes()) : 0);
        if (!looks_binary(is_file ? start.view() : line)) {
            return;
        }
        ThreadBudget none(1);
        const Job job{.keys = keys, .threads = none, .notes = notes_for(path), .policy = {.accepting = !strict_}};
        const std::size_t used = line.size() - (text_of(line).ends_with('\n') ? 1 : 0);
        const Phrase amount = start.size() > line.size() ? Phrase(", and ONLY its first ", counted(used, "byte"),
                                                                  ", up to a line end, will be used")
                                                         : Phrase();
        job.doubt({"the passphrase file is binary, not a line of text", amount},
                  use_ == SecretUse::open
                      ? Phrase("if a file was sealed so, give it a real key with 'lanecrypt passwd'")
                      : Phrase("to seal under all of it, give it with ", setting::key_file, " and ",
                               setting::key_encoding, " raw"));
    }

    template <typename Decode>
    static Secret naming(const std::string& origin, Decode decode) {
        try {
            return decode();
        } catch (const Error& error) {
            throw Refusal(error.failure(), {origin, ": ", error.what()}, Refusal::of(error).fix);
        }
    }

    void add_passphrase(Keyring& keys, const std::string& origin, ByteView saved) const {
        const Secret passphrase = naming(origin, [&] { return passphrase_from(saved); });
        if (passphrase.empty() && use_ != SecretUse::open) {
            throw Error(Failure::usage, origin + ": the passphrase is empty", "put it on the first line");
        }
        keys.add(Keyring::Kind::passphrase, passphrase.view(), origin,
                 saved.first(std::min(saved.size(), text_of(saved).find('\n'))));
    }

    const Settings& given_;
    SecretUse use_;
    bool data_on_stdin_;
    bool strict_;
    unsigned retries_;
    ProtectedFiles& protected_files_;
};

} // namespace

ProtectedFiles secret_files(const Invocation& call) {
    ProtectedFiles files;
    for (const auto& [option, role] : {std::pair{&setting::key_file, "the key file"},
                                       {&setting::passphrase_file, "the passphrase file"},
                                       {&setting::identity, "the identity file"}}) {
        for (const Settings* side : {static_cast<const Settings*>(&call), &call.renewed}) {
            for (const std::string& path : side->all(*option)) {
                if (struct stat status{}; path != "-" && stat(path.c_str(), &status) == 0) {
                    files.emplace(FileIdentity::of(status), role);
                }
            }
        }
    }
    return files;
}

std::unique_ptr<Keyring> make_keyring(const Invocation& call, SecretUse use, ProtectedFiles& protected_files) {
    auto keys = std::make_unique<Keyring>();
    SecretReader(call, use, protected_files).fill(*keys);
    return keys;
}

} // namespace lanecrypt::app
