// Whether a mark in a text starts an encrypted value, and isn't just a mention of one.
#pragma once

#include <string_view>

namespace lanecrypt::inventory {

struct Sighting {
    std::string_view before;
    std::string_view from;  // the mark
    std::string_view after; // it
    bool goes_on;           // past the end of those
};

// Each wants enough base64 or hex: at once; in a word that starts with the mark; or after some lines of headers.
bool digits_follow(const Sighting& seen);
bool starts_word_of_digits(const Sighting& seen);
bool armor_follows(const Sighting& seen);

bool is_fernet(const Sighting& seen);
bool is_laravel(const Sighting& seen);
bool is_rails_message(const Sighting& seen);
bool is_jasypt(const Sighting& seen);
bool is_jwe(const Sighting& seen);
bool is_sops(const Sighting& seen);
bool is_sql_server(const Sighting& seen);
bool is_locked_ssh_key(const Sighting& seen);

} // namespace lanecrypt::inventory
