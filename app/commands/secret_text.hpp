// Reads a secret's text, and refuses one that can't be what the user meant.
#pragma once

#include "base/refusal.hpp"
#include "keys/saved_text.hpp"
#include "os/file.hpp"

namespace lanecrypt::app {

enum class Amount : std::uint8_t {
    line,       // and what follows it stays in the pipe
    what_waits, // a line, and all else that has arrived
    all,
};

// `what` is for messages.
Secret read_secret(const Descriptor& from, const std::string& what, Amount amount, std::size_t most);

// For a passphrase that data is to be written under: only its first line would count.
void check_is_one_line(ByteView saved, Side side);
void check_is_one_key(ByteView written, KeyEncoding encoding);

} // namespace lanecrypt::app
