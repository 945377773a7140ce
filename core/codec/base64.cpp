#include "codec/base64.hpp"

#include "base/text.hpp"

#include <lanecrypt/error.hpp>

#include <algorithm>
#include <array>

namespace lanecrypt {
namespace {

constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr Byte space = 64;
constexpr Byte padding = 65;
constexpr Byte invalid = 66;

// All ones if the character is in the range.
constexpr unsigned mask_within(unsigned character, unsigned least, unsigned most) {
    return 0U - (((least - 1 - character) & (character - most - 1)) >> 31U);
}

// A digit's value, or what else the character is, with no branch or table.
constexpr Byte value_of(unsigned character) {
    unsigned value = invalid;
    const auto take = [&](char least, char most, unsigned first_value) {
        const unsigned mask = mask_within(character, static_cast<Byte>(least), static_cast<Byte>(most));
        value ^= mask & (value ^ (character - static_cast<Byte>(least) + first_value));
    };
    take('A', 'Z', 0);
    take('a', 'z', 26);
    take('0', '9', 52);
    for (const auto& [letter, meaning] : std::to_array<std::pair<char, Byte>>({{'+', 62},
                                                                               {'-', 62},
                                                                               {'/', 63},
                                                                               {'_', 63},
                                                                               {'=', padding},
                                                                               {' ', space},
                                                                               {'\t', space},
                                                                               {'\r', space},
                                                                               {'\n', space}})) {
        take(letter, letter, meaning);
    }
    return static_cast<Byte>(value);
}

constexpr std::array<Byte, 256> values = [] {
    std::array<Byte, 256> table{};
    for (unsigned character = 0; character < table.size(); ++character) {
        table[character] = value_of(character);
    }
    return table;
}();

// For each place in a group of four, a character's bits where they go in the word that holds the three bytes, least
// significant first. What isn't a digit sets the fourth byte.
constexpr std::uint32_t not_a_digit = 1U << 24U;
constexpr auto placed_values = [] {
    std::array<std::array<std::uint32_t, 256>, 4> tables{};
    for (std::size_t place = 0; place < tables.size(); ++place) {
        for (std::size_t character = 0; character < values.size(); ++character) {
            const std::uint32_t value = values[character];
            tables[place][character] = value < 64 ? reverse_bytes(value << (26 - (6 * place))) : not_a_digit;
        }
    }
    return tables;
}();

// The two digits of each 12 bits.
constexpr auto digit_pairs = [] {
    std::array<std::array<char, 2>, 4096> pairs{};
    for (std::size_t bits = 0; bits < pairs.size(); ++bits) {
        pairs[bits] = {alphabet[bits / 64], alphabet[bits % 64]};
    }
    return pairs;
}();

} // namespace

bool is_base64_digit(Byte character) { return values[character] < space; }

std::size_t Base64Decoder::decode(ByteView text, Byte* out) {
    std::size_t size = 0;
    std::size_t at = 0;
    while (at < text.size() && problem_ == Problem::none) {
        if (in_group_ == 0 && !padded_ && timing_ == Timing::quick) {
            at += decode_groups(text.subspan(at), out, size);
        }
        if (at < text.size()) {
            size += decode_one(text[at++], out + size);
        }
    }
    position_ += at;
    return size;
}

// Takes whole groups and the line ends between them, and returns how many characters that was.
// It writes up to three bytes more than it adds to `size`.
std::size_t Base64Decoder::decode_groups(ByteView text, Byte* out, std::size_t& size) {
    const Byte* in = text.data();
    const Byte* const end = in + text.size();
    Byte* to = out + size;
    while (end - in > 4) {
        const std::uint32_t word =
            placed_values[0][in[0]] | placed_values[1][in[1]] | placed_values[2][in[2]] | placed_values[3][in[3]];
        if (word < not_a_digit) [[likely]] {
            store_le(to, word);
            to += 3;
            in += 4;
        } else if (values[*in] == space) {
            ++in;
        } else {
            break;
        }
    }
    // Short values vary in length, so their last group takes no branch on its padding.
    if (end - in == 4) {
        const std::uint32_t one = in[3] == '=' ? 1 : 0;
        const std::uint32_t two = one & (in[2] == '=' ? 1 : 0);
        const std::uint32_t word = placed_values[0][in[0]] | placed_values[1][in[1]] |
                                   (placed_values[2][in[2]] & (two - 1)) | (placed_values[3][in[3]] & (one - 1));
        if (const std::uint32_t count = 3 - one - two; word >> (8 * count) == 0) {
            store_le(to, word);
            to += count;
            in = end;
            padded_ = one != 0;
        }
    }
    size = static_cast<std::size_t>(to - out);
    return static_cast<std::size_t>(in - text.data());
}

// Branches only on the layout, never on a digit's value.
std::size_t Base64Decoder::decode_one(Byte character, Byte* out) {
    const Byte value = timing_ == Timing::quick ? values[character] : value_of(character);
    if (value == space) {
        return 0;
    }
    if (value == invalid || (value == padding ? in_group_ < 2 : padded_)) {
        problem_ = value < space ? Problem::trailing : Problem::stray;
        return 0;
    }
    in_group_ = (in_group_ + 1) % 4;
    if (value == padding) {
        padded_ = true;
        return 0;
    }
    bits_ = in_group_ == 1 ? value : (bits_ << 6) | value;
    if (in_group_ == 1) {
        return 0;
    }
    const unsigned left_over = in_group_ == 0 ? 0 : 8 - (2 * in_group_);
    *out = static_cast<Byte>(bits_ >> left_over);
    bits_ &= (1U << left_over) - 1;
    return 1;
}

void Base64Decoder::refuse() const {
    std::string problem = "it is truncated, or its last character is wrong";
    if (stopped()) {
        problem = problem_ == Problem::stray ? concat("character ", position_, " doesn't belong there")
                                             : concat("trailing data after its end, at character ", position_);
    }
    throw Error(Failure::data, "bad base64: " + problem, "it may have been damaged or cut in copying");
}

Secret decode_secret_base64(ByteView text) {
    Secret bytes(Base64Decoder::most_decoded(text.size()));
    Base64Decoder decoder(Base64Decoder::Timing::constant);
    bytes.shrink(decoder.decode(text, bytes.data()));
    decoder.finish();
    return bytes;
}

std::optional<std::size_t> decode_canonical_base64(std::string_view text, Padded padded, Byte* out) {
    constexpr std::size_t absent = std::string_view::npos;
    Base64Decoder decoder;
    const std::size_t size = decoder.decode(bytes_of(text), out);
    const std::size_t digits = ((4 * size) + 2) / 3;
    // A text of just this length, with only padding after that many characters, has no room for white space.
    const bool canonical = decoder.may_end() && text.size() == (padded == Padded::yes ? round_up(digits, 4) : digits) &&
                           text.find_first_not_of('=', digits) == absent && text.find('-') == absent &&
                           text.find('_') == absent;
    return canonical ? std::optional(size) : std::nullopt;
}

Bytes decode_base64_start(ByteView start) {
    Bytes decoded(Base64Decoder::most_decoded(start.size()));
    decoded.resize(Base64Decoder().decode(start, decoded.data()));
    return decoded;
}

void Base64Sink::write(ByteView bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += 48 * kibibyte) {
        append(pending_, bytes.subspan(at, std::min(48 * kibibyte, bytes.size() - at)));
        const std::size_t whole = round_down(pending_.size(), 3);
        encode({pending_.data(), whole});
        pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(whole));
        next_.write(text_);
    }
}

