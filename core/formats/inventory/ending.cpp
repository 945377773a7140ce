#include "formats/inventory/ending.hpp"

#include "formats/common/plausibility.hpp"
#include "modes/message_cipher.hpp"

#include <algorithm>

namespace lanecrypt::inventory {
namespace {

// Where two can fit, the one that says more of the bytes comes first.
constexpr std::array paddings{Padding::pkcs5, Padding::asterisk, Padding::x923, Padding::none, Padding::iso7816,
                              Padding::zero,  Padding::iso10126, Padding::cs3,  Padding::cs1};

struct End {
    Padding padding;
    Bytes plaintext;
    std::size_t cut;
};

// The last few blocks under each padding that they allow.
std::vector<End> ends_of(const Keying& keying, Reader& ciphertext, Cap cap) {
    const Scheme& scheme = keying.scheme;
    const std::size_t kept = 2 * scheme.held_back();
    const std::size_t piece = round_up(64 * kibibyte, scheme.unit());
    MessageCipher cipher(scheme, Direction::decrypt, cap);
    cipher.set_key(keying.key);
    cipher.start(keying.iv);
    Bytes plaintext(piece + kept);
    for (std::size_t size = 0; (size = ciphertext.peek(piece + kept).size()) >= kept + scheme.unit();) {
        cipher.update(ciphertext.take(round_down(size - kept, scheme.unit())), plaintext.data());
    }
    const ByteView rest = ciphertext.take(piece);
    std::vector<End> ends;
    for (const Padding padding : paddings) {
        try {
            MessageCipher last(Scheme::checked(scheme.cipher, scheme.mode, padding), Direction::decrypt, cap);
            last.set_key(keying.key);
            last.start(cipher.state());
            const ByteView end(plaintext.data(), last.finish(rest, plaintext.data()));
            ends.push_back({padding, {end.begin(), end.end()}, rest.size() - end.size()});
        } catch (const Error&) {
            continue; // the mode, the length or the bytes rule it out
        }
    }
    return ends;
}

// It may start inside a character, but must end after one.
bool is_text(const End& end) {
    Bytes text(std::ranges::find_if(end.plaintext, [](Byte byte) { return (byte & 0xc0U) != 0x80; }),
               end.plaintext.end());
    const bool loses_little = text.size() + 3 >= end.plaintext.size();
    text.insert(text.begin(), 4, ' ');
    text.insert(text.end(), 4, ' ');
    return loses_little && is_readable_text(text);
}

} // namespace

FoundPadding find_padding(const Keying& keying, Reader& ciphertext, Cap cap) {
    const std::vector<End> ends = ends_of(keying, ciphertext, cap);
    if (const auto text = std::ranges::find_if(ends, is_text); text != ends.end()) {
        return {text->padding, true};
    }
    if (ends.empty()) {
        return {Padding::none, false};
    }
    // Binary data may end in anything. Whole blocks are nearly always padded, and a keystream nearly never.
    const bool in_blocks = keying.scheme.mode.needs_whole_blocks();
    const End& first = ends.front();
    if (first.padding == Padding::pkcs5 && (in_blocks || first.cut > 1)) {
        return {Padding::pkcs5, true};
    }
    if (!in_blocks) {
        return {Padding::none,
                std::ranges::none_of(ends, [](const End& end) { return end.cut > 0 && end.padding != Padding::zero; })};
    }
    const auto marked = std::ranges::find_if(ends, [](const End& end) {
        return end.cut > 1 && end.padding != Padding::zero && end.padding != Padding::iso10126;
    });
    return {marked != ends.end() ? marked->padding : first.padding, false};
}

} // namespace lanecrypt::inventory
