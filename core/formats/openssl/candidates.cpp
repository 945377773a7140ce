#include "formats/openssl/candidates.hpp"

#include "engine/registry.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lanecrypt::openssl {
namespace {

struct Row {
    std::string_view cipher;
    std::string_view modes;   // those that openssl enc has
    std::size_t key_size = 0; // where another program that writes this format takes a longer key
};

constexpr std::string_view four_modes = "cbc ecb cfb ofb";
constexpr std::string_view des_modes = "cbc ecb cfb ofb cfb8 cfb1";
constexpr std::string_view every_mode = "cbc ecb cfb ofb cfb8 cfb1 ctr";

constexpr auto rows = std::to_array<Row>({
    {"aes-256", every_mode},
    {"aes-128", every_mode},
    {"3des", des_modes},
    {"blowfish", four_modes},
    {"des", des_modes},
    {"aes-192", every_mode},
    {"idea", four_modes},
    {"cast5", four_modes},
    {"2des", four_modes},
    {"desx", "cbc"},
    {"rc5", four_modes},
    {"rc4", "stream"},
    {"chacha20", "stream"},
    {"camellia-256", every_mode},
    {"camellia-128", every_mode},
    {"camellia-192", every_mode},
    {"rc2", four_modes},
    {"rc2-40", "cbc"},
    {"rc2-64", "cbc"},
    {"rc4-40", "stream"},
    {"seed", four_modes},
    {"sm4", "cbc ecb cfb ofb ctr"},
    {"aria-256", every_mode},
    {"aria-128", every_mode},
    {"aria-192", every_mode},
    {"rc4", "", 32},         // CryptoJS
    {"blowfish", "cbc", 56}, // Perl's Crypt::CBC
});

// Other programs write this format in modes that openssl lacks for a cipher, but only for the older ciphers.
constexpr std::size_t tried_in_every_mode = 11;

constexpr auto usual_modes = std::to_array<std::string_view>({"cbc", "ecb", "ctr", "cfb", "ofb", "cfb8", "cfb1"});

bool starts_with_encrypted_iv(ModeSpec mode) {
    return mode.feedback_bits == 0 &&
           (mode.kind == ModeKind::ctr || mode.kind == ModeKind::cfb || mode.kind == ModeKind::ofb);
}

std::vector<ModeSpec> modes_for(const Cipher& cipher, std::optional<ModeSpec> given) {
    if (cipher.is_stream()) {
        return {{ModeKind::stream}};
    }
    std::vector<ModeSpec> modes;
    if (given) {
        modes.push_back(*given);
    }
    for (const std::string_view name : usual_modes) {
        const ModeSpec mode = parse_mode(name);
        // These three agree on the first block, so one that was given in error would seem to fit if tried alone.
        if (!given || (mode != *given && starts_with_encrypted_iv(mode) && starts_with_encrypted_iv(*given))) {
            modes.push_back(mode);
        }
    }
    return modes;
}

bool fits_together(const Cipher& cipher, ModeSpec mode, const SchemeChoice& choice) {
    const Padding padding = choice.padding.value_or(Padding::none);
    if (cipher.is_stream()) {
        return !choice.mode && padding == Padding::none;
    }
    return mode.feedback_bits <= 8 * cipher.block_size && (!steals(padding) || mode.needs_whole_blocks());
}

Family family_of(CipherSpec cipher, std::size_t key_size, std::string_view modes, const Stated& stated) {
    Family family;
    for (const ModeSpec mode : modes_for(*cipher.cipher, stated.choice.mode)) {
        if (!fits_together(*cipher.cipher, mode, stated.choice) || !cipher.cipher->key_sizes.holds(key_size) ||
            (stated.iv && stated.iv->size() != mode.usual_iv_size(*cipher.cipher))) {
            continue;
        }
        if (stated.choice.mode || cipher.cipher->is_stream() || is_listed(mode.name(), modes, " ")) {
            family.push_back({Scheme::checked(cipher, mode, stated.choice.padding), key_size});
        }
    }
    return family;
}

std::vector<Family> families_for(const Stated& stated) {
    std::vector<Family> families;
    const auto given = stated.choice.cipher;
    if (given) {
        families.push_back(family_of(*given, stated.key_size.value_or(usual_key_size(*given)), every_mode, stated));
    }
    for (const Row& row : rows) {
        const CipherSpec cipher = parse_cipher(row.cipher);
        const std::string_view modes = &row < &rows[tried_in_every_mode] ? every_mode : row.modes;
        if (row.key_size == 0 && !given) {
            families.push_back(family_of(cipher, stated.key_size.value_or(usual_key_size(cipher)), modes, stated));
        } else if (row.key_size > 0 && given.value_or(cipher) == cipher && !stated.key_size) {
            families.push_back(family_of(cipher, row.key_size, modes, stated));
        }
    }
    std::erase_if(families, [](const Family& family) { return family.empty(); });
    return families;
}

// Those that this system's libcrypto has. A count of 1 is EVP_BytesToKey.
std::vector<Kdf> kdfs_of(std::uint32_t count, std::initializer_list<std::string_view> digests) {
    std::vector<Kdf> kdfs;
    for (const std::string_view name : digests) {
        if (const DigestAlgorithm& digest = digest_named(name); digest.available()) {
            kdfs.push_back({count == 1 ? Kdf::Family::evp : Kdf::Family::pbkdf2, &digest, count});
        }
    }
    return kdfs;
}

std::vector<std::vector<Kdf>> stages_for(const std::optional<Kdf>& given) {
    if (given) {
        return {{*given}};
    }
    std::vector stages{kdfs_of(1, {"sha256", "md5"}),
                       kdfs_of(usual_count, {"sha256"}),
                       kdfs_of(1, {"sha1", "sha512"}),
                       kdfs_of(1000, {"sha256", "sha512", "sha1", "md5"}),
                       kdfs_of(usual_count, {"sha512", "sha1", "md5"}),
                       kdfs_of(1, {"sha384", "sha512-256", "blake2b512", "sm3"}),
                       kdfs_of(100000, {"sha256", "sha512"}),
                       kdfs_of(100000, {"sha1", "md5"}),
                       kdfs_of(usual_count, {"sha384", "sha512-256", "blake2b512", "sm3"})};
    std::erase_if(stages, [](const std::vector<Kdf>& stage) { return stage.empty(); });
    return stages;
}

Rarity rarity_of(const Recipe& recipe) {
    const std::string name = recipe.scheme.name();
    if (name == "aes-256-cbc") {
        return Rarity::commonest;
    }
    const bool common = is_listed(
        name, "aes-128-cbc aes-192-cbc 3des-cbc des-cbc blowfish-cbc aes-256-ctr aes-256-cfb chacha20 rc4", " ");
    return common ? Rarity::common : Rarity::rare;
}

std::vector<const KeyWrap*> wraps_for(const Stated& stated) {
    const SchemeChoice& choice = stated.choice;
    const bool narrowed = choice.cipher || choice.mode || choice.padding || stated.key_size || stated.iv;
    std::vector<const KeyWrap*> wraps;
    for (const KeyWrap& wrap : all_key_wraps()) {
        if (stated.wrap != nullptr ? &wrap == stated.wrap : !narrowed) {
            wraps.push_back(&wrap);
        }
    }
    return wraps;
}

} // namespace

