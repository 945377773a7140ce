// DCPcrypt, for Delphi and Lazarus. InitStr takes the key from a digest of the passphrase, and the IV is a block of
// zeros encrypted. Nothing is padded: in CBC a short last block is XORed with the encryption of the block before it.
#include "formats/programs/reading.hpp"
#include "keys/kdf.hpp"

#include <algorithm>

namespace lanecrypt::programs {
namespace {

constexpr std::string_view user = "DCPcrypt data";
constexpr std::array own_settings{&setting::kdf, &setting::iv, &setting::iv_text};

struct Recipe {
    // The digest is cut to the cipher's longest key, or filled up to its next size.
    [[nodiscard]] Secret key_of(ByteView passphrase) const {
        const Cipher& cipher = *scheme.cipher.cipher;
        const std::size_t given = std::min(digest->size, cipher.name == "blowfish" ? 56 : cipher.key_sizes.most);
        std::size_t size = given;
        while (!cipher.key_sizes.holds(size)) {
            ++size;
        }
        // Serpent goes on with a one bit, up to its longest key.
        const bool is_marked = cipher.name == "serpent" && size > given;
        Secret key(is_marked ? cipher.key_sizes.most : size);
        copy_bytes(Kdf{Kdf::Family::hash, digest}.derive(passphrase, {}, given).view(), key.data());
        if (is_marked) {
            key.data()[given] = 1;
        }
        return key;
    }

    [[nodiscard]] Bytes encrypted_block(ByteView key, ByteView block, Cap cap) const {
        return crypted({{scheme.cipher, {ModeKind::ecb}}, key, {}}, Direction::encrypt, block, cap);
    }

    [[nodiscard]] Bytes iv_of(ByteView key, Cap cap) const {
        const Bytes zeros(scheme.usual_iv_size());
        return fixed || zeros.empty() ? fixed.value_or(zeros) : encrypted_block(key, zeros, cap);
    }

    void operator()(Reader& input, Sink& output, const Job& job) const {
        job.require_no_check(user);
        const auto start = [&](ByteView passphrase) {
            const Secret key = key_of(passphrase);
            const ByteView ahead = input.peek(256);
            return crypted({scheme, key.view(), iv_of(key.view(), job.cap)}, Direction::decrypt,
                           ahead.first(round_down(ahead.size(), scheme.unit())), job.cap);
        };
        const Secret key = key_of(fitting_passphrase(job, user, start).view());
        const Bytes iv = iv_of(key.view(), job.cap);
        const Keying keying{scheme, key.view(), iv};
        if (scheme.mode.kind != ModeKind::cbc) {
            decrypt_judged(keying, input, output, job, {}, suspects);
            return;
        }
        const auto add_short_block = [&](ByteView ciphertext, Bytes& plain) {
            const ByteView before = plain.empty() ? iv : ciphertext.first(plain.size()).last(iv.size());
            const ByteView rest = ciphertext.subspan(plain.size());
            Bytes mask = encrypted_block(key.view(), before, job.cap);
            xor_bytes(mask.data(), mask.data(), rest.data(), rest.size());
            append(plain, ByteView(mask).first(rest.size()));
        };
        Passes passes;
        job.note_kernel(scheme, passes.add(keying, Direction::decrypt, job.cap).kernel());
        decrypt_blocks(passes, iv.size(), input, output, job, suspects, add_short_block);
    }

    Scheme scheme;
    const DigestAlgorithm* digest;
    std::optional<Bytes> fixed; // by SetIV
    Suspects suspects;
};

Decrypter decrypter(const Settings& settings, Keyring& /*keys*/) {
    const auto hash = settings.text(setting::kdf);
    const DigestAlgorithm* const digest = hash ? &digest_named(*hash) : nullptr;
    const std::size_t aes_size = digest != nullptr ? std::clamp<std::size_t>(round_up(digest->size, 8), 16, 32) : 32;
    SchemeChoice choice = SchemeChoice::of(settings, aes_size);
    if (digest == nullptr || !choice.cipher || (!choice.mode && !choice.cipher->cipher->is_stream())) {
        throw Refusal(Failure::usage, "DCPcrypt data doesn't say how it was made",
                      {"give ", setting::cipher, ", ", setting::kdf, " with the hash of InitStr, and ", setting::mode,
                       ": cfb8 for EncryptString, and usually cbc for EncryptStream"});
    }
    // There is one TDCP_rijndael, and the digest decides its size of key.
    if (choice.cipher->cipher->name.starts_with("aes")) {
        choice.cipher = parse_cipher_and_mode("aes", aes_size).cipher;
    }
    const Scheme scheme = Scheme::checked(*choice.cipher, choice.mode, Padding::none);
    if (choice.padding || !is_listed(scheme.mode.name(), "cbc cfb8 cfb ofb ctr stream", " ")) {
        throw Refusal(Failure::usage, "DCPcrypt pads nothing, and its modes are cbc, cfb8, cfb, ofb and ctr");
    }
    const std::optional<Bytes> iv = fixed_iv(settings);
    if (iv) {
        scheme.check_iv_size(iv->size());
    }
    return in_any_encoding(settings, Recipe{scheme, digest, iv, suspects_in(settings)});
}

} // namespace

const Format dcpcrypt{.name = "dcpcrypt", .settings = own_settings, .decrypter = decrypter};

} // namespace lanecrypt::programs
