// Finds the cipher and KDF of an openssl file from its passphrase, by what the plaintext looks like.
#pragma once

#include "formats/openssl/attempts.hpp"
#include "formats/openssl/candidates.hpp"

namespace lanecrypt::openssl {

struct Fit {
    std::variant<Recipe, const KeyWrap*> cipher;
    Secret derived;
};

// Serves any number of files at once. What fitted the last ones is tried first.
class Finder {
public:
    explicit Finder(const Stated& stated) : candidates_(Candidates::of(stated)) {}

    // Tells the options that fit. With no clear fit it tells of any leads, and throws a data error.
    [[nodiscard]] Fit find(const Subject& subject) const;

private:
    class Search;

    struct Place {
        const Kdf* kdf;
        std::size_t family;

        bool operator==(const Place&) const = default;
    };

    Candidates candidates_;
    Recent<Place> recent_;
};

} // namespace lanecrypt::openssl