Candidates Candidates::of(const Stated& stated) {
    Candidates all{stated.wrap != nullptr ? std::vector<Family>{} : families_for(stated), wraps_for(stated),
                   stages_for(stated.kdf)};
    if (all.families.empty() && stated.wrap == nullptr) {
        // That finds what is wrong with the settings, where it can.
        const Recipe recipe = stated.with_defaults();
        all.families = {{recipe}};
    }
    for (const KeyWrap* const wrap : all.wraps) {
        all.longest = std::max(all.longest, wrap->key_size + wrap->iv_size);
    }
    for (const Family& family : all.families) {
        auto& rarities = all.rarities.emplace_back();
        for (const Recipe& recipe : family) {
            ++all.recipes.at(static_cast<std::size_t>(rarities.emplace_back(rarity_of(recipe))));
            all.longest = std::max(all.longest, recipe.derived_size());
        }
    }
    for (const std::vector<Kdf>& stage : all.stages) {
        all.kdfs += stage.size();
        all.usual_kdfs += stated.kdf ? 1 : static_cast<std::size_t>(std::ranges::count_if(stage, is_a_default));
    }
    return all;
}

// Each of the two usual rarities gets a quarter of the chance, and the rest half. Most passphrases have two readings.
double Candidates::bits_to_name(Rarity rarity, bool usual) const {
    const std::size_t among_all = 4 * size();
    const std::size_t among_usual = 4 * recipes.at(static_cast<std::size_t>(rarity)) * usual_kdfs;
    return std::log2(
        static_cast<double>(usual && rarity != Rarity::rare ? std::min(among_usual, among_all) : among_all));
}

bool is_a_default(const Kdf& kdf) {
    const std::string_view digest = kdf.digest->name;
    return kdf.family == Kdf::Family::evp ? kdf.count == 1 && (digest == "sha256" || digest == "md5")
                                          : kdf.count == usual_count && digest == "sha256";
}

std::string lacking_in_openssl(const Recipe& recipe, const Kdf& kdf) {
    const Scheme& scheme = recipe.scheme;
    const auto* const row =
        std::ranges::find_if(rows, [&](const Row& known) { return parse_cipher(known.cipher) == scheme.cipher; });
    if (row == rows.end() || !is_listed(scheme.mode.name(), row->modes, " ")) {
        return scheme.name();
    }
    if (recipe.key_size != usual_key_size(scheme.cipher)) {
        return concat(scheme.cipher.name(), " with a key of ", counted(recipe.key_size, "byte"));
    }
    if (scheme.padding != Padding::none && (scheme.padding != Padding::pkcs5 || !scheme.mode.needs_whole_blocks())) {
        return concat(name_of(scheme.padding), " padding in ", scheme.mode.name());
    }
    const bool has_digest = kdf.digest->libcrypto_name != nullptr || is_listed(kdf.digest->name, "md4 whirlpool", " ");
    return has_digest && (kdf.family == Kdf::Family::pbkdf2 || kdf.count == 1) ? "" : kdf.name();
}

} // namespace lanecrypt::openssl
