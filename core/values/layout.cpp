#include "values/layout.hpp"

#include "codec/unicode.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

bool has_mark(ByteView text) { return byte_order_mark(text).utf16 != nullptr; }

// With no mark, it shows by its characters below U+0100: half of all, or more, and their zeros all on one side.
bool looks_like_utf16(ByteView text) {
    std::array<std::size_t, 2> zeros{};
    for (std::size_t at = 0; at < text.size(); ++at) {
        zeros.at(at % 2) += text[at] == 0 ? 1U : 0U;
    }
    const auto [fewer, more] = std::ranges::minmax(zeros);
    return has_mark(text) || (fewer == 0 && more > 0 && 4 * more >= text.size());
}

} // namespace

void Batch::start(ByteView records, std::uint64_t first_line) {
    text.assign(records.begin(), records.end());
    line = first_line;
    values.clear();
    existing.clear();
    rows.clear();
    arena.release();
    results.release();
}

ByteView Batch::text_around(std::span<const Value> part) const {
    const auto start_of = [](const Value& value) {
        return value.record != nullptr ? value.record : value.source.data();
    };
    const Value* const next = part.data() + part.size();
    return {part.empty() || part.data() == values.data() ? text.data() : start_of(part.front()),
            part.empty() || next == values.data() + values.size() ? text.data() + text.size() : start_of(*next)};
}

std::string suffix_of(std::string_view path) {
    std::string name = lower_case(path.substr(path.rfind('/') + 1));
    while (name.ends_with(Format{}.suffix)) {
        name.resize(name.size() - Format{}.suffix.size());
    }
    return name.substr(std::min(name.rfind('.'), name.size()));
}

// In stretches whose count fits a byte, so that each vector lane counts for itself.
std::size_t count_of(std::string_view text, char character) {
    constexpr std::size_t stretch = 224;
    std::size_t total = 0;
    for (std::size_t at = 0; at < text.size(); at += stretch) {
        Byte count = 0;
        for (const char next : text.substr(at, stretch)) {
            count = static_cast<Byte>(count + (next == character ? 1 : 0));
        }
        total += count;
    }
    return total;
}

void refuse_utf16(ByteView start) {
    constexpr std::size_t enough = 64;
    if (start.size() >= 8 && looks_like_utf16(start.first(std::min(start.size(), enough)))) {
        throw Error(Failure::data, "it is UTF-16 text with no byte-order mark",
                    "turn it into UTF-8 first, as with iconv");
    }
}

void doubt_utf16(Value& value, Tally& tally) {
    if (value.is_live() && value.bytes.size() % 2 == 0 && looks_like_utf16(value.bytes)) {
        const bool big_endian = value.bytes[0] == 0 || value.bytes[0] == 0xfe;
        const std::string_view order = big_endian ? "be" : "le";
        tally.doubt(value, "the plaintext is UTF-16, and the text around it isn't",
                    {"give ", setting::charset, " utf-16", has_mark(value.bytes) ? "" : order});
    }
}

} // namespace lanecrypt::values
