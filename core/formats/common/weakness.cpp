#include "formats/common/weakness.hpp"

namespace lanecrypt {

void warn_if_weak(const Job& job, const Scheme& scheme, ByteView key) {
    const Cipher& cipher = *scheme.cipher.cipher;
    KeyQuality quality = cipher.quality_of(key);
    if (cipher.name == "rc2" && scheme.cipher.rounds > 0) { // its number is the effective key bits
        quality.bits = std::min<std::size_t>(quality.bits, scheme.cipher.rounds);
    }
    std::vector<std::string> reasons;
    // Where every key of a cipher is short, its own remark says so below.
    if (quality.bits < 112 && (cipher.standing != Standing::broken || !cipher.key_sizes.fixed())) {
        reasons.push_back(concat("a ", quality.bits, "-bit key can be found by search"));
    }
    if (quality.weak) {
        reasons.emplace_back("this is a known weak key");
    }
    if (cipher.standing == Standing::broken) {
        reasons.push_back(concat(cipher.name, " is broken (", cipher.remark, ")"));
    }
    if (scheme.cipher.rounds < cipher.rounds.usual) {
        reasons.push_back(
            concat(scheme.cipher.name(), " has fewer than the standard ", cipher.rounds.usual, " ", cipher.parameter));
    }
    if (scheme.mode.kind == ModeKind::ecb) {
        reasons.emplace_back("ECB shows which blocks are equal");
    }
    if (!reasons.empty()) {
        job.notes.warn_once("weak choice: " + join(reasons, ", and "));
    }
}

Refusal repeated_nonce() {
    return {Failure::usage,
            "in gcm, two messages under one key and IV give away their contents and let anyone forge more",
            {"give ", setting::iv_prefix, ", so that each has its own"}};
}

void check_shared_start(const Job& job, const Scheme& scheme) {
    const std::uint64_t count = job.keys.count_fixed_start();
    if (count > 1 && scheme.mode.kind == ModeKind::gcm) {
        throw repeated_nonce();
    }
    if (count > 1 && !scheme.mode.needs_whole_blocks() && !job.policy.reusing_iv) {
        throw Refusal(Failure::usage,
                      {"in ", scheme.name(), ", a second message under one key and IV gives away the contents of both"},
                      {"let each have its own IV or salt, or if the reader can't take one, give ",
                       Phrase(setting::allow_iv_reuse).on(Side::main)});
    }
    if (count == 2) {
        job.notes.warn_once("these messages share one key and IV, which reveals how their contents relate");
    }
}

void warn_of_volume(const Job& job, const Scheme& scheme, std::uint64_t bytes_under_key) {
    if (bytes_under_key > gibibyte && !scheme.cipher.cipher->is_stream() && scheme.cipher.block_size() <= 8) {
        job.notes.warn_once(
            {"weak choice: over 1 GiB under one key lets ", 8 * scheme.cipher.block_size(), "-bit blocks repeat"});
    }
}

} // namespace lanecrypt
