#include "formats/inventory/tokens.hpp"

#include "base/hex.hpp"
#include "codec/base64.hpp"
#include "formats/inventory/probe.hpp"

#include <algorithm>

namespace lanecrypt::inventory {
namespace {

// No check looks further, so a text full of marks costs no more than its length.
constexpr std::size_t reach = 512;

bool is_digit(char character) { return is_base64_digit(static_cast<Byte>(character)); }

std::string_view digits_of(std::string_view text, std::size_t most = reach) {
    text = text.substr(0, most);
    return {text.begin(), std::ranges::find_if_not(text, is_digit)};
}

std::size_t hex_digits_in(std::string_view text) {
    text = text.substr(0, reach);
    return std::min(text.find_first_not_of(hex_digits), text.size());
}

bool starts_word(const Sighting& seen) { return seen.before.empty() || !is_digit(seen.before.back()); }

// Names and rules of dashes are base64 digits too, but few have a number among letters.
bool is_like_noise(std::string_view digits) {
    const auto has = [&](char least, char most) {
        return std::ranges::any_of(digits, [&](char digit) { return digit >= least && digit <= most; });
    };
    return (has('0', '9') && has('A', 'z')) || (has('+', '/') && has('A', 'Z') && has('a', 'z'));
}

bool decodes_to_hold(std::string_view text, std::string_view part) {
    return text_of(decode_base64_start(bytes_of(digits_of(text)))).find(part) != absent;
}

} // namespace

bool digits_follow(const Sighting& seen) {
    return digits_of(seen.after).size() >= 16 && is_like_noise(digits_of(seen.after));
}
bool starts_word_of_digits(const Sighting& seen) {
    return starts_word(seen) && digits_of(seen.after).size() >= 20 && is_like_noise(digits_of(seen.from));
}

bool armor_follows(const Sighting& seen) {
    constexpr std::size_t shortest_line = 56;
    for (std::string_view rest = seen.after.substr(0, reach); !rest.empty();) {
        const std::string_view digits = digits_of(rest);
        if (digits.size() >= shortest_line && is_like_noise(digits)) {
            return true;
        }
        rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
    }
    return false;
}

// A version, a time, an IV, whole blocks and an HMAC.
bool is_fernet(const Sighting& seen) {
    if (!starts_word(seen)) {
        return false;
    }
    const std::string_view digits = digits_of(seen.from, absent);
    const std::size_t size = digits.size() * 3 / 4;
    return size >= 73 && (size % 16 == 57 % 16 || (seen.goes_on && digits.size() == seen.from.size())) &&
           digits.find_first_of("+/") == absent && digits.find("AAAA", 8) == absent;
}

bool is_laravel(const Sighting& seen) { return decodes_to_hold(seen.from, R"(","value":")"); }

// Either ciphertext, IV and tag, or a ciphertext and IV that are encoded again, and then their HMAC.
bool is_rails_message(const Sighting& seen) {
    if (seen.before.empty() ||
        (seen.before.back() != '=' && (!is_digit(seen.before.back()) || seen.before.back() == '-'))) {
        return false;
    }
    const std::string_view parts = digits_of(seen.after);
    if (parts.size() == 16 + 2 + 22 && parts.substr(16).starts_with("--")) {
        return seen.after.substr(parts.size()).starts_with("==") || seen.after.substr(parts.size()).starts_with("%3D");
    }
    constexpr std::size_t two_parts = 64;
    const std::size_t mac = hex_digits_in(seen.after);
    if ((mac != 40 && mac != 64) || seen.before.size() < two_parts) {
        return false;
    }
    const Bytes end = decode_base64_start(bytes_of(seen.before.substr(seen.before.size() - two_parts)));
    return end.size() >= 26 && text_of(end).substr(end.size() - 26).starts_with("--") && text_of(end).ends_with("==");
}

// Java's Properties and some writers of JSON escape = and /.
bool is_jasypt(const Sighting& seen) {
    constexpr std::size_t longest = 16 * kibibyte;
    constexpr std::size_t shortest = 12;
    const std::string_view rest = seen.after.substr(0, longest);
    const std::string_view value(rest.begin(), std::ranges::find_if_not(rest, [](char letter) {
                                     return letter == '=' || letter == '\\' ||
                                            (is_digit(letter) && letter != '_' && letter != '-');
                                 }));
    return starts_word(seen) && value.size() >= shortest &&
           (value.size() == longest || rest.substr(value.size()).starts_with(')')) &&
           (value.size() % 4 == 0 || value.find('\\') != absent) && (is_like_noise(value) || value.ends_with('='));
}

bool is_jwe(const Sighting& seen) {
    return starts_word(seen) && seen.from.substr(digits_of(seen.from).size()).starts_with('.') &&
           decodes_to_hold(seen.from, R"("enc")");
}

// The mark stands between the data and the IV.
bool is_sops(const Sighting& seen) {
    return digits_follow(seen) && seen.after.substr(digits_of(seen.after).size()).starts_with("=,tag:");
}

// An IV and whole blocks.
bool is_sql_server(const Sighting& seen) {
    const std::string_view digits = seen.after.substr(0, hex_digits_in(seen.after));
    return digits.size() >= 48 && digits.size() % 16 == 0 && digits.find("000000") == absent && is_like_noise(digits);
}

// PROTOCOL.key: a magic string, and then the cipher's name after its length.
bool is_locked_ssh_key(const Sighting& seen) {
    const Bytes head = decode_base64_start(bytes_of(digits_of(seen.from)));
    return head.size() >= 23 && text_of(head).substr(19, 4) != "none";
}

} // namespace lanecrypt::inventory
