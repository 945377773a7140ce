#include "secrets.hpp"

#include "base/text.hpp"
#include "codec/saved_text.hpp"
#include "prompt.hpp"
#include "settings.hpp"

#include <fcntl.h>
#include <lanecrypt/error.hpp>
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
        const auto utf16 = byte_order_mark(sofar).utf16;
        const std::string_view wide(utf16 == std::endian::little ? "\n\0" : "\0\n", 2);
        return utf16 ? size % 2 == 0 && text_of(sofar).ends_with(wide) : text_of(sofar).ends_with('\n');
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

class SecretReader {
public:
    SecretReader(const Arguments& arguments, SecretUse use, ProtectedFiles& protected_files)
        : given_(use == SecretUse::renew ? arguments.new_secret : arguments.secret),
          prefix_(use == SecretUse::renew ? "new-" : ""), twice_(use != SecretUse::open),
          data_on_stdin_(arguments.files.empty() || std::ranges::count(arguments.files, "-") > 0),
          protected_files_(protected_files) {}

    std::unique_ptr<Keyring> keyring() {
        refuse_several();
        const KeyEncoding encoding = parse_key_encoding(given_.key_encoding.value_or("hex"));
        if (given_.key) {
            return std::make_unique<Keyring>(Keyring::Kind::key, key_from(bytes_of(*given_.key), encoding).view());
        }
        if (given_.key_file) {
            const Secret file = read_file(*given_.key_file, "the key file", false);
            const Secret key = naming(*given_.key_file, [&] { return key_from(file.view(), encoding); });
            return std::make_unique<Keyring>(Keyring::Kind::key, key.view());
        }
        if (given_.passphrase_file) {
            const Secret line = read_file(*given_.passphrase_file, "the passphrase file", true);
            return passphrase_keyring(*given_.passphrase_file, line.view());
        }
        if (given_.passphrase_env) {
            const char* const value = std::getenv(given_.passphrase_env->c_str());
            if (value == nullptr) {
                // The name isn't shown: it may be the passphrase itself, given by mistake.
                throw Error(Failure::usage, concat("the variable that --", prefix_, "passphrase-env names isn't set"),
                            "export it, and give its name without a $");
            }
            return passphrase_keyring("$" + *given_.passphrase_env, bytes_of(value));
        }
        if (given_.passphrase_fd) {
            const auto number = number_in(*given_.passphrase_fd, concat("--", prefix_, "passphrase-fd"), 0, INT_MAX);
            const std::string name = concat("descriptor ", number);
            Descriptor from = Descriptor::duplicate(static_cast<int>(number), name);
            protected_files_.emplace(FileIdentity::of(from.status()), "the passphrase file");
            return passphrase_keyring(name, read_secret(std::move(from), name, true).view());
        }
        return std::make_unique<Keyring>(Keyring::Kind::prompt,
                                         [prefix = prefix_, twice = twice_] { return ask_passphrase(prefix, twice); });
    }

private:
    void refuse_several() const {
        std::vector<std::string> named;
        for (const auto& [text, name] : {std::pair{&given_.key, "key"},
                                         {&given_.key_file, "key-file"},
                                         {&given_.passphrase_file, "passphrase-file"},
                                         {&given_.passphrase_env, "passphrase-env"},
                                         {&given_.passphrase_fd, "passphrase-fd"}}) {
            if (text->has_value()) {
                named.push_back(concat("--", prefix_, name));
            }
        }
        if (named.size() > 1) {
            throw Error(Failure::usage, join(named, " and ") + " exclude each other", "give one key or passphrase");
        }
    }

    Secret read_file(const std::string& path, const std::string& role, bool first_line_only) {
        const std::string what = concat(role, " ", path);
        Descriptor file =
            path == "-" ? Descriptor::duplicate(STDIN_FILENO, what) : Descriptor::open(path, O_RDONLY, what);
        const struct stat status = file.status();
        struct stat input{};
        if (data_on_stdin_ && fstat(STDIN_FILENO, &input) == 0 && FileIdentity::of(input) == FileIdentity::of(status) &&
            !S_ISCHR(status.st_mode)) {
            throw Error(Failure::usage, concat("standard input can't be both ", role, " and the data"),
                        "name a file for one of them");
        }
        protected_files_.emplace(FileIdentity::of(status), role);
        return read_secret(std::move(file), what, first_line_only);
    }

    template <typename Decode>
    static Secret naming(const std::string& origin, Decode decode) {
        try {
            return decode();
        } catch (const Error& error) {
            throw Error(error.failure(), concat(origin, ": ", error.what()), error.hint());
        }
    }

    static std::unique_ptr<Keyring> passphrase_keyring(const std::string& origin, ByteView saved) {
        const Secret passphrase = naming(origin, [&] { return passphrase_from(saved); });
        if (passphrase.empty()) {
            throw Error(Failure::usage, origin + ": the passphrase is empty", "put it on the first line");
        }
        return std::make_unique<Keyring>(Keyring::Kind::passphrase, passphrase.view());
    }

    const SecretArguments& given_;
    std::string prefix_;
    bool twice_;
    bool data_on_stdin_;
    ProtectedFiles& protected_files_;
};

} // namespace

std::unique_ptr<Keyring> make_keyring(const Arguments& arguments, SecretUse use, ProtectedFiles& protected_files) {
    return SecretReader(arguments, use, protected_files).keyring();
}

} // namespace lanecrypt::app
