// What people give openssl enc, narrowed by what the user has said, and how usual each choice is.
#pragma once

#include "formats/openssl/settings.hpp"

namespace lanecrypt::openssl {

enum class Rarity : std::uint8_t { commonest, common, rare };

// The recipes that share a key. One of them with a wrong mode can give part of the plaintext, so they are rivals.
using Family = std::vector<Recipe>;

struct Candidates {
    std::vector<Family> families; // the commonest first
    std::vector<const KeyWrap*> wraps;
    // The cheapest and commonest first, so that a common file never pays for the slow derivations.
    std::vector<std::vector<Kdf>> stages;
    std::vector<std::vector<Rarity>> rarities{}; // of each family's recipes
    std::array<std::size_t, 3> recipes{};        // of each rarity
    std::size_t kdfs = 0;
    std::size_t usual_kdfs = 0; // stated, or openssl's defaults
    std::size_t longest = 0;    // of key and IV

    static Candidates of(const Stated& stated);
    [[nodiscard]] std::size_t size() const { return (recipes[0] + recipes[1] + recipes[2]) * kdfs; }
    // `usual` is for a usual KDF, and the plain reading of the passphrase.
    [[nodiscard]] double bits_to_name(Rarity rarity, bool usual) const;
};

bool is_a_default(const Kdf& kdf);

// What openssl enc lacks of these settings. Empty if it has them all.
std::string lacking_in_openssl(const Recipe& recipe, const Kdf& kdf);

} // namespace lanecrypt::openssl
