#include "modes/padding.hpp"

#include "base/secret.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

constexpr Byte iso7816_mark = 0x80;

// All ones if a < b, for values under 2^31.
std::uint32_t mask_if_less(std::uint32_t a, std::uint32_t b) {
    std::uint32_t mask = 0 - ((a - b) >> 31);
    __asm__("" : "+r"(mask)); // keeps the compiler from turning the mask back into a branch
    return mask;
}

// For the paddings whose last byte counts them. If `checked` is 1, the bytes before it must equal `filler`.
std::size_t counted_length(ByteView block, std::uint32_t filler, std::uint32_t checked) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const auto size = static_cast<std::uint32_t>(block.size());
    const std::uint32_t length = block.back();
    std::uint64_t wrong = 0;
    // `back` counts from the end. Eight bytes at a time, each with a top bit that survives if the padding covers it.
    std::uint32_t back = 1;
    for (std::uint32_t word = 0; word + 8 <= size; word += 8, back = word) {
        const std::uint64_t reach = 0x0102030405060708 + (word * ones);
        const std::uint64_t covered = ((((length | 0x80) * ones) - reach) >> 7) & (word == 0 ? ones >> 8 : ones);
        wrong |= (covered * 0xff) & (load_le<std::uint64_t>(&block[size - word - 8]) ^ (filler * ones));
    }
    for (; back < size; ++back) {
        wrong |= mask_if_less(back, length) & (block[size - 1 - back] ^ filler);
    }
    const auto any_wrong = static_cast<std::uint32_t>((wrong | (0 - wrong)) >> 63);
    return length & mask_if_less(any_wrong & checked, 1) & mask_if_less(length, size + 1);
}

std::size_t trailing_zeros(ByteView block) {
    std::uint32_t count = 0;
    for (const Byte byte : block) {
        count = (count + 1) & mask_if_less(byte, 1);
    }
    return count;
}

// A mark starts the count, zeros after it add to it, and anything else clears it.
std::size_t marked_length(ByteView block) {
    std::uint32_t count = 0;
    for (const Byte byte : block) {
        count =
            ((count + 1) & mask_if_less(byte, 1) & mask_if_less(0, count)) | (mask_if_less(byte ^ iso7816_mark, 1) & 1);
    }
    return count;
}

// How many bytes at the end are whole characters of UTF-8 text.
std::size_t text_at_end(ByteView bytes) {
    std::size_t text = 0;
    int continuations = 0;
    for (std::size_t seen = 1; seen <= bytes.size(); ++seen) {
        const Byte byte = bytes[bytes.size() - seen];
        const int ones = std::countl_one(byte);
        if (ones == 1) {
            ++continuations;
            continue;
        }
        const bool shown = (byte >= ' ' && byte <= '~') || byte == '\t' || byte == '\n' || byte == '\r';
        if (continuations == 0 ? !shown : ones != continuations + 1 || byte < 0xc2 || byte > 0xf4) {
            break;
        }
        text = seen;
        continuations = 0;
    }
    return text;
}

// Whether the bytes are text, and enough of it. They may start inside a character.
bool reads_as_text(ByteView bytes) {
    constexpr std::size_t least = 4;
    const std::size_t text = text_at_end(bytes);
    const ByteView rest = bytes.first(bytes.size() - text);
    return text >= least && rest.size() < 4 &&
           std::ranges::all_of(rest, [](Byte byte) { return std::countl_one(byte) == 1; });
}

// Enough of the plaintext before a last block to tell text from noise.
ByteView lead_in(ByteView before) { return before.last(std::min<std::size_t>(before.size(), 8)); }

} // namespace

std::size_t pad(Padding padding, std::size_t block_size, Byte* data, std::size_t size) {
    const std::size_t count = round_up(size + (always_pads(padding) ? 1 : 0), block_size) - size;
    const MutableBytes fill(data + size, count);
    const Byte filler = padding == Padding::asterisk ? '*' : 0;
    std::ranges::fill(fill, padding == Padding::pkcs5 ? static_cast<Byte>(count) : filler);
    if (padding == Padding::iso10126) {
        fill_random(fill);
    }
    if (padding == Padding::iso7816) {
        fill.front() = iso7816_mark;
    } else if (always_pads(padding)) {
        fill.back() = static_cast<Byte>(count);
    }
    return size + count;
}

std::size_t pkcs5_length(ByteView last_block) { return counted_length(last_block, last_block.back(), 1); }

std::size_t padding_length(Padding padding, ByteView last_block) {
    if (last_block.empty()) {
        return 0;
    }
    switch (padding) {
    case Padding::pkcs5:
        return pkcs5_length(last_block);
    case Padding::x923:
        return counted_length(last_block, 0, 1);
    case Padding::asterisk:
        return counted_length(last_block, '*', 1);
    case Padding::iso10126:
        return counted_length(last_block, 0, 0);
    case Padding::iso7816:
        return marked_length(last_block);
    case Padding::zero:
        return trailing_zeros(last_block);
    default:
        return 0;
    }
}

std::optional<Padding> padding_that_fits(ByteView last_block, ByteView before) {
    Bytes end;
    append(end, lead_in(before));
    append(end, last_block);
    // The strictest first: zero would leave iso7816's mark behind, and iso10126 takes pkcs5 and x923 too.
    for (const Padding padding : {Padding::pkcs5, Padding::x923, Padding::iso7816, Padding::zero, Padding::iso10126}) {
        const std::size_t length = padding_length(padding, last_block);
        if (length == 0) {
            continue;
        }
        // A line end is also a count, so text that runs to the end is unpadded.
        const bool ends_text = reads_as_text(ByteView(end).first(end.size() - length)) && !reads_as_text(end);
        return ends_text || (length > 1 && padding != Padding::iso10126) ? std::optional(padding) : std::nullopt;
    }
    return std::nullopt;
}

bool may_count_data(ByteView last_block) {
    constexpr std::size_t block = 8;
    const std::size_t count = last_block.back();
    if (last_block.size() != block || count >= block || count == block / 2) {
        return false;
    }
    return count < block / 2 || text_at_end(last_block.first(count)) > 0;
}

Refusal bad_padding(ByteView plain, std::size_t block_size) {
    const ByteView before = lead_in(plain.first(plain.size() - block_size));
    const auto refusal = [](const Phrase& problem, const Phrase& fix) {
        return Refusal(Failure::data, {"bad padding: ", problem}, fix, Cause::bad_padding);
    };
    if (const auto fit = padding_that_fits(plain.last(block_size), before)) {
        if (fit == Padding::iso10126 && may_count_data(plain.last(block_size))) {
            return refusal("the last block ends in a count, which may be of the bytes to drop or of those to keep",
                           "the data can't show which, so see how the program that wrote it ends a file");
        }
        return refusal({"the last block ends as ", name_of(*fit), " padding does"},
                       {"if the writer used that, give ", setting::padding, " ", name_of(*fit)});
    }
    const ByteView end = plain.last(before.size() + block_size);
    if (end.size() >= 8 && reads_as_text(end)) {
        return refusal("the last block is text to its end",
                       {"the data may be truncated; if the writer added no padding, give ", setting::padding, " none"});
    }
    if (before.size() >= 8 && reads_as_text(before)) {
        return refusal("the last block is unreadable, though text comes before it",
                       "the key seems right, so the end of the data is probably damaged");
    }
    return refusal("a wrong key, cipher or mode, or damaged data",
                   "the last block shows no clear sign of zeros or other padding, so the key is the likely cause");
}

} // namespace lanecrypt