// A line break comes before the group that needs it, so finish() always ends the last line.
void Base64Sink::encode(ByteView groups) {
    text_.resize(groups.size() / 3 * 5);
    Byte* out = text_.data();
    const std::size_t line_length = line_length_;
    std::size_t column = column_;
    for (std::size_t at = 0; at < groups.size(); at += 3, column += 4) {
        if (column == line_length && line_length != one_line) {
            *out++ = '\n';
            column = 0;
        }
        const std::uint32_t bits = (std::uint32_t{groups[at]} << 16) | load_be<std::uint16_t>(&groups[at + 1]);
        std::memcpy(out, digit_pairs[bits >> 12U].data(), 2);
        std::memcpy(out + 2, digit_pairs[bits & 0xfffU].data(), 2);
        out += 4;
    }
    column_ = column;
    text_.resize(static_cast<std::size_t>(out - text_.data()));
}

void Base64Sink::finish() {
    const std::size_t missing = round_up(pending_.size(), 3) - pending_.size();
    pending_.resize(pending_.size() + missing);
    encode(pending_);
    std::fill_n(text_.rbegin(), missing, '=');
    if (column_ > 0) {
        text_.push_back('\n');
    }
    next_.write(text_);
}

std::size_t encode_base64(ByteView bytes, Byte* out) {
    const auto put = [](std::uint32_t bits, Byte* to) {
        std::memcpy(to, digit_pairs[bits >> 12U].data(), 2);
        std::memcpy(to + 2, digit_pairs[bits & 0xfffU].data(), 2);
    };
    if (bytes.empty()) {
        return 0;
    }
    Byte* to = out;
    std::size_t at = 0;
    for (; at + 3 < bytes.size(); at += 3, to += 4) {
        put(load_be<std::uint32_t>(&bytes[at]) >> 8U, to);
    }
    // Short values vary in length, so the last group takes no branch on it.
    const std::size_t count = bytes.size() - at;
    const std::uint32_t last =
        (std::uint32_t{bytes[at]} << 16U) | (std::uint32_t{bytes[at + (count / 2)]} << 8U) | bytes.back();
    put(last & (0xffffffffU << (24 - (8 * count))), to);
    const std::uint64_t filler = ~std::uint64_t{0xff} << (8 * count);
    store_le(to, static_cast<std::uint32_t>((load_le<std::uint32_t>(to) & ~filler) | (0x3d3d3d3d & filler)));
    return static_cast<std::size_t>(to - out) + 4;
}

std::string base64_of(ByteView bytes, Padded padded) {
    Bytes text(round_up(bytes.size(), 3) / 3 * 4);
    encode_base64(bytes, text.data());
    return std::string(text_of(text).substr(0, padded == Padded::yes ? text.size() : text_of(text).find('=')));
}

} // namespace lanecrypt
