// The command line as it was typed. settings.hpp and secrets.hpp turn it into checked values.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lanecrypt::app {

using Text = std::optional<std::string>;

struct SecretArguments {
    Text key;
    Text key_file;
    Text key_encoding;
    Text passphrase_file;
    Text passphrase_env;
    Text passphrase_fd;
};

struct Arguments {
    // Every word after the program's name, with keys left out, to show in hints.
    std::vector<std::string> words;
    std::vector<std::string> files;

    Text cipher;
    Text mode;
    Text padding;
    Text format;
    bool raw = false;
    Text iv;
    bool iv_prefix = false;
    bool armor = false;

    Text kdf;
    Text salt;
    Text salt_size;
    bool no_salt = false;
    bool no_header = false;
    bool jasypt_iv = false;
    bool allow_unauthenticated = false;

    SecretArguments secret;
    Text kdf_memory;
    Text kdf_time;
    Text max_kdf_memory;

    SecretArguments new_secret;
    Text new_cipher;
    Text new_mode;
    bool new_armor = false;

    Text output;
    Text output_dir;
    bool force = false;
    bool no_sync = false;
    Text offset;
    Text length;

    Text algorithm;
    Text check;
    bool json = false;
    bool all_kernels = false;
    bool table = false;

    Text threads;
    Text isa;
    bool quiet = false;
    bool verbose = false;
    bool progress = false;
    bool no_progress = false;
};

} // namespace lanecrypt::app
