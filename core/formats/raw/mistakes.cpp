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

// What a block would be, were it the first of the ciphertext under an IV of zeros. In CBC and CFB any other fixed IV
// gives the same under a mask, which in CFB of fewer bits is the same only for the first of them.
Bytes as_first_blocks(ByteView blocks, std::size_t block, const Keying& keying, Cap cap) {
    MessageCipher cipher({keying.scheme.cipher, keying.scheme.mode}, Direction::decrypt, cap);
    cipher.set_key(keying.key);
    const Bytes zeros(block);
    Bytes plain(blocks.size());
    for (std::size_t at = 0; at < blocks.size(); at += block) {
        cipher.start(zeros);
        cipher.update(blocks.subspan(at, block), &plain[at]);
    }
    return plain;
}

bool recovers_from_iv(const Scheme& scheme) {
    return scheme.mode.kind == ModeKind::cbc || scheme.mode.kind == ModeKind::cfb;
}

bool is_surely_text(ByteView bytes) {
    return is_plain_text(bytes) && (bytes.size() >= 24 || bits_saved(bytes) >= convincing_bits);
}

// The top bits of text are the same from row to row, and stay so under one mask.
bool share_top_bits(ByteView blocks, std::size_t block, std::size_t width) {
    const std::size_t pairs = (blocks.size() / block) - 1;
    std::size_t alike = 0;
    std::size_t bits = 0;
    for (std::size_t at = block; at < blocks.size(); at += block) {
        Byte differing = 0;
        for (std::size_t place = at; place < at + width; ++place) {
            differing = static_cast<Byte>(differing | (blocks[place] ^ blocks[place - block]));
        }
        alike += differing < 0x80 ? 1U : 0U;
        bits += width * static_cast<std::size_t>(std::countl_zero(differing));
    }
    return width == block ? 3 * alike >= pairs && bits >= conclusive : alike == pairs && alike * width >= 20;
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
    return recovers_from_iv(stored.scheme) && is_surely_text(as_first_blocks(stored.iv, stored.iv.size(), stored, cap));
}

bool are_first_blocks(std::span<const Message> messages, const Recipe& recipe, const Keying& keying, Cap cap) {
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
    const ByteView first = head(blocks, block);
    if (!recovers_from_iv(keying.scheme) || first.empty() || is_plain_text(first) ||
        bits_saved(first) >= convincing_bits / 2) {
        return false;
    }
    const Bytes plain = as_first_blocks(blocks, block, keying, cap);
    const std::size_t feedback = keying.scheme.mode.feedback_bits;
    return is_surely_text(plain) || share_top_bits(plain, block, feedback == 0 ? block : feedback / 8);
}

Refusal iv_is_ciphertext() {
    return {
        Failure::data,
        "what was taken for a stored IV looks like the first block of the ciphertext, whose plaintext would be lost",
        {"if the data has one fixed IV, give that with ", setting::iv, " in place of ", setting::iv_prefix},
        Cause::doubt};
}

} // namespace lanecrypt::raw
