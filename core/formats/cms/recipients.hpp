// The copies of a message's key, each encrypted for one reader (RFC 5652, 3211, 3560 and 5753).
#pragma once

#include "formats/common/key_file.hpp"

namespace lanecrypt::cms {

struct Recipient {
    static constexpr std::size_t most = 1000;

    std::string type; // as inspect shows it
    std::string name{};
    // The evidence for a secret that gives any key at all.
    double check_bits = 0;
    // At most one is set, and gives the message's key or nothing.
    std::function<Secret(EVP_PKEY& key, Cap cap)> by_private_key{};
    std::function<Secret(ByteView passphrase, Cap cap)> by_passphrase{};
    std::function<Secret(ByteView key, Cap cap)> by_key{};
    std::optional<Kdf> kdf{};
    std::optional<Refusal> unsupported{};
};

std::vector<Recipient> read_recipients(const asn1::Element& set);

} // namespace lanecrypt::cms
