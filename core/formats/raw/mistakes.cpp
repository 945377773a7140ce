#include "formats/raw/mistakes.hpp"

#include "codec/base64.hpp"
#include "codec/unicode.hpp"
#include "formats/common/many_values.hpp"
#include "formats/common/plausibility.hpp"
#include "modes/message_cipher.hpp"

#include <algorithm>

namespace lanecrypt::raw {
namespace {

// Noise passes for text that holds this many bytes less than once in 10^12 times.
constexpr std::size_t conclusive = 16;

ByteView head(ByteView bytes, std::size_t size) { return bytes.first(std::min(size, bytes.size())); }

// Hex digits are base64 digits too, so decoding them as such raises no error.
bool was_hex(ByteView start) {
    constexpr std::size_t enough = 48;
    const std::size_t size = round_down(std::min(enough, start.size()), 3);
    return size >= 12 && encoding_in(bytes_of(base64_of(start.first(size)))) == Encoding::hex;
}

Refusal objection(bool proven, const Phrase& what, const Phrase& fix) {
    return {Failure::data, what, fix, proven ? Cause::other : Cause::doubt};
}

// Were these ciphertext, this would be their plaintext under a mask that all share.
Bytes unchained(ByteView blocks, const Keying& keying, Cap cap) {
    Bytes plain(blocks.begin(), blocks.end());
    if (keying.scheme.mode.kind == ModeKind::cbc) {
        MessageCipher cipher({keying.scheme.cipher, ModeSpec{ModeKind::ecb}}, Direction::decrypt, cap);
        cipher.set_key(keying.key);
        cipher.start({});
        cipher.update(blocks, plain.data());
    }
    return plain;
}

} // namespace

std::optional<Refusal> mistake_in(ByteView start, const Recipe& recipe, Encoding read_as) {
    if (recipe.magic.empty() && text_of(start).starts_with("Salted__")) {
        // An offset may step over the header.
        return objection(
            recipe.range.offset == 0, "it starts with Salted__, so it is in the openssl format",
            {"leave out ", setting::raw, " and any preset, and give its passphrase, or its key and ", setting::iv});
    }
    // With no padding to check, decrypting text can be a step of some other scheme.
    const bool padded = recipe.scheme.padding != Padding::none || recipe.has_tag();
    if (read_as == Encoding::base64 && was_hex(start)) {
        return objection(padded, "it is hex text, not base64", {"give ", setting::encoding, " hex"});
    }
    if (!recipe.encoding && padded && is_plain_text(start)) {
        values::refuse_column(start);
    }
    // A stored IV may itself be hex digits.
    const Secret text = as_utf8(head(start, 512)).text;
    const std::size_t size = decode_start(text.view()).size();
    const Encoding seen = encoding_in(text.view());
    if (recipe.encoding == Encoding::binary || seen == Encoding::binary ||
        !is_plain_text(head(text.view(), recipe.header_size() + conclusive))) {
        return std::nullopt;
    }
    const bool proven = padded && size >= conclusive;
    const std::string_view name = seen == Encoding::hex ? "hex" : "base64";
    if (read_as == Encoding::binary) {
        return objection(proven, {"it is ", name, " text, not binary ciphertext"},
                         {"give ", setting::encoding, " ", name});
    }
    return objection(proven, {"once decoded it is still ", name, " text, so it was encoded twice"},
                     {"take off the outer encoding first, and give ", setting::encoding, " ", name});
}

bool is_first_block(const Keying& stored, Cap cap) {
    return stored.scheme.mode.kind == ModeKind::cbc && stored.iv.size() >= conclusive &&
           is_plain_text(unchained(stored.iv, stored, cap));
}

// The top bit of each byte of text is 0, so under one mask those bits are the same from row to row.
bool are_first_blocks(std::span<const Message> messages, const Recipe& recipe, const Keying& keying, Cap cap) {
    const ModeKind mode = keying.scheme.mode.kind;
    const std::size_t block = recipe.stored_iv_size;
    Bytes blocks;
    ByteView last;
    for (const Message& message : messages) {
        if (message.bytes.size() >= recipe.header_size() && !std::ranges::equal(message.bytes, last)) {
            last = message.bytes;
            append(blocks, last.subspan(recipe.magic.size(), block));
        }
    }
    // An IV of text, zeros or a count is no ciphertext.
    if ((mode != ModeKind::cbc && mode != ModeKind::cfb) || blocks.empty() || is_plain_text(head(blocks, block))) {
        return false;
    }
    const Bytes plain = unchained(blocks, keying, cap);
    std::size_t alike = 0;
    for (std::size_t at = block; at < plain.size(); at += block) {
        const auto same_top = [](Byte one, Byte other) { return (one ^ other) < 0x80; };
        alike += std::equal(&plain[at - block], &plain[at], &plain[at], same_top) ? 1U : 0U;
    }
    const bool is_common = 3 * (alike + 1) > plain.size() / block && alike * block >= conclusive;
    return (is_common && bits_saved(head(blocks, block)) < convincing_bits / 2) ||
           (mode == ModeKind::cbc && block >= conclusive && is_plain_text(head(plain, block)));
}

Refusal iv_is_ciphertext() {
    return {
        Failure::data,
        "what was taken for a stored IV looks like the first block of the ciphertext, whose plaintext would be lost",
        {"if the data has one fixed IV, give that with ", setting::iv, " in place of ", setting::iv_prefix},
        Cause::doubt};
}

} // namespace lanecrypt::raw
