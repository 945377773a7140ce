// The Encrypt library of CodeIgniter 2. The key is the hex MD5 of the secret. A message is the IV and mcrypt's
// ciphertext, with the hex SHA-1 of the key added to them byte by byte.
#include "formats/programs/reading.hpp"
#include "keys/kdf.hpp"

#include <algorithm>

namespace lanecrypt::programs {
namespace {

constexpr std::string_view user = "a CodeIgniter value";
constexpr std::array own_settings{&setting::kdf};

Secret hex_digest(const DigestAlgorithm& digest, ByteView bytes) {
    return Kdf{Kdf::Family::hash_hex, &digest}.derive(bytes, {}, 2 * digest.size);
}

// Without mcrypt the library only masked the text: each byte follows a random hex digit, and is XORed with it, and all
// is XORed with the mask. Eight such digits can't be chance, and mcrypt's messages are longer than that.
std::optional<Bytes> unmasked(ByteView message, ByteView mask) {
    Bytes plain;
    for (std::size_t at = 0; at + 1 < message.size(); at += 2) {
        const auto digit = static_cast<Byte>(message[at] ^ mask[at % mask.size()]);
        if (std::string_view("0123456789abcdef").find(static_cast<char>(digit)) == std::string_view::npos) {
            return std::nullopt;
        }
        plain.push_back(static_cast<Byte>(digit ^ message[at + 1] ^ mask[(at + 1) % mask.size()]));
    }
    return message.size() % 2 == 0 ? std::optional(plain) : std::nullopt;
}

struct Recipe {
    // `use` gets the key and the IV, and the ciphertext after them.
    template <typename Use>
    void prepare(ByteView message, ByteView key, ByteView mask, const Use& use) const {
        // The IV is there in ECB too.
        const std::size_t stored = scheme.cipher.cipher->is_stream() ? 0 : scheme.cipher.block_size();
        if (message.size() < stored) {
            throw Error(Failure::data, "truncated: the data ends inside its IV", "check the cipher");
        }
        Bytes bytes(message.size());
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            bytes[at] = static_cast<Byte>(message[at] - mask[at % mask.size()]);
        }
        use(Keying{scheme, key.first(std::min(key.size(), scheme.cipher.cipher->key_sizes.most)),
                   ByteView(bytes).first(scheme.usual_iv_size())},
            ByteView(bytes).subspan(stored));
    }

    [[nodiscard]] Bytes start_of(ByteView message, ByteView secret, Cap cap) const {
        const Secret key = hex_digest(digest_named("md5"), secret);
        const Secret mask = hex_digest(*mask_digest, key.view());
        const ByteView start = message.first(std::min(message.size(), kibibyte));
        std::optional<Bytes> plain = unmasked(start, mask.view());
        if (!plain) {
            prepare(start, key.view(), mask.view(), [&](const Keying& keying, ByteView ciphertext) {
                const ByteView whole = ciphertext.first(round_down(ciphertext.size(), scheme.unit()));
                plain = crypted(keying, Direction::decrypt, whole, cap);
            });
        }
        return plain.value_or(Bytes{});
    }

    void operator()(Reader& input, Sink& output, const Job& job) const {
        job.require_no_check(user);
        const ByteView message = whole_message(input);
        const Secret secret =
            fitting_passphrase(job, user, [&](ByteView tried) { return start_of(message, tried, job.cap); });
        const Secret key = hex_digest(digest_named("md5"), secret.view());
        const Secret mask = hex_digest(*mask_digest, key.view());
        const bool may_be_masked = scheme.mode.needs_whole_blocks() || message.size() >= 16;
        if (const auto plain = may_be_masked ? unmasked(message, mask.view()) : std::nullopt) {
            judge_plaintext(*plain, job, suspects);
            job.found.cipher = "xor";
            output.write(*plain);
            return;
        }
        prepare(message, key.view(), mask.view(), [&](const Keying& keying, ByteView ciphertext) {
            MemorySource source(ciphertext);
            Reader reader(source);
            decrypt_judged(keying, reader, output, job, {}, suspects);
        });
    }

    Scheme scheme;
    const DigestAlgorithm* mask_digest; // set_hash() can make it MD5
    Suspects suspects;
};

Decrypter decrypter(const Settings& settings, Keyring& /*keys*/) {
    const SchemeChoice choice = SchemeChoice::of(settings, 32);
    const Scheme scheme = Scheme::checked(*choice.cipher, choice.mode, choice.padding);
    if (scheme.mode.kind == ModeKind::gcm || scheme.mode.kind == ModeKind::icbc ||
        scheme.cipher.cipher->stream_iv_size > 0) {
        throw Error(Failure::usage, concat("mcrypt has no ", scheme.name()));
    }
    return in_any_encoding(
        settings, Recipe{scheme, &digest_named(settings.text(setting::kdf).value_or("sha1")), suspects_in(settings)});
}

} // namespace

const Format codeigniter2{.name = "codeigniter2", .settings = own_settings, .decrypter = decrypter};

} // namespace lanecrypt::programs
