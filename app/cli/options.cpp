#include "cli/options.hpp"

#include "base/commands.hpp"
#include "digest/digest.hpp"
#include "engine/keyed_cipher.hpp"
#include "engine/registry.hpp"
#include "formats/age/age.hpp"
#include "formats/common/choices.hpp"
#include "formats/dispatch.hpp"
#include "formats/jasypt/jasypt.hpp"
#include "formats/openpgp/openpgp.hpp"
#include "formats/openssl/openssl.hpp"
#include "formats/presets.hpp"
#include "formats/raw/raw.hpp"
#include "formats/sealed/sealed.hpp"
#include "modes/mac.hpp"
#include "operation/operation.hpp"

#include <algorithm>

namespace lanecrypt::app {
namespace {

using namespace in;

constexpr Commands crypting = encrypt | decrypt | convert;
constexpr Commands checking = crypting | verify;
constexpr Commands describing = checking | compare; // those that are told how a file was made
constexpr Commands renewing = convert | passwd;
constexpr Commands opening = decrypt | verify | convert | passwd | inspect | compare;
constexpr Commands keyed = opening | encrypt;
constexpr Commands under_a_key = keyed | mac | keycheck;
constexpr Commands walking = keyed & ~compare;

template <typename Rows>
Words names_of(const Rows& rows) {
    Words names;
    std::ranges::transform(rows, std::back_inserter(names), [](const auto* row) { return std::string(row->name); });
    return names;
}

Words ciphers() { return names_of(all_ciphers()); }
Words formats() { return names_of(all_formats()); }
Words presets() { return names_in(all_presets()); }
Words key_encodings() { return {"hex", "base64", "raw"}; }

Words kdf_names() {
    Words names{"evp-md5", "evp-sha256", "pbkdf2-sha1", "pbkdf2-sha256", "pbkdf2-sha512", "pbkdf1-md5", "sha1prng"};
    std::ranges::copy(algorithm_names(), std::back_inserter(names));
    return names;
}

// A row with no setting starts a group.
constexpr Option group(std::string_view name) { return {nullptr, name, "", "", 0}; }

// clang-format off
constexpr auto options = std::to_array<Option>({
    group("Cipher"),
    {&setting::cipher, "-c", "NAME", "idea, 3des, des, rc5, aes-256, ...; see 'lanecrypt list'",
     describing | keygen | keycheck | mac | speed, convert, ciphers},
    {&setting::mode, "-m", "MODE", "ecb, cbc, ctr, icbc, cfb, ofb, cfbN, ofbN or gcm",
     describing | speed, convert, mode_names},
    {&setting::padding, "-p", "NAME", "pkcs5, zero, iso7816, x923, iso10126, cs1, cs2, cs3 or none",
     describing, convert, padding_names},
    {&setting::padding, "-p", "NAME", "zero or iso7816", mac, 0, [] { return Words{"zero", "iso7816"}; }},

    group("Format"),
    {&setting::format, "", "NAME", "sealed, age, raw, openssl, openpgp, jasypt, mcrypt, cms or pkcs",
     describing | keygen, convert, formats},
    {&setting::raw, "", "", "bare ciphertext, with no header and no integrity check", describing, convert},
    {&setting::iv, "", "HEX", "the IV of raw data", describing, convert},
    {&setting::iv_text, "", "TEXT", "the same, where the other program took it as text", describing, convert},
    {&setting::iv_prefix, "", "", "a random IV, stored before raw ciphertext", describing, convert},
    {&raw::iv_size, "", "BYTES", "the length of a stored GCM IV (default 12)", describing, convert},
    {&setting::allow_iv_reuse, "", "", "write several messages under one key and IV", encrypt | convert},
    {&raw::magic, "", "HEX", "fixed bytes that raw data starts with", describing, convert},
    {&raw::aad, "", "HEX", "GCM's associated data", describing, convert},
    {&setting::armor, "-a", "", "write base64; read it where no signature shows it", describing, convert},
    {&setting::encoding, "", "NAME", "binary, base64 or hex", describing, convert, encoding_names},
    {&setting::wrap, "", "N", "characters in each line of text written; 0 is one line", encrypt, convert},

    group("Secret"),
    {.setting = &setting::key_file, .letter = "-k", .value = "FILE", .help = "read the key from a file",
     .commands = under_a_key, .renewed = renewing, .repeats = true},
    {.setting = &setting::key, .letter = "-K", .value = "KEY",
     .help = "the key itself (it stays in the shell's history)", .commands = under_a_key, .renewed = renewing,
     .secret = true},
    {&setting::key_env, "", "NAME", "take the key from an environment variable", under_a_key, renewing},
    {&setting::key_encoding, "", "NAME", "hex (the default), base64 or raw",
     under_a_key, renewing, key_encodings},
    {.setting = &setting::passphrase_file, .letter = "", .value = "FILE", .help = "read the passphrase from a file",
     .commands = keyed, .renewed = renewing, .repeats = true},
    {&setting::passphrase_env, "", "NAME", "take the passphrase from a variable", keyed, renewing},
    {&setting::passphrase_fd, "", "N", "read the passphrase from an open descriptor", keyed, renewing},
    {.setting = &setting::passphrases, .letter = "", .value = "FILE", .help = "try each line of a file as the passphrase",
     .commands = opening, .repeats = true},
    {&age::post_quantum, "", "", "make a post-quantum age identity", keygen},
    {.setting = &setting::identity, .letter = "-i", .value = "FILE",
     .help = "a private key: age, OpenPGP, PEM or PKCS #12", .commands = describing | inspect, .repeats = true},
    {.setting = &age::recipient, .letter = "-r", .value = "KEY",
     .help = "write age for this public key; repeatable", .commands = encrypt, .renewed = convert, .repeats = true},
    {.setting = &age::recipients_file, .letter = "-R", .value = "FILE",
     .help = "write age for the keys in this file", .commands = encrypt, .renewed = convert, .repeats = true},

    group("Passphrase cost"),
    {.setting = &setting::kdf_memory, .letter = "", .value = "MIB",
     .help = "Argon2id or scrypt memory to write with (default 256)", .commands = encrypt | renewing, .only_writes = true},
    {.setting = &sealed::kdf_time, .letter = "", .value = "N", .help = "Argon2id passes to write with (default 3)",
     .commands = encrypt | renewing, .only_writes = true},
    {&setting::max_kdf_memory, "", "MIB", "the most that a file may ask for (default 1024)", opening},

    group("Other tools' formats"),
    {&setting::preset, "", "NAME", "a known program's recipe; see 'lanecrypt list'", describing, convert, presets},
    {&setting::kdf, "", "NAME", "evp-md5, pbkdf2-sha256:10000, pbkdf1-md5:1000, ...", describing | speed, convert,
     kdf_names},
    {&setting::key_size, "", "BYTES", "the size of key to derive", describing, convert},
    {&setting::salt, "", "HEX", "use this salt", describing, convert},
    {&setting::salt_text, "", "TEXT", "the same, where the other program took it as text", describing, convert},
    {&raw::salt_prefix, "", "N", "a salt of N bytes is stored before raw ciphertext", describing, convert},
    {&openssl::salt_size, "", "N", "bytes of salt in openssl data (default 8)", describing, convert},
    {&openssl::no_salt, "", "", "openssl data made with -nosalt", describing, convert},
    {&setting::no_header, "", "", "with --salt: no Salted__ header", describing, convert},
    {&jasypt::iv_generator, "", "", "Jasypt data made with an IV generator", describing, convert},
    {&jasypt::iv_used, "", "", "the same, where the cipher uses that IV: Bouncy Castle from 1.80", describing, convert},
    {&openpgp::allow_unauthenticated, "", "", "open an OpenPGP message with no integrity check",
     decrypt | convert | compare | inspect},

    group("Values"),
    {&values::lines, "", "", "each line is one message", checking},
    {&values::embedded, "", "", "work on each ENC(...) or DEC(...) in a text file", checking},
    {.setting = &values::column, .letter = "", .value = "NAME",
     .help = "the input is CSV, and this column holds the values; repeatable", .commands = checking, .repeats = true},
    {&values::iv_column, "", "NAME", "the column that holds each row's IV", checking, convert},
    {&values::aad_column, "", "NAME", "the column that holds each row's associated data", checking, convert},
    {&setting::charset, "", "NAME", "the plaintext inside the ciphertext is in this charset", describing, convert},
    {&setting::in_place, "", "", "replace each file that has values", crypting},

    group("Many files"),
    {&setting::recursive, "", "", "walk folders", keyed},
    {.setting = &setting::include, .letter = "", .value = "GLOB", .help = "walk only the files that match",
     .commands = keyed, .repeats = true},
    {.setting = &setting::exclude, .letter = "", .value = "GLOB", .help = "leave out the files and folders that match",
     .commands = keyed, .repeats = true},
    {&setting::files_from, "", "FILE", "read the files' names, one a line; - is standard input", walking},
    {&values::null, "-0", "", "a zero byte ends each name, or each plaintext of --lines", walking},
    {&setting::skip_existing, "", "", "resume: keep each output that proves to be right", crypting | passwd},
    {&setting::preserve, "", "", "keep times, permissions and, where allowed, the owner", crypting | passwd},
    {&setting::remove_input, "", "", "remove each input once its output has been read back", crypting},
    {&setting::dry_run, "", "", "only say what would be read, written and removed", walking},
    {&setting::report, "", "FILE", "write a line of JSON for every file", keyed},

    group("Output"),
    {&setting::output, "-o", "FILE", "write here; - is standard output", crypting | keygen},
    {&setting::output_dir, "", "DIR", "write the outputs into this directory", crypting},
    {&setting::force, "-f", "", "replace an output that exists", crypting | keygen},
    {&setting::no_sync, "", "", "don't wait for the disk", crypting | keygen | passwd},
    {&setting::offset, "", "N", "start at this byte of the plaintext (K, M, G, T: powers of 1024)", decrypt},
    {&setting::length, "", "N", "stop after this many bytes", decrypt | convert},
    {&setting::max_output, "", "BYTES", "fail if one input's plaintext is longer", describing | inspect},
    {&setting::salvage, "", "", "keep what can be read of a damaged file", decrypt | convert},
    {&setting::accept_doubtful, "", "", "only warn where the result looks wrong, but may be right", keyed | keygen},
    {&setting::strict, "", "", "fail even where raw plaintext only looks random", keyed},

    group("Checksum"),
    {&setting::algorithm, "", "NAME", "which MAC to compute", mac, 0, mac_names},
    {&setting::algorithm, "", "NAME", "which hash to compute", digest, 0, digest_names},
    {&setting::check, "", "HEX", "compare with this tag, and fail if it differs", mac},

    group("Report"),
    {&setting::json, "", "", "print JSON", inspect | list | speed},
    {&setting::all_kernels, "", "", "time every kernel, not only those that the engine chooses", speed},
    {&setting::messages, "", "N", "time N independent messages under one key", speed},
    {&setting::table, "", "", "the classic survey's table, beside its Pentium figures", speed},

    group("General"),
    {&setting::threads, "-j", "N", "use at most N threads (default: all cores)", all},
    {&setting::isa, "", "NAME", "use nothing wider than portable, mmx, sse2, avx2 or avx512", all, 0, cap_names},
    {&setting::constant_time, "", "", "use only constant-time kernels, or refuse", all},
    {&setting::quiet, "-q", "", "print errors only", all},
    {&setting::verbose, "-v", "", "say more: the kernel in use, skipped files; all of --help", all},
    {&setting::progress, "", "", "show progress at once, even off a terminal", all},
    {&setting::no_progress, "", "", "never show progress", all},
    {&setting::help, "-h", "", "show this help", all},
    {&setting::version, "-V", "", "show the version", no_command},
});
// clang-format on

} // namespace

std::string Flag::long_name() const { return concat(renewed ? "--new-" : "--", option->setting->name); }

std::string Flag::names() const {
    return renewed || option->letter.empty() ? long_name() : concat(option->letter, ",", long_name());
}

std::string Flag::help() const {
    return renewed ? concat("as ", "--", option->setting->name, ", for the new file") : concat(option->help);
}

std::vector<Flag> flags_of(Commands commands) {
    std::vector<Flag> flags;
    std::string_view group;
    for (const Option& option : options) {
        group = option.setting == nullptr ? option.letter : group;
        if ((option.commands & commands) != 0) {
            flags.push_back({&option, group, false});
        }
    }
    for (const Option& option : options) {
        if ((option.renewed & commands) != 0) {
            flags.push_back({&option, "New file", true});
        }
    }
    return flags;
}

std::string spell(const Setting& setting, Side side, bool brief) {
    const auto* const row = std::ranges::find(options, &setting, &Option::setting);
    if (row == options.end()) {
        return std::ranges::count(command::all, &setting) > 0 ? concat("'lanecrypt ", setting.name, "'")
                                                              : concat(setting.words);
    }
    const Flag flag{row, "", side == Side::renewed && row->renewed != 0};
    return brief ? flag.names().substr(0, flag.names().find(',')) : flag.long_name();
}

} // namespace lanecrypt::app
