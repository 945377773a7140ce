#include "formats/age/key_text.hpp"

#include "codec/unicode.hpp"
#include "formats/age/age.hpp"
#include "formats/age/bech32.hpp"

#include <algorithm>

namespace lanecrypt::age {
namespace {

struct Labels {
    std::string_view classic;
    std::string_view post_quantum;
};

constexpr Labels recipient_labels{"age1", "age1pq1"};
constexpr Labels identity_labels{"AGE-SECRET-KEY-1", "AGE-SECRET-KEY-PQ-1"};

bool begins(std::string_view text, std::string_view start) {
    return lower_case(text.substr(0, start.size())) == lower_case(start);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool begins(std::string_view text, Labels labels) {
    return begins(text, labels.classic) || begins(text, labels.post_quantum);
}

void refuse_other_kinds(std::string_view text, const Phrase& place) {
    struct Kind {
        std::string_view start;
        std::string_view name;
    };
    static constexpr auto kinds = std::to_array<Kind>({
        {"ssh-", "an SSH key"},
        {"ecdsa-sha2-", "an SSH key"},
        {"sk-ssh-", "an SSH key"},
        {"-----BEGIN OPENSSH ", "an SSH key"},
        {"-----BEGIN RSA ", "an SSH or RSA key"},
        {"AGE-PLUGIN-", "a plugin's identity"},
    });
    const auto* const kind = std::ranges::find_if(kinds, [&](const Kind& row) { return begins(text, row.start); });
    // A plugin's name comes before a second 1, which is no digit of Bech32.
    const bool plugin = begins(text, recipient_labels.classic) && !begins(text, recipient_labels.post_quantum) &&
                        text.rfind('1') > recipient_labels.classic.size() &&
                        decode_bech32(text.substr(0, text.rfind('1') + 1), text);
    if (kind != kinds.end() || plugin) {
        throw Refusal(Failure::usage,
                      {place, " is ", kind != kinds.end() ? kind->name : "a plugin's recipient",
                       ", which lanecrypt doesn't take for age"},
                      "use age itself");
    }
}

Secret decoded_key(std::string_view label, std::size_t size, std::string_view text, const Phrase& place) {
    auto key = decode_bech32(label, text);
    if (!key && std::ranges::any_of(text, [](char letter) { return letter >= 'a' && letter <= 'z'; }) &&
        std::ranges::any_of(text, [](char letter) { return letter >= 'A' && letter <= 'Z'; })) {
        throw Refusal(Failure::usage, {place, " mixes capital and small letters, which an age key never does"},
                      "copy it again");
    }
    if (!key || key->size() != size) {
        throw Refusal(Failure::usage, {place, " is mistyped or cut: its checksum or length is wrong"}, "copy it again");
    }
    return std::move(*key);
}

Identity parse_identity(std::string_view text, const Phrase& place) {
    refuse_other_kinds(text, place);
    if (begins(text, recipient_labels)) {
        throw Refusal(Failure::usage, {place, " is a recipient, which is public and opens nothing"},
                      "give the file that holds its AGE-SECRET-KEY line");
    }
    if (!begins(text, identity_labels)) {
        throw Refusal(Failure::usage, {place, " is neither an age identity nor an OpenPGP secret key"},
                      "an age identity starts with AGE-SECRET-KEY");
    }
    const bool post_quantum = begins(text, identity_labels.post_quantum);
    const std::string_view label = post_quantum ? identity_labels.post_quantum : identity_labels.classic;
    return Identity(decoded_key(label, x25519_size, text, place), post_quantum);
}

// Gives `take` each line that is neither blank nor a comment, and its number.
void for_each_line(ByteView file, const std::function<void(std::string_view, std::size_t)>& take) {
    const Secret saved = as_utf8(file).text;
    const std::string_view text = text_of(saved.view());
    for (std::size_t at = 0, number = 1; at < text.size(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
        const std::string_view line = trimmed(text.substr(at, end - at));
        at = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
        if (!line.empty() && !line.starts_with('#')) {
            take(line, number);
        }
    }
}

void check_room(std::size_t count, const std::string& origin) {
    if (count == most_stanzas) {
        throw Error(Failure::usage, concat(origin, " holds over ", most_stanzas, " keys"), "give fewer");
    }
}

} // namespace

std::string text_of_recipient(const Recipient& key) {
    return std::string(
        text_of(encode_bech32(key.is_post_quantum() ? recipient_labels.post_quantum : recipient_labels.classic, key.key)
                    .view()));
}

Secret identity_file(const Identity& identity) {
    const std::string comment = concat("# public key: ", text_of_recipient(identity.recipient), "\n");
    const Secret line =
        encode_bech32(identity.hybrid ? identity_labels.post_quantum : identity_labels.classic, identity.secret.view());
    Secret file(comment.size() + line.size() + 1);
    copy_bytes(bytes_of(comment), file.data());
    copy_bytes(line.view(), file.data() + comment.size());
    file.bytes().back() = '\n';
    return file;
}

Recipient parse_recipient(std::string_view text, const Phrase& place) {
    text = trimmed(text);
    refuse_other_kinds(text, place);
    if (begins(text, identity_labels)) {
        throw Refusal(Failure::usage, {place, " is a secret identity, not a recipient"},
                      {"give its public key, ", text_of_recipient(parse_identity(text, place).recipient)});
    }
    if (begins(text, "-----BEGIN PGP ")) {
        throw Refusal(Failure::usage, {place, " starts an OpenPGP key, to which lanecrypt doesn't encrypt"}, "use gpg");
    }
    if (!begins(text, recipient_labels)) {
        throw Refusal(Failure::usage, {place, " isn't an age recipient, which starts with ", recipient_labels.classic},
                      {"give one with ", age::recipient, ", or a file of them with ", recipients_file});
    }
    const Secret bytes = begins(text, recipient_labels.post_quantum)
                             ? decoded_key(recipient_labels.post_quantum, hybrid_public_size, text, place)
                             : decoded_key(recipient_labels.classic, x25519_size, text, place);
    Recipient key{{bytes.view().begin(), bytes.view().end()}};
    if (!key.is_usable()) {
        throw Refusal(Failure::usage, {place, " is malformed or a point of low order, and would hide nothing"},
                      "ask for a real key");
    }
    return key;
}

void add_identities(ByteView file, const std::string& origin, Identities& found) {
    const std::size_t before = found.usable.size();
    for_each_line(file, [&](std::string_view line, std::size_t number) {
        if (found.other_kind && !begins(line, identity_labels)) {
            return;
        }
        check_room(found.usable.size() - before, origin);
        try {
            found.usable.push_back(parse_identity(line, {"line ", number, " of ", origin}));
            found.usable.back().origin = concat(origin, ":", number);
        } catch (const Refusal& refusal) {
            if (begins(line, identity_labels) && refusal.cause != Cause::unavailable) {
                throw;
            }
            found.other_kind.emplace(refusal);
        }
    });
}

std::vector<Recipient> recipients_in(ByteView file, const std::string& origin) {
    std::vector<Recipient> found;
    for_each_line(file, [&](std::string_view line, std::size_t number) {
        check_room(found.size(), origin);
        found.push_back(parse_recipient(line, {"line ", number, " of ", origin}));
    });
    return found;
}

} // namespace lanecrypt::age
