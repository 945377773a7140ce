// Asks for a passphrase on the controlling terminal, so that standard input stays free for data.
#pragma once

#include "base/refusal.hpp"
#include "base/secret.hpp"

namespace lanecrypt::app {

// `subject` is the file or the key that it is for, if there is just one.
Secret ask_passphrase(const std::string& subject, Side side, bool twice);

} // namespace lanecrypt::app
