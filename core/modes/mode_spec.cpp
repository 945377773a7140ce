#include "modes/mode_spec.hpp"

#include "base/refusal.hpp"
#include "engine/registry.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace lanecrypt {
namespace {

struct NamedMode {
    std::string_view name;
    ModeKind kind;
};

constexpr std::array<NamedMode, 7> modes{{{"ecb", ModeKind::ecb},
                                          {"cbc", ModeKind::cbc},
                                          {"ctr", ModeKind::ctr},
                                          {"icbc", ModeKind::icbc},
                                          {"cfb", ModeKind::cfb},
                                          {"ofb", ModeKind::ofb},
                                          {"gcm", ModeKind::gcm}}};

struct MissingModes {
    std::string_view names;
    std::string_view tool;
};

constexpr std::array<MissingModes, 5> missing_modes{{
    {"xts ccm ocb ocb3 siv gcm-siv poly1305 wrap wrap-pad kw kwp", "Python's cryptography package"},
    {"eax", "PyCryptodome"},
    {"pcbc", "Java's javax.crypto"},
    {"lrw", "cryptsetup"},
    {"ige", "OpenSSL's libcrypto"},
}};

struct NamedPadding {
    std::string_view name;
    Padding padding;
};

constexpr std::array<NamedPadding, 12> paddings{{{"none", Padding::none},
                                                 {"pkcs5", Padding::pkcs5},
                                                 {"zero", Padding::zero},
                                                 {"cs1", Padding::cs1},
                                                 {"cs2", Padding::cs2},
                                                 {"cs3", Padding::cs3},
                                                 {"pkcs7", Padding::pkcs5},
                                                 {"cts", Padding::cs3},
                                                 {"iso7816", Padding::iso7816},
                                                 {"x923", Padding::x923},
                                                 {"iso10126", Padding::iso10126},
                                                 {"asterisk", Padding::asterisk}}};

// Java's standard names, then Bouncy Castle's.
constexpr std::array<NamedPadding, 13> java_paddings{{{"nopadding", Padding::none},
                                                      {"pkcs5padding", Padding::pkcs5},
                                                      {"iso10126padding", Padding::iso10126},
                                                      {"pkcs7padding", Padding::pkcs5},
                                                      {"iso10126-2padding", Padding::iso10126},
                                                      {"iso7816-4padding", Padding::iso7816},
                                                      {"iso9797-1padding", Padding::iso7816},
                                                      {"x9.23padding", Padding::x923},
                                                      {"x923padding", Padding::x923},
                                                      {"zerobytepadding", Padding::zero},
                                                      {"withcts", Padding::cs3},
                                                      {"ctspadding", Padding::cs3},
                                                      {"cs3padding", Padding::cs3}}};

void refuse_if_missing(std::string_view mode) {
    for (const auto& [names, tool] : missing_modes) {
        if (is_listed(mode, names, " ")) {
            throw Error(Failure::usage, concat(mode, " is a known mode that lanecrypt does not support"),
                        concat(tool, " has it"));
        }
    }
    if (mode == "cts" || mode == "cbc-cts") {
        throw Refusal(Failure::usage, "ciphertext stealing is a padding here, not a mode",
                      {"use cbc with ", setting::padding, " cs3 for Java and Kerberos, or cs1 for OpenSSL"});
    }
}

bool is_unsized(std::string_view name) {
    return is_listed(name, "aes camellia aria", " ") && find_cipher(concat(name, "-128"));
}

bool is_cipher(std::string_view name) { return is_unsized(name) || find_cipher(name); }

CipherSpec sized_cipher(std::string_view name, std::size_t key_size) {
    if (!is_unsized(name)) {
        return parse_cipher(name);
    }
    if (key_size == 0) {
        throw Error(Failure::usage, concat(name, " comes in three key sizes"),
                    concat("choose ", name, "-128, ", name, "-192 or ", name, "-256"));
    }
    if (const auto sized = find_cipher(concat(name, "-", 8 * key_size))) {
        return *sized;
    }
    throw Refusal(Failure::usage, {"the key is ", counted(key_size, "byte"), ", but ", name, " takes 16, 24 or 32"},
                  {"give 32, 48 or 64 hex digits, or see ", setting::key_encoding,
                   " (PHP and mcrypt fill or cut keys; lanecrypt doesn't)"});
}

// ALGORITHM/MODE/PADDING, in lower case and cut at its first slash.
NamedCipher parse_transformation(std::string algorithm, std::string_view rest, std::size_t key_size) {
    std::ranges::replace(algorithm, '_', '-');
    const std::size_t slash = rest.find('/');
    const std::string_view mode = rest.substr(0, slash);
    NamedCipher named{sized_cipher(algorithm, key_size), std::nullopt};
    if (slash != std::string_view::npos) {
        named.padding = find_named(java_paddings, "Java padding", rest.substr(slash + 1)).padding;
    }
    if (mode == "cts") {
        return {named.cipher, ModeSpec{ModeKind::cbc}, Padding::cs3};
    }
    if (mode == "none" || (mode == "ecb" && named.cipher.cipher->is_stream())) {
        return named;
    }
    named.mode = parse_mode(mode == "sic" ? "ctr" : mode);
    // The providers that take these two names with PKCS5Padding never pad GCM, but only some pad CTR.
    if (named.padding == Padding::pkcs5 && mode == "gcm") {
        named.padding = Padding::none;
    } else if (named.padding == Padding::pkcs5 && mode == "ctr" && rest.ends_with("pkcs5padding")) {
        throw Refusal(Failure::usage, "Java's providers differ on whether CTR/PKCS5Padding pads",
                      {"write CTR/NoPadding for Oracle's, or CTR/PKCS7Padding for Bouncy Castle's"});
    }
    return named;
}

// The first `separator` from `start` on that has a letter after it.
std::size_t before_word(std::string_view name, char separator, std::size_t start = 0) {
    for (std::size_t at = start; at + 1 < name.size(); ++at) {
        if (name[at] == separator && name[at + 1] >= 'a') {
            return at;
        }
    }
    return std::string_view::npos;
}

ModeSpec checked_mode(const Cipher& cipher, std::optional<ModeSpec> mode) {
    if (cipher.is_stream()) {
        if (mode && mode->kind != ModeKind::stream) {
            throw Refusal(Failure::usage, {cipher.name, " is a stream cipher and has no mode"},
                          {"leave out ", setting::mode});
        }
        return {ModeKind::stream};
    }
    if (!mode || mode->kind == ModeKind::stream) {
        throw Refusal(Failure::usage, {cipher.name, " needs a mode"},
                      {"give ", setting::mode, " with one of " + join(mode_names(), ", ")});
    }
    if (mode->kind == ModeKind::gcm && !cipher.name.starts_with("aes-")) {
        throw Error(Failure::usage, concat("gcm works with AES only, not with ", cipher.name),
                    "change the cipher or the mode");
    }
    const std::size_t block_bits = 8 * cipher.block_size;
    if (mode->feedback_bits > block_bits) {
        throw Error(Failure::usage,
                    concat(mode->name(), " feeds back more than ", cipher.name, "'s ", block_bits, "-bit block"),
                    concat("use 1 or a multiple of 8 up to ", block_bits));
    }
    return {mode->kind, mode->feedback_bits == block_bits ? 0 : mode->feedback_bits};
}

} // namespace

