#include "formats/inventory/randomness.hpp"

#include "base/text.hpp"
#include "codec/encoding.hpp"
#include "formats/common/plausibility.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace lanecrypt::inventory {
namespace {

// ECB repeats blocks, and is ciphertext all the same.
Bytes without_repeats(ByteView bytes) {
    constexpr std::size_t word = 8;
    std::unordered_set<std::uint64_t> seen;
    Bytes kept;
    for (; bytes.size() >= word; bytes = bytes.subspan(word)) {
        if (seen.insert(load_le<std::uint64_t>(bytes.data())).second) {
            append(kept, bytes.first(word));
        }
    }
    append(kept, bytes);
    return kept;
}

// Pearson's test, which noise fails about once in 10^8 times. Compressed data is seldom so even.
bool is_even(ByteView bytes) {
    constexpr double limit = 410;
    std::array<double, 256> counts{};
    for (const Byte byte : bytes) {
        ++counts[byte];
    }
    const double expected = static_cast<double>(bytes.size()) / 256;
    double sum = 0;
    for (const double count : counts) {
        sum += (count - expected) * (count - expected) / expected;
    }
    return bytes.size() < kibibyte || sum < limit;
}

bool is_noise(ByteView bytes, bool whole) {
    constexpr std::size_t shortest = 8;
    constexpr std::size_t glance = 32;
    constexpr std::size_t judged = 4 * kibibyte;
    const ByteView head = bytes.first(std::min(glance, bytes.size()));
    if (bytes.size() < shortest || is_readable_text(head) || has_file_signature(bytes)) {
        return false;
    }
    const Bytes kept = without_repeats(bytes);
    // A short file can't show 20 bits of anything.
    const double enough = std::min(convincing_bits, static_cast<double>(kept.size()));
    return bits_saved(ByteView(kept).first(std::min(judged, kept.size())), whole && kept.size() <= judged) < enough &&
           is_even(kept);
}

double share_of(std::string_view text, char least, char most) {
    const auto count = std::ranges::count_if(text, [&](char letter) { return letter >= least && letter <= most; });
    return static_cast<double>(count) / static_cast<double>(text.size());
}

// Words and numbers are digits too, but not in the proportions of noise.
bool has_digits_of_noise(std::string_view text, Encoding encoding) {
    const double upper = share_of(text, 'A', 'Z');
    const double lower = share_of(text, 'a', 'z');
    return encoding == Encoding::hex ? upper + lower > 0.1 : std::min(upper, lower) > (text.size() < 64 ? 0.15 : 0.3);
}

// Each line by itself, as in a column. Empty if one isn't in the encoding.
Bytes decoded_lines(const Probe& file, Encoding encoding) {
    Bytes decoded;
    for (const std::string_view line : file.lines()) {
        const std::string_view digits = encoding == Encoding::hex
                                            ? "0123456789abcdefABCDEFxX\\ \r"
                                            : "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_=\r";
        if (line.find_first_not_of(digits) != std::string_view::npos) {
            return {};
        }
        append(decoded, encoding_in(bytes_of(line)) == encoding ? decode_start(bytes_of(line)) : Bytes{});
    }
    constexpr std::array hash_sizes{16U, 20U, 28U, 32U, 64U};
    const bool is_hash = file.is_whole() && encoding == Encoding::hex && share_of(file.text(), 'A', 'F') == 0 &&
                         std::ranges::count(hash_sizes, decoded.size()) > 0;
    return is_hash || decoded.size() < 16 ? Bytes{} : decoded;
}

// A column may start with a value that is too short to tell.
Encoding encoding_of_longest(const Probe& file) {
    const auto lines = file.lines();
    const std::string_view longest = lines.empty() ? "" : std::ranges::max(lines, {}, &std::string_view::size);
    return encoding_in(bytes_of(is_plain_text(bytes_of(file.text())) ? longest : file.text()));
}

} // namespace

std::optional<std::string_view> random_encoding(const Probe& file, std::string_view name) {
    // These ways to compress have no signature.
    const std::string suffix = lower_case(name.substr(std::min(name.rfind('.'), name.size())));
    if (is_listed(suffix, ".br .brotli .deflate .lzma .ppmd", " ")) {
        return std::nullopt;
    }
    const Encoding encoding = encoding_of_longest(file);
    const bool random = encoding == Encoding::binary ? is_noise(bytes_of(file.start()), file.is_whole())
                                                     : has_digits_of_noise(file.text(), encoding) &&
                                                           is_noise(decoded_lines(file, encoding), file.is_whole());
    const std::string_view text_form = encoding == Encoding::hex ? "hex" : "base64";
    return random ? std::optional(encoding == Encoding::binary ? "binary" : text_form) : std::nullopt;
}

} // namespace lanecrypt::inventory
