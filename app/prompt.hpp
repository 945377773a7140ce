// Asks for a passphrase on the controlling terminal, so that standard input stays free for data.
#pragma once

#include "base/secret.hpp"

#include <string>

namespace lanecrypt::app {

// `prefix` is "" or "new-", as in the options that would have saved the asking.
Secret ask_passphrase(const std::string& prefix, bool twice);

void restore_echo_in_handler();

} // namespace lanecrypt::app