std::string ModeSpec::name() const {
    if (kind == ModeKind::stream) {
        return "stream";
    }
    return concat(modes.at(static_cast<std::size_t>(kind)).name, feedback_bits == 0 ? "" : concat(feedback_bits));
}

bool ModeSpec::needs_whole_blocks() const {
    return kind == ModeKind::ecb || kind == ModeKind::cbc || kind == ModeKind::icbc;
}

bool ModeSpec::can_seek(Direction direction) const {
    const bool feeds_ciphertext = kind == ModeKind::cbc || kind == ModeKind::icbc || kind == ModeKind::cfb;
    return kind == ModeKind::ecb || kind == ModeKind::ctr || (feeds_ciphertext && direction == Direction::decrypt);
}

std::size_t ModeSpec::usual_iv_size(const Cipher& cipher) const {
    switch (kind) {
    case ModeKind::ecb:
        return 0;
    case ModeKind::stream:
        return cipher.stream_iv_size;
    case ModeKind::gcm:
        return gcm_iv_size;
    case ModeKind::icbc:
        return usual_icbc_lanes * cipher.block_size;
    default:
        return cipher.block_size;
    }
}

ModeSpec parse_mode(std::string_view name) {
    const std::string lower = lower_case(name);
    const auto bits =
        lower.starts_with("cfb") || lower.starts_with("ofb") ? parse_number(lower.substr(3)) : std::nullopt;
    if (!bits) {
        refuse_if_missing(lower);
        return {find_named(modes, "mode", name).kind};
    }
    if (*bits == 0 || *bits > 8 * largest_block || (*bits != 1 && *bits % 8 != 0)) {
        throw Error(Failure::usage, concat("mode ", lower, " can't feed back ", *bits, " bits"),
                    "use 1 or a multiple of 8 up to the block size");
    }
    return {lower[0] == 'c' ? ModeKind::cfb : ModeKind::ofb, static_cast<std::size_t>(*bits)};
}

