#include "formats/inventory/guesses.hpp"

#include "engine/registry.hpp"
#include "modes/aead.hpp"

#include <algorithm>
#include <cmath>

namespace lanecrypt::inventory {
namespace {

struct ModeCost {
    ModeSpec mode;
    double bits;
};

constexpr auto block_modes = std::to_array<ModeCost>({{{ModeKind::cbc}, 1.5},
                                                      {{ModeKind::ecb}, 2.5},
                                                      {{ModeKind::gcm}, 3.5},
                                                      {{ModeKind::ctr}, 3.5},
                                                      {{ModeKind::cfb}, 3.5},
                                                      {{ModeKind::ofb}, 4},
                                                      {{ModeKind::cfb, 8}, 4},
                                                      {{ModeKind::ofb, 8}, 6},
                                                      {{ModeKind::cfb, 1}, 7},
                                                      {{ModeKind::cfb, 16}, 8},
                                                      {{ModeKind::cfb, 32}, 8},
                                                      {{ModeKind::cfb, 64}, 8},
                                                      {{ModeKind::ofb, 16}, 8},
                                                      {{ModeKind::ofb, 32}, 8},
                                                      {{ModeKind::ofb, 64}, 8},
                                                      {{ModeKind::icbc}, 8}});

std::vector<CipherSpec> ciphers_for(ByteView key, Cap cap) {
    std::vector<CipherSpec> ciphers;
    std::ranges::transform(all_ciphers(), std::back_inserter(ciphers),
                           [](const Cipher* cipher) { return CipherSpec::usual(*cipher); });
    ciphers.push_back(parse_cipher("rc2/1024")); // mcrypt's
    std::erase_if(ciphers, [&](const CipherSpec& spec) {
        const Cipher& cipher = *spec.cipher;
        return !cipher.key_sizes.holds(key.size()) ||
               (cipher.key_fits != nullptr && !cipher.key_fits(key.size(), spec.rounds)) || !can_run(cipher, cap);
    });
    return ciphers;
}

void add_ivs(std::vector<Guess>& guesses, Guess guess) {
    constexpr double for_the_iv = 1.6;
    const ModeKind kind = guess.scheme.mode.kind;
    guess.iv_size = guess.scheme.usual_iv_size();
    const auto add = [&](IvKind iv_kind) {
        guesses.push_back(guess);
        guesses.back().iv_kind = iv_kind;
        guesses.back().cost += iv_kind == IvKind::none ? 0 : for_the_iv;
    };
    add(guess.iv_size == 0 ? IvKind::none : IvKind::stored);
    if (guess.iv_size > 0 && kind != ModeKind::icbc) {
        add(IvKind::zero);
    }
    if (kind == ModeKind::gcm) {
        guess.iv_size = guess.scheme.cipher.block_size();
        add(IvKind::stored);
        add(IvKind::zero);
    } else if (guess.iv_size == guess.scheme.cipher.block_size() && guess.key.size() >= guess.iv_size) {
        add(IvKind::key);
    }
}

std::vector<Guess> guesses_for(ByteView key, double cost, Cap cap) {
    std::vector<Guess> guesses;
    for (const CipherSpec& cipher : ciphers_for(key, cap)) {
        const std::string_view name = cipher.cipher->name;
        const double with_cipher =
            cost + (name.starts_with("aes") || is_listed(name, "des 3des blowfish", " ") ? 2.5 : 6.5);
        if (cipher.cipher->is_stream()) {
            add_ivs(guesses, {.scheme = {cipher, {ModeKind::stream}}, .key = key, .cost = with_cipher});
            continue;
        }
        for (const auto& [mode, bits] : block_modes) {
            if (mode.feedback_bits < 8 * cipher.block_size() &&
                (mode.kind != ModeKind::gcm || name.starts_with("aes"))) {
                add_ivs(guesses, {.scheme = {cipher, mode}, .key = key, .cost = with_cipher + bits});
            }
        }
    }
    return guesses;
}

Trial gcm_trial(const Guess& guess, ByteView iv, ByteView body, bool whole, Cap cap) {
    constexpr double of_a_tag = 8 * Aead::tag_size;
    if (body.size() < Aead::tag_size) {
        return {};
    }
    Trial trial{Bytes(body.size() - Aead::tag_size)};
    Aead gcm(AeadKind::gcm, guess.scheme.cipher, Direction::decrypt, cap);
    gcm.set_key(guess.key);
    gcm.start(iv, {});
    gcm.update(body.first(trial.plaintext.size()), trial.plaintext.data());
    trial.plaintext.resize(std::min(trial.plaintext.size(), Sample::usual_size));
    trial.bits = bits_saved(trial.plaintext) + (whole && gcm.finish(body.last(Aead::tag_size)) ? of_a_tag : 0);
    return trial;
}

// Each guess is judged up to the same byte of the blob, so a stored IV gives a block less of plaintext.
void judge(Guess& guess, ByteView blob, bool whole, std::size_t looked_at, Cap cap) {
    const ByteView body = blob.subspan(guess.stored_size());
    const Secret iv = guess.iv(blob);
    Scheme scheme = guess.scheme;
    scheme.padding = scheme.mode.needs_whole_blocks() ? Padding::pkcs5 : Padding::none;
    Trial trial = scheme.mode.kind == ModeKind::gcm
                      ? gcm_trial(guess, iv.view(), body, whole, cap)
                      : Sample(body, looked_at - guess.stored_size(), whole).judge({scheme, guess.key, iv.view()}, cap);
    guess.bits = trial.bits - guess.cost;
    guess.plaintext = std::move(trial.plaintext);
}

} // namespace

Secret Guess::iv(ByteView blob) const {
    return iv_kind == IvKind::zero ? Secret(iv_size) : Secret((iv_kind == IvKind::key ? key : blob).first(iv_size));
}

std::vector<Guess> best_guesses(ByteView start, bool whole, std::span<const ByteView> keys, Cap cap) {
    constexpr std::size_t glance = 192;
    constexpr std::size_t long_look = 4 * kibibyte;
    std::vector<Guess> best;
    for (const ByteView key : keys) {
        for (Guess& guess : guesses_for(key, std::log2(keys.size()), cap)) {
            if (guess.stored_size() >= start.size()) {
                continue;
            }
            judge(guess, start, whole, glance, cap);
            if (guess.bits > 0) {
                judge(guess, start, whole, long_look, cap);
                const auto place = std::ranges::upper_bound(best, guess.bits, std::greater{}, &Guess::bits);
                best.insert(place, std::move(guess));
            }
        }
    }
    return best;
}

} // namespace lanecrypt::inventory
