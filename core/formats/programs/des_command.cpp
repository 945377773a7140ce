// The des command of SunOS and of libdes: CBC with a zero IV, or ECB. The last block is always filled, with random
// bytes and then the count of its bytes of data. The two differ only in how they make the key.
#include "formats/common/plausibility.hpp"
#include "formats/programs/reading.hpp"

#include <algorithm>
#include <bit>

namespace lanecrypt::programs {
namespace {

constexpr std::string_view user = "a file of the des command";
constexpr std::size_t block = 8;
constexpr std::array<Byte, block> zeros{};

Scheme des_in(ModeKind mode) { return {parse_cipher_and_mode("des").cipher, {mode}}; }

// The first 8 characters, with a parity bit at the top, where DES has none.
Secret sunos_key(ByteView passphrase) {
    Secret key(block);
    for (std::size_t at = 0; at < block; ++at) {
        const Byte byte = at < passphrase.size() ? passphrase[at] : Byte{0};
        key.data()[at] = static_cast<Byte>(std::popcount(byte) % 2 == 1 ? byte & 0x7fU : byte | 0x80U);
    }
    return key;
}

Byte mirrored(Byte byte) {
    unsigned result = 0;
    for (unsigned bit = 0; bit < 8; ++bit) {
        result |= ((byte >> bit) & 1U) << (7 - bit);
    }
    return static_cast<Byte>(result);
}

// Kerberos 4's string_to_key, for one key or two. The passphrase is folded over the keys, there and back, and each key
// then becomes the CBC-MAC of the passphrase with itself as key and IV.
Secret folded_keys(ByteView passphrase, std::size_t count, Cap cap) {
    Secret keys(count * block);
    for (std::size_t at = 0; at < passphrase.size(); ++at) {
        const bool is_forward = at / keys.size() % 2 == 0;
        const std::size_t place = round_down(at % keys.size(), block) + (is_forward ? at % block : 7 - (at % block));
        keys.data()[place] ^= is_forward ? static_cast<Byte>(passphrase[at] << 1U) : mirrored(passphrase[at]);
    }
    if (count == 2 && passphrase.size() <= block) {
        copy_bytes(keys.view().first(block), keys.data() + block);
    }
    const Scheme scheme = des_in(ModeKind::cbc);
    Secret filled(round_up(passphrase.size(), block));
    Secret chain(filled.size());
    copy_bytes(passphrase, filled.data());
    for (std::size_t at = 0; at < keys.size() && !filled.empty(); at += block) {
        const MutableBytes key = keys.bytes().subspan(at, block);
        scheme.cipher.cipher->tidy_key(key);
        Passes().add({scheme, key, key}, Direction::encrypt, cap).update(filled.view(), chain.data());
        copy_bytes(chain.view().last(block), key.data());
    }
    return keys;
}

struct Recipe {
    // With -3 each of the three passes is a whole mode of its own.
    [[nodiscard]] Passes passes(ByteView passphrase, Cap cap) const {
        const Secret keys =
            folds || is_triple ? folded_keys(passphrase, is_triple ? 2 : 1, cap) : sunos_key(passphrase);
        const Scheme scheme = des_in(mode);
        Passes ciphers;
        for (std::size_t pass = 0; pass < (is_triple ? 3U : 1U); ++pass) {
            const Keying keying{scheme, keys.view().subspan(pass % 2 * block, block),
                                ByteView(zeros).first(scheme.usual_iv_size())};
            ciphers.add(keying, pass == 1 ? Direction::encrypt : Direction::decrypt, cap);
        }
        return ciphers;
    }

    [[nodiscard]] Bytes start_of(Reader& input, ByteView passphrase, Cap cap) const {
        const ByteView ahead = input.peek(256);
        return passes(passphrase, cap).run(ahead.first(round_down(ahead.size(), block)));
    }

    void operator()(Reader& input, Sink& output, const Job& job) const {
        job.require_no_check(user);
        const Secret passphrase =
            fitting_passphrase(job, user, [&](ByteView tried) { return start_of(input, tried, job.cap); });
        Suspects own = suspects;
        Recipe other = *this;
        other.folds = !folds;
        if (!is_triple && bits_saved(other.start_of(input, passphrase.view(), job.cap)) >= convincing_bits) {
            own.fix = {"it opens with ", setting::preset, folds ? " sunos-des" : " libdes"};
        }
        std::optional<Refusal> damage;
        const auto cut_filling = [&](ByteView ciphertext, Bytes& plain) {
            if (plain.empty() || ciphertext.size() != plain.size()) {
                damage = {Failure::data, "truncated: it isn't whole blocks of 8 bytes", "get a complete copy"};
            } else if (plain.back() >= block) {
                damage = {
                    Failure::data, {"its last block has no count: ", own.cause, ", or a file cut short"}, own.fix};
            } else {
                plain.resize(plain.size() - block + plain.back());
            }
            if (damage && !job.policy.salvaging) {
                throw Refusal(*damage);
            }
        };
        Passes ciphers = passes(passphrase.view(), job.cap);
        job.found.cipher = is_triple ? "3des" : "des";
        decrypt_blocks(ciphers, block, input, output, job, own, cut_filling);
        if (damage) {
            throw Refusal(Failure::data, damage->problem, "what could be read is kept, unverified");
        }
    }

    bool folds;
    bool is_triple;
    ModeKind mode;
    Suspects suspects;
};

template <bool Folds>
Decrypter decrypter(const Settings& settings, Keyring& /*keys*/) {
    const SchemeChoice choice = SchemeChoice::of(settings, 16);
    const std::string_view cipher = choice.cipher ? choice.cipher->cipher->name : "des";
    const ModeKind mode = choice.mode ? choice.mode->kind : ModeKind::cbc;
    if (!is_listed(cipher, "des 2des 3des", " ") || (mode != ModeKind::cbc && mode != ModeKind::ecb) ||
        choice.padding) {
        throw Refusal(Failure::usage, "the des command has its own padding, and no other cipher or mode than these",
                      {"give ", setting::mode, " ecb for its -b, and ", setting::cipher, " 3des for its -3"});
    }
    return in_any_encoding(settings, Recipe{Folds, cipher != "des", mode, suspects_in(settings)});
}

} // namespace

const Format sunos_des{.name = "sunos-des", .other_suffixes = ".des", .decrypter = decrypter<false>};
const Format libdes{.name = "libdes", .other_suffixes = ".des", .decrypter = decrypter<true>};

} // namespace lanecrypt::programs