std::vector<std::string> mode_names() { return names_in(std::span(modes).first<6>()); }

std::vector<std::string> padding_names() { return names_in(paddings); }

Padding parse_padding(std::string_view name) { return find_named(paddings, "padding", name).padding; }

std::string_view name_of(Padding padding) { return std::ranges::find(paddings, padding, &NamedPadding::padding)->name; }

NamedCipher parse_cipher_and_mode(std::string_view name, std::size_t key_size) {
    const std::string lower = lower_case(name);
    // To OpenSSL these bare names mean ECB, and des3 means CBC.
    if (lower == "des-ede" || lower == "des-ede3" || lower == "des3") {
        return {parse_cipher(lower), ModeSpec{lower == "des3" ? ModeKind::cbc : ModeKind::ecb}};
    }
    if (const std::size_t slash = before_word(lower, '/'); slash != std::string::npos) {
        return parse_transformation(lower.substr(0, slash), lower.substr(slash + 1), key_size);
    }
    const std::size_t dash = lower.rfind('-');
    if (is_cipher(lower.substr(0, lower.find('/'))) && (dash == std::string::npos || dash < lower.find('/'))) {
        return {sized_cipher(lower, key_size), std::nullopt};
    }
    // The name of a mode that we lack may have a dash of its own.
    for (std::size_t at = before_word(lower, '-'); at != std::string::npos; at = before_word(lower, '-', at + 1)) {
        const std::string stem = lower.substr(0, at);
        const std::string suffix = lower.substr(at + 1);
        refuse_if_missing(suffix);
        if (at == dash && (is_cipher(stem) || nearest_name(suffix, names_in(modes)) == suffix)) {
            const CipherSpec cipher = sized_cipher(stem, key_size);
            return {cipher, parse_mode(suffix)};
        }
    }
    return {parse_cipher(name), std::nullopt};
}

Scheme Scheme::checked(CipherSpec cipher, std::optional<ModeSpec> mode, std::optional<Padding> padding) {
    Scheme scheme{cipher, checked_mode(*cipher.cipher, mode)};
    scheme.padding = padding.value_or(scheme.mode.needs_whole_blocks() ? Padding::pkcs5 : Padding::none);
    if (cipher.cipher->is_stream() && scheme.padding != Padding::none) {
        throw Refusal(Failure::usage, {cipher.name(), " is a stream cipher and has no blocks to pad"},
                      {"leave out ", setting::padding});
    }
    if (scheme.mode.kind == ModeKind::gcm && scheme.padding != Padding::none) {
        throw Refusal(Failure::usage, "gcm takes no padding", {"leave out ", setting::padding});
    }
    if (steals(scheme.padding) && scheme.mode.kind != ModeKind::cbc && scheme.mode.kind != ModeKind::ecb) {
        throw Error(Failure::usage, concat("ciphertext stealing works in cbc and ecb, not in ", scheme.mode.name()),
                    "change the mode or the padding");
    }
    return scheme;
}

std::string Scheme::name() const {
    return cipher.cipher->is_stream() ? cipher.name() : concat(cipher.name(), "-", mode.name());
}

std::size_t Scheme::unit() const {
    return std::lcm(cipher.block_size(), std::max<std::size_t>(1, mode.feedback_bits / 8));
}

void Scheme::check_iv_size(std::size_t size) const {
    const std::size_t block = cipher.block_size();
    const std::size_t usual = usual_iv_size();
    const bool interleaved = mode.kind == ModeKind::icbc;
    if (interleaved ? size > 0 && size % block == 0 && size / block <= most_icbc_lanes : size == usual) {
        return;
    }
    if (mode.kind == ModeKind::gcm && size > 0) {
        return; // it hashes an IV of any other size
    }
    if (usual == 0) {
        throw Refusal(Failure::usage, name() + " takes no IV", {"leave out ", setting::iv});
    }
    const std::string wanted = interleaved ? concat(block, " bytes for each of 1 to ", most_icbc_lanes, " lanes")
                                           : concat(usual, " bytes (", 2 * usual, " hex digits)");
    if (size == 0) {
        throw Refusal(Failure::usage, {name(), " needs an IV of ", wanted},
                      {"give ", setting::iv, " HEX, or ", setting::iv_prefix, " for one stored before the ciphertext"});
    }
    throw Refusal(Failure::usage, {"the IV is ", counted(size, "byte"), ", but ", name(), " takes ", wanted},
                  {"correct ", setting::iv});
}

} // namespace lanecrypt
