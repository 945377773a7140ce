// Every value of a column comes through here, and is often too short for the models of real files to vouch for it.
#include "formats/common/evidence.hpp"

#include "codec/unicode.hpp"
#include "formats/common/content_models.hpp"
#include "formats/common/plausibility.hpp"

#include <utf8proc.h>

#include <algorithm>

namespace lanecrypt {
namespace {

// Eight bytes at a time. One below a space borrows, and one from DEL on carries, into its top bit.
bool is_printable(ByteView bytes) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const auto strays = [&](std::size_t at) {
        const auto word = load_le<std::uint64_t>(&bytes[at]);
        return word | (word - (' ' * ones)) | (word + ones);
    };
    if (bytes.size() < 8) {
        return std::ranges::all_of(bytes, is_ascii_text);
    }
    std::uint64_t found = strays(bytes.size() - 8);
    for (std::size_t at = 0; at + 8 < bytes.size(); at += 8) {
        found |= strays(at);
    }
    return (found & (0x80 * ones)) == 0;
}

// Whether a byte of Windows-1252 makes sense between these two: a common sign, or a letter within a word.
bool fits_between(Byte before, Byte high, Byte after) {
    constexpr std::string_view signs = "\x80\x85\x91\x92\x93\x94\x96\x97\xa0\xa3\xa7\xa9\xab\xb0\xb4\xba\xbb\xbf";
    const auto is_small = [](Byte byte) { return (byte >= 'a' && byte <= 'z') || byte >= 0xdf; };
    const auto is_letter = [&](Byte byte) { return byte >= 0xc0 || is_small(byte | 0x20U); };
    if (high < 0xc0) {
        return signs.find(static_cast<char>(high)) != std::string_view::npos;
    }
    const auto may_touch = [&](Byte byte) {
        return is_letter(byte) ||
               std::string_view(" \t\r\n'\"-.,;:!?()/@_<>").find(static_cast<char>(byte)) != std::string_view::npos;
    };
    return may_touch(before) && may_touch(after) && (is_small(high) || !is_small(before));
}

// ASCII with a few accents. A wrong IV spoils only the first bytes, so those must be plainer still.
bool is_western(ByteView bytes) {
    constexpr std::size_t start = 8;
    std::size_t accents = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const Byte before = at > 0 ? bytes[at - 1] : ' ';
        const Byte after = at + 1 < bytes.size() ? bytes[at + 1] : ' ';
        if (!is_ascii_text(bytes[at]) && !fits_between(before, bytes[at], after)) {
            return false;
        }
        accents += bytes[at] > '~' ? 1U : 0U;
        if (at < start && accents > 2) {
            return false;
        }
    }
    return 2 * accents <= bytes.size();
}

bool is_western_utf16(ByteView bytes) {
    if (bytes.size() < 2 || bytes.size() % 2 != 0) {
        return false;
    }
    const std::size_t high = bytes.back() == 0 ? 1 : 0;
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        const Byte low = bytes[at + 1 - high];
        if (bytes[at + high] != 0 || (low < 0xa0 && !is_ascii_text(low))) {
            return false;
        }
    }
    return true;
}

// Nearly any bytes are UTF-16, but noise wanders between scripts.
bool is_one_script(ByteView utf8) {
    utf8proc_int32_t script = 0;
    for (std::size_t at = 0; at < utf8.size();) {
        utf8proc_int32_t code = 0;
        at += static_cast<std::size_t>(
            std::max<utf8proc_ssize_t>(1, utf8proc_iterate(&utf8[at], std::ssize(utf8.subspan(at)), &code)));
        const utf8proc_int32_t page = code >> 8;
        const bool is_common = page < 3 || page == 0x1e || (page >= 0x20 && page <= 0x21) || (page >> 4) == 0x1f;
        const bool is_eastern =
            page == 0x30 || (page >= 0x4e && page <= 0x9f) || (page >= 0xac && page <= 0xd7) || page == 0xff;
        const utf8proc_int32_t own = is_eastern ? 0x30 : page;
        if (!is_common && script != 0 && own != script) {
            return false;
        }
        script = is_common ? script : own;
    }
    return true;
}

bool is_in_charset(ByteView bytes, const std::string& charset) {
    constexpr std::size_t long_text = 24;
    Bytes utf8(Recoder::most_recoded(bytes.size()));
    const auto [used, size] = Recoder(charset, "UTF-8").recode(bytes, utf8.data());
    utf8.resize(size);
    return bytes.size() - used <= (bytes.size() >= long_text ? 3U : 0U) && is_readable_text(utf8) &&
           is_one_script(utf8);
}

} // namespace

bool looks_like_text(ByteView bytes, const std::string& charset) {
    return is_printable(bytes) || is_readable_text(bytes) || is_western(bytes) || is_western_utf16(bytes) ||
           (!charset.empty() && is_in_charset(bytes, charset));
}

} // namespace lanecrypt
