// The checksums that mcrypt stores after the plaintext, under the names and byte order of its mhash library.
#pragma once

#include "digest/digest.hpp"

namespace lanecrypt::mcrypt {

// A data error for one that lanecrypt lacks.
const DigestAlgorithm& checksum_named(std::string_view name);

} // namespace lanecrypt::mcrypt
