#include "base/text.hpp"
#include "commands/commands.hpp"
#include "file_names.hpp"
#include "formats/dispatch.hpp"
#include "formats/sealed/sealed.hpp"
#include "messages.hpp"
#include "outputs.hpp"
#include "settings.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt::app {
namespace {

std::string shell_word(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=,+@%";
    if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return quoted + "'";
}

std::string same_command_with_raw(const Arguments& arguments) {
    std::string command = "lanecrypt";
    bool placed = false;
    for (std::size_t i = 0; i < arguments.words.size(); ++i) {
        const std::string& word = arguments.words[i];
        if (word == "--format" || word.starts_with("--format=")) {
            i += word == "--format" ? 1U : 0U;
            continue;
        }
        command += " " + shell_word(word);
        command += word == "encrypt" && !std::exchange(placed, true) ? " --raw" : "";
    }
    return command;
}

void check(const Arguments& arguments, const Format& format, const Batch& batch) {
    try {
        check_options(format, batch.options(), Direction::encrypt, batch.keys());
    } catch (const Error& error) {
        // Where the sealed format has no fix of its own to offer, raw data is the fix.
        if (&format != &sealed::format || !(error.hint().empty() || error.hint() == "it goes with --raw")) {
            throw;
        }
        throw Error(error.failure(), error.what(),
                    "for bare ciphertext with no integrity check: " + same_command_with_raw(arguments));
    }
    const bool same_start =
        (arguments.iv || arguments.salt || arguments.no_salt) ||
        (format.name == "raw" && batch.options().cipher->cipher->is_stream() && !arguments.iv_prefix);
    if (same_start && batch.paths().size() > 1) {
        notes_for("").warn("these files share one key and IV, which reveals how their contents relate");
    }
}

int run(const Arguments& arguments) {
    const Format* const named = named_format(arguments);
    const Format& format = named != nullptr ? *named : sealed::format;
    Batch batch(arguments, SecretUse::seal, format_options(arguments));
    check(arguments, format, batch);
    const Outputs outputs(arguments, batch, [&](const std::string& path) { return encrypted_name(path, format); });
    return batch.run([&](FileTask& task) {
        format_for_name(outputs.name_for(task.path), &format);
        outputs.write(task, arguments.armor ? Content::armored : Content::ciphertext,
                      [&](Sink& output) { encrypt_as(format, task.input, output, task.job); });
    });
}

} // namespace

const Command commands::encrypt{
    .name = "encrypt",
    .summary = "Encrypt files, or standard input",
    .options = "Cipher,Format,Secret,--kdf-memory,--kdf-time,--kdf,--salt,--salt-size,--no-salt,--no-header,"
               "--jasypt-iv,Output",
    .takes_files = true,
    .examples = R"(  lanecrypt encrypt report.pdf            asks for a passphrase, writes report.pdf.lnc
  lanecrypt encrypt -c idea report.pdf    the same, with IDEA in place of AES-256
  tar c photos | lanecrypt encrypt -k my.key > photos.tar.lnc
  lanecrypt encrypt --raw -c 3des -m cbc -p pkcs5 -k old.key --iv 0011223344556677 dump.sql -o dump.bin)",
    .run = run};

} // namespace lanecrypt::app
