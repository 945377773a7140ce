#include "options.hpp"

namespace lanecrypt::app {

std::vector<Option> all_options(Arguments& arguments) {
    Arguments& a = arguments;
    return {
        {"Cipher", "-c,--cipher", "NAME", "idea, 3des, des, rc5, aes-256, ...; see 'lanecrypt list'", &a.cipher},
        {"Cipher", "-m,--mode", "MODE", "ecb, cbc, ctr, icbc, cfb, ofb, cfbN or ofbN", &a.mode},
        {"Cipher", "-p,--padding", "NAME", "pkcs5, zero, cs1, cs2, cs3 or none (mac: zero or iso7816)", &a.padding},

        {"Format", "--format", "NAME", "sealed, raw, openssl, openpgp, jasypt or mcrypt", &a.format},
        {"Format", "--raw", "", "bare ciphertext, with no header and no integrity check", &a.raw},
        {"Format", "--iv", "HEX", "the IV of raw data", &a.iv},
        {"Format", "--iv-prefix", "", "a random IV, stored before raw ciphertext", &a.iv_prefix},
        {"Format", "-a,--armor", "", "write base64; read it where no signature shows it", &a.armor},

        {"Secret", "-k,--key-file", "FILE", "read the key from a file", &a.secret.key_file},
        {"Secret", "-K,--key", "KEY", "the key itself (it stays in the shell's history)", &a.secret.key},
        {"Secret", "--key-encoding", "NAME", "hex (the default), base64 or raw", &a.secret.key_encoding},
        {"Secret", "--passphrase-file", "FILE", "take the passphrase from a file's first line",
         &a.secret.passphrase_file},
        {"Secret", "--passphrase-env", "NAME", "take it from an environment variable", &a.secret.passphrase_env},
        {"Secret", "--passphrase-fd", "N", "take it from an open descriptor", &a.secret.passphrase_fd},

        {"New secret", "--new-key-file", "FILE", "read the new key from a file", &a.new_secret.key_file},
        {"New secret", "--new-key", "KEY", "the new key itself", &a.new_secret.key},
        {"New secret", "--new-key-encoding", "NAME", "hex (the default), base64 or raw", &a.new_secret.key_encoding},
        {"New secret", "--new-passphrase-file", "FILE", "take the new passphrase from a file's first line",
         &a.new_secret.passphrase_file},
        {"New secret", "--new-passphrase-env", "NAME", "take it from an environment variable",
         &a.new_secret.passphrase_env},
        {"New secret", "--new-passphrase-fd", "N", "take it from an open descriptor", &a.new_secret.passphrase_fd},

        {"New file", "--new-cipher", "NAME", "the sealed file's cipher (default aes-256)", &a.new_cipher},
        {"New file", "--new-mode", "MODE", "its mode (default ctr)", &a.new_mode},
        {"New file", "--new-armor", "", "write it as base64", &a.new_armor},

        {"Passphrase cost", "--kdf-memory", "MIB", "Argon2id memory to write with (default 256)", &a.kdf_memory},
        {"Passphrase cost", "--kdf-time", "N", "Argon2id passes to write with (default 3)", &a.kdf_time},
        {"Passphrase cost", "--max-kdf-memory", "MIB", "the most that a file may ask for (default 1024)",
         &a.max_kdf_memory},

        {"Other tools' formats", "--kdf", "NAME", "evp-md5, pbkdf2-sha256:10000, pbkdf1-md5:1000, ...", &a.kdf},
        {"Other tools' formats", "--salt", "HEX", "use this salt", &a.salt},
        {"Other tools' formats", "--salt-size", "N", "bytes of salt (default 8)", &a.salt_size},
        {"Other tools' formats", "--no-salt", "", "openssl data made with -nosalt", &a.no_salt},
        {"Other tools' formats", "--no-header", "", "with --salt: no Salted__ header", &a.no_header},
        {"Other tools' formats", "--jasypt-iv", "", "Jasypt data made with an IV generator", &a.jasypt_iv},
        {"Other tools' formats", "--allow-unauthenticated", "", "open an OpenPGP message with no integrity check",
         &a.allow_unauthenticated},

        {"Output", "-o,--output", "FILE", "write here; - is standard output", &a.output},
        {"Output", "--output-dir", "DIR", "write the outputs into this directory", &a.output_dir},
        {"Output", "-f,--force", "", "replace an output that exists", &a.force},
        {"Output", "--no-sync", "", "don't wait for the disk", &a.no_sync},

        {"Range", "--offset", "N", "start at this byte of the plaintext (K, M, G, T: powers of 1024)", &a.offset},
        {"Range", "--length", "N", "stop after this many bytes", &a.length},

        {"Checksum", "--algorithm", "NAME", "which one to compute", &a.algorithm},
        {"Checksum", "--check", "HEX", "compare with this tag, and fail if it differs", &a.check},

        {"Report", "--json", "", "print JSON", &a.json},
        {"Report", "--all-kernels", "", "time every kernel, not only those that the engine chooses", &a.all_kernels},
        {"Report", "--table", "", "the classic survey's table, beside its Pentium figures", &a.table},

        {"General", "-j,--threads", "N", "use at most N threads (default: all cores)", &a.threads},
        {"General", "--isa", "NAME", "use nothing wider than portable, mmx, sse2, avx2 or avx512", &a.isa},
        {"General", "-q,--quiet", "", "print errors only", &a.quiet},
        {"General", "-v,--verbose", "", "name the kernel in use", &a.verbose},
        {"General", "--progress", "", "show progress at once, even off a terminal", &a.progress},
        {"General", "--no-progress", "", "never show progress", &a.no_progress},
    };
}

} // namespace lanecrypt::app
