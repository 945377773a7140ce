// The KDFs as the user writes them.
#include "keys/kdf.hpp"

#include "base/refusal.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt {
namespace {

using Family = Kdf::Family;

constexpr std::uint32_t no_count = 0;
constexpr std::uint32_t formats_count = ~0U;

struct Pattern {
    Family family;
    std::string_view before;
    std::optional<std::string_view> after{}; // where a digest comes between
    std::uint32_t usual_count = no_count;
};

// The first that matches is meant.
constexpr auto patterns = std::to_array<Pattern>({
    {Family::evp, "evp-", "", 1},
    {Family::pbkdf2, "pbkdf2-", "", formats_count},
    {Family::pbkdf1, "pbkdf1-", "", formats_count},
    {Family::dotnet, "dotnet-pbkdf1-", "", 100},
    {Family::pkcs12, "pkcs12-", "", formats_count},
    {Family::sunjce_3des, "sunjce-3des-md5", {}, formats_count},
    {Family::scrypt, "scrypt"},
    {Family::sha1prng, "sha1prng"},
    {Family::xor_fold, "xor-fold"},
    {Family::php_openssl, "php-openssl"},
    {Family::php_mcrypt, "php-mcrypt"},
    {Family::hash_hex, "", "-hex"},
    {Family::hash, "", ""},
});

const Pattern& pattern_of(Family family) { return *std::ranges::find(patterns, family, &Pattern::family); }

bool matches(const Pattern& pattern, std::string_view stem) {
    if (pattern.family == Family::hash) {
        return std::ranges::count(all_digests(), stem, &DigestAlgorithm::name) > 0;
    }
    return pattern.after ? stem.starts_with(pattern.before) && stem.ends_with(*pattern.after) : stem == pattern.before;
}

// After "scrypt".
Kdf parse_scrypt(std::string_view numbers) {
    constexpr std::uint64_t most_memory = gibibyte;
    constexpr std::uint64_t most_work = 16 * gibibyte;
    constexpr std::uint64_t most_r_and_p = 256;
    std::vector<std::uint64_t> cost;
    while (!numbers.empty()) {
        const std::string_view number = numbers.substr(1, numbers.find(':', 1) - 1);
        cost.push_back(parse_number(number).value_or(0));
        numbers.remove_prefix(1 + number.size());
    }
    if (cost.size() != 3 || cost[0] < 2 || !std::has_single_bit(cost[0]) || cost[1] == 0 || cost[2] == 0) {
        throw Refusal(Failure::usage, "scrypt needs its N, r and p, and N is a power of two",
                      {"write them as in ", setting::kdf, " scrypt:16384:8:1"});
    }
    if (std::max(cost[1], cost[2]) > most_r_and_p || cost[0] > most_memory / 128 / cost[1] ||
        128 * cost[0] * cost[1] * cost[2] > most_work) {
        throw Refusal(Failure::usage, "that scrypt costs too much",
                      {"r and p may be up to ", most_r_and_p, ", its memory of 128 * N * r bytes up to 1 GiB, and p ",
                       "times that up to 16 GiB"});
    }
    const auto narrow = [&](std::size_t index) { return static_cast<std::uint32_t>(cost[index]); };
    return {Family::scrypt, nullptr, narrow(0), narrow(1), narrow(2)};
}

} // namespace

std::optional<std::uint32_t> Kdf::count_in(std::string_view text) {
    // OpenSSL and Java both count in a signed 32-bit integer.
    constexpr std::uint32_t most = 0x7fffffff;
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
        return std::nullopt;
    }
    const auto number = parse_number(text.substr(colon + 1));
    if (!number || *number == 0 || *number > most) {
        throw Refusal(Failure::usage,
                      {setting::kdf, " can't count '", printable(text.substr(colon + 1)), "' iterations"},
                      {"give a number from 1 to ", most});
    }
    return static_cast<std::uint32_t>(*number);
}

Kdf Kdf::parse(std::string_view text, std::optional<std::uint32_t> usual_count) {
    const std::string stem = lower_case(text.substr(0, text.find(':')));
    const auto* const row = std::ranges::find_if(patterns, [&](const Pattern& known) { return matches(known, stem); });
    if (row == patterns.end()) {
        throw Refusal(Failure::usage, {"there is no KDF '", printable(text), "'"},
                      "give DIGEST, DIGEST-hex, evp-DIGEST, pbkdf2-DIGEST:COUNT, pbkdf1-DIGEST:COUNT, "
                      "dotnet-pbkdf1-DIGEST:COUNT, pkcs12-DIGEST:COUNT, scrypt:N:R:P, sha1prng, xor-fold, php-openssl "
                      "or php-mcrypt");
    }
    if (row->family == Family::scrypt) {
        return parse_scrypt(text.substr(stem.size()));
    }
    const auto given = count_in(text);
    if (given && row->usual_count == no_count) {
        throw Refusal(Failure::usage, {printable(stem), " takes no count of iterations"}, "leave it out");
    }
    const auto usual = row->usual_count == formats_count ? usual_count : std::max(row->usual_count, 1U);
    if (!given && !usual) {
        throw Refusal(Failure::usage, {printable(stem), " needs the count of iterations that the other program uses"},
                      {"write it as in ", setting::kdf, " ", printable(stem), ":1000"});
    }
    Kdf kdf{row->family, nullptr, given ? *given : *usual};
    if (row->after) {
        kdf.digest =
            &digest_named(stem.substr(row->before.size(), stem.size() - row->before.size() - row->after->size()));
    }
    if ((kdf.family == Family::pbkdf2 || kdf.family == Family::pkcs12) && !kdf.digest->in_libcrypto()) {
        throw Refusal(Failure::usage, {kdf.stem(), " isn't available: libcrypto lacks that digest"},
                      "use md5, ripemd160 or one of the SHA digests");
    }
    return kdf;
}

std::string Kdf::stem() const {
    const Pattern& pattern = pattern_of(family);
    return pattern.after ? concat(pattern.before, digest->name, *pattern.after) : std::string(pattern.before);
}

std::string Kdf::name() const {
    if (family == Family::scrypt) {
        return concat(stem(), ":", count, ":", block_factor, ":", parallelism);
    }
    const bool counts = pattern_of(family).usual_count > 1 || count > 1;
    return counts ? concat(stem(), ":", count) : stem();
}

std::size_t Kdf::longest() const {
    switch (family) {
    case Family::pbkdf1:
    case Family::hash:
        return digest->size;
    case Family::hash_hex:
        return 2 * digest->size;
    case Family::sunjce_3des:
        return 32;
    default:
        return ~std::size_t{0};
    }
}

void Kdf::check_total_size(std::size_t size) const {
    if (size <= longest()) {
        return;
    }
    if (family == Family::pbkdf1) {
        throw Refusal(Failure::usage,
                      {"PBKDF1 gives ", digest->size, " bytes with ", digest->name, ", but ", size, " are needed"},
                      {"for .NET's longer form, give ", setting::kdf, " dotnet-pbkdf1-", digest->name, ":", count});
    }
    throw Refusal(Failure::usage, {stem(), " gives ", longest(), " bytes, but ", size, " are needed"},
                  {"check ", setting::cipher, " and its key's size"});
}

} // namespace lanecrypt
