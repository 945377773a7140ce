// Identities and recipients as people keep them: one a line, with # before a comment.
#pragma once

#include "formats/age/stanzas.hpp"

namespace lanecrypt::age {

std::string text_of_recipient(const Recipient& key);
Secret identity_file(const Identity& identity);

struct Identities {
    std::vector<Identity> usable;
    // Why the first line of another kind, such as an SSH key, can't be used. It matters only if nothing else fits.
    std::optional<Refusal> other_kind;
};

// A bad key is a usage error that names `origin` and the line. It never shows the text, which may be secret.
void add_identities(ByteView file, const std::string& origin, Identities& found);
std::vector<Recipient> recipients_in(ByteView file, const std::string& origin);
Recipient parse_recipient(std::string_view text, const Phrase& place);

} // namespace lanecrypt::age
