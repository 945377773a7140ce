// Laravel's Encrypter: JSON with the IV, the ciphertext and a MAC or a tag. The cipher shows in the IV's size: 32 bytes
// for the Rijndael-256 of version 4, 16 for AES-CBC and 12 for AES-GCM.
#include "base/hex.hpp"
#include "codec/base64.hpp"
#include "formats/programs/reading.hpp"
#include "keys/hmac.hpp"
#include "keys/kdf.hpp"
#include "modes/aead.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lanecrypt::programs {
namespace {

constexpr std::string_view user = "a Laravel value";

Bytes from_base64(std::string_view text) {
    Bytes bytes(Base64Decoder::most_decoded(text.size()));
    Base64Decoder decoder;
    bytes.resize(decoder.decode(bytes_of(text), bytes.data()));
    decoder.finish();
    return bytes;
}

struct Payload {
    explicit Payload(ByteView text) {
        // It has four strings, and a parser would take far more memory than the text for many small things.
        const bool is_small = std::ranges::count(text, ',') < 8 && std::ranges::count(text, '[') == 0 &&
                              std::ranges::count(text, '{') == 1;
        const auto json = is_small ? nlohmann::json::parse(text_of(text), nullptr, false) : nlohmann::json();
        const auto field = [&](const char* name) {
            return json.contains(name) && json[name].is_string() ? json[name].get<std::string>() : "";
        };
        signed_text = field("iv") + field("value");
        iv_text_size = field("iv").size();
        iv = from_base64(field("iv"));
        ciphertext = from_base64(field("value"));
        tag = from_base64(field("tag"));
        mac = field("mac");
        if (iv.empty() || (mac.empty() && tag.empty())) {
            throw Error(Failure::data, "it isn't Laravel's JSON of an iv, a value and a mac or a tag");
        }
    }

    [[nodiscard]] bool mac_holds(ByteView key, std::size_t from) const {
        return equal_in_constant_time(bytes_of(encode_hex(hmac_sha256(key, bytes_of(signed_text).subspan(from)))),
                                      bytes_of(mac));
    }

    std::string signed_text;
    std::size_t iv_text_size;
    Bytes iv;
    Bytes ciphertext;
    Bytes tag;
    std::string mac;
};

// APP_KEY, as the application's configuration has it.
Secret key_in(ByteView secret) {
    constexpr std::string_view prefix = "base64:";
    if (!text_of(secret).starts_with(prefix)) {
        return Secret(secret);
    }
    Secret key(Base64Decoder::most_decoded(secret.size()));
    key.shrink(Base64Decoder(Base64Decoder::Timing::constant).decode(secret.subspan(prefix.size()), key.data()));
    return key;
}

// Some releases of version 4 padded for another size of block, and mcrypt filled the rest with zeros.
void unpad(Bytes& plain) {
    const std::string_view text = text_of(plain).substr(0, text_of(plain).find_last_not_of('\0') + 1);
    const std::size_t size = text.empty() ? 0 : static_cast<Byte>(text.back());
    if (size == 0 || size > std::min(text.size(), largest_block) ||
        text.find_first_not_of(text.back(), text.size() - size) != std::string_view::npos) {
        throw Refusal(Failure::data, "its MAC holds, but this cipher doesn't open it",
                      {"give the application's with ", setting::cipher, " and ", setting::mode});
    }
    plain.resize(text.size() - size);
}

// encrypt() stores PHP's s:5:"hello"; where encryptString() stores hello.
std::string_view unserialised(std::string_view text) {
    const std::size_t quote = text.find(":\"");
    if (!text.starts_with("s:") || !text.ends_with("\";") || quote < 3 || quote > text.size() - 4) {
        return text;
    }
    const std::string_view inside = text.substr(quote + 2, text.size() - quote - 4);
    return parse_number(text.substr(2, quote - 2)) == inside.size() ? inside : text;
}

// mcrypt filled a key with zeros up to the next size, or cut it.
std::size_t filled_size(ByteView key) { return std::clamp<std::size_t>(round_up(key.size(), 8), 16, 32); }

std::optional<Bytes> opened_by_tag(const Payload& payload, ByteView key, const Job& job) {
    if (key.size() != filled_size(key)) {
        return std::nullopt;
    }
    const CipherSpec cipher = parse_cipher_and_mode("aes", key.size()).cipher;
    Aead gcm(AeadKind::gcm, cipher, Direction::decrypt, job.cap);
    gcm.set_key(key);
    gcm.start(payload.iv);
    Bytes plain(payload.ciphertext.size());
    gcm.update(payload.ciphertext, plain.data());
    job.found.cipher = cipher.name();
    job.found.checked = job.found.authenticated = gcm.finish(payload.tag);
    return job.found.checked ? std::optional(plain) : std::nullopt;
}

std::optional<Bytes> opened_by_mac(const Payload& payload, ByteView key, const Settings& settings, const Job& job) {
    job.found.checked = job.found.authenticated = payload.mac_holds(key, 0);
    if (!job.found.checked) {
        if (!payload.mac_holds(key, payload.iv_text_size)) {
            return std::nullopt;
        }
        // The first releases of version 4 left the IV out of the MAC.
        job.require_no_check("the IV of this early Laravel 4 value");
    }
    const std::size_t filled = filled_size(key);
    const SchemeChoice choice = SchemeChoice::of(settings, filled);
    const std::string_view usual = payload.iv.size() == 32 ? "rijndael-256" : "aes";
    const CipherSpec cipher = choice.cipher.value_or(parse_cipher_and_mode(usual, filled).cipher);
    const Scheme scheme = Scheme::checked(cipher, choice.mode.value_or(ModeSpec{ModeKind::cbc}), Padding::none);
    if (payload.iv.size() != cipher.block_size()) {
        throw Refusal(Failure::data, {"its IV of ", payload.iv.size(), " bytes isn't one for ", cipher.name()},
                      {"give the application's cipher with ", setting::cipher});
    }
    const Range& sizes = cipher.cipher->key_sizes;
    const std::size_t size = std::clamp(sizes.step == 1 ? key.size() : filled, sizes.least, sizes.most);
    const Secret fitted = Kdf{Kdf::Family::php_mcrypt}.derive(key, {}, size);
    const ByteView iv = ByteView(payload.iv).first(scheme.usual_iv_size());
    Bytes plain = crypted({scheme, fitted.view(), iv}, Direction::decrypt, payload.ciphertext, job.cap);
    unpad(plain);
    job.found.cipher = scheme.cipher.name();
    return plain;
}

Decrypter decrypter(const Settings& settings, Keyring& /*keys*/) {
    std::ignore = SchemeChoice::of(settings, 32);
    return in_any_encoding(settings, [settings](Reader& input, Sink& output, const Job& job) {
        const Payload payload(whole_message(input));
        std::optional<Bytes> plain;
        const auto opens = [&](ByteView secret) {
            const Secret key = key_in(secret);
            plain = payload.tag.empty() ? opened_by_mac(payload, key.view(), settings, job)
                                        : opened_by_tag(payload, key.view(), job);
            return plain.has_value();
        };
        if (!try_passphrases(job, {user, {.exact = true}}, opens)) {
            throw Error(Failure::key,
                        concat("its ", payload.tag.empty() ? "MAC" : "tag", " fails: a wrong key, or damage"),
                        "give APP_KEY as the passphrase, with any base64: in front and no quotes");
        }
        output.write(bytes_of(unserialised(text_of(*plain))));
    });
}

} // namespace

const Format laravel{.name = "laravel", .decrypter = decrypter};

} // namespace lanecrypt::programs
