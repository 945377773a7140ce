// The settings that people usually give openssl enc, narrowed by what the user has said.
#pragma once

#include "formats/openssl/settings.hpp"

namespace lanecrypt::openssl {

// The commonest first.
std::vector<Scheme> candidate_schemes(const FormatOptions& options);

// In stages, the cheapest first, so that a common file never pays for the slow derivations.
std::vector<std::vector<Kdf>> candidate_kdfs(const FormatOptions& options);

} // namespace lanecrypt::openssl
