#include "formats/common/plausibility.hpp"

#include "codec/decompress.hpp"
#include "formats/common/content_models.hpp"

#include <lanecrypt/error.hpp>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace lanecrypt {
namespace {

struct Signature {
    std::string_view digits; // hex; each '?' is any digit
    std::optional<Compression> compression{};
};

constexpr auto signatures = std::to_array<Signature>({
    {"1f8b080?", Compression::gzip},
    {"78??", Compression::zlib},
    {"425a683?314159265359", Compression::bzip2},
    {"fd377a585a00000?????????0200210???000000"}, // xz from one thread
    {"fd377a585a00000?"},                         // xz
    {"28b52ffd0?58"},                             // zstd from a pipe
    {"28b52ffd?4"},                               // zstd
    {"04224d18?4?0"},                             // LZ4
    {"5d0000??0?ffffffffffffffff"},               // LZMA alone
    {"504b0304??00"},                             // zip, and the office formats
    {"377abcaf271c00"},                           // 7-Zip
    {"526172211a07"},                             // RAR
    {"255044462d3?2e3?"},                         // PDF
    {"d0cf11e0a1b11ae1"},                         // older Microsoft Office
    {"89504e470d0a1a0a0000000d49484452"},         // PNG
    {"ffd8ffe000104a46494600"},                   // JPEG with JFIF
    {"ffd8ffe1????457869660000"},                 // JPEG with Exif
    {"ffd8ffdb00"},                               // bare JPEG
    {"474946383?61"},                             // GIF
    {"52494646????????57"},                       // WAV and WebP
    {"000000??66747970"},                         // MP4 and QuickTime
    {"1a45dfa3??428681"},                         // Matroska
    {"4f6767530002"},                             // Ogg
    {"664c6143?0000022"},                         // FLAC
    {"4944330?00"},                               // MP3
    {"7f454c460?0?01"},                           // ELF
    {"3082????02010?"},                           // PKCS#8 and PKCS#12
    {"3082????3082"},                             // X.509
    {"feedfeed000000"},                           // Java key store
    {"03d9a29a6?fb4bb5"},                         // KeePass
    {"53616c7465645f5f"},                         // openssl enc, again
});

bool starts_with(ByteView bytes, std::string_view digits) {
    constexpr std::string_view hex = "0123456789abcdef";
    for (std::size_t i = 0; i < digits.size(); ++i) {
        if (i / 2 == bytes.size() ||
            (digits[i] != '?' && digits[i] != hex[(bytes[i / 2] >> (i % 2 == 0 ? 4U : 0U)) & 15U])) {
            return false;
        }
    }
    return true;
}

// Compressed data looks like noise, but noise doesn't decompress for long, and never to the right checksum.
double bits_saved_by_decompressing(ByteView start, bool whole, Compression compression) {
    constexpr std::size_t step = 64;
    constexpr double for_lasting = 20;
    constexpr double for_a_checksum = 32;
    constexpr std::size_t lasting = 2 * step;
    constexpr std::size_t past_a_stored_block = 128 * kibibyte;
    constexpr std::uint64_t enough = 16 * mebibyte;
    NullSink nowhere;
    WindowSink counter(nowhere, 0, enough);
    const auto decompressor = make_decompressor(compression, counter);
    double saved = 0;
    try {
        for (std::size_t at = 0; at < start.size() && counter.passed() < enough; at += step) {
            decompressor->write(start.subspan(at, std::min(step, start.size() - at)));
        }
        saved = for_lasting * static_cast<double>(std::min(start.size(), lasting)) / lasting;
        if (start.size() < past_a_stored_block && counter.passed() < enough) {
            if (!whole) {
                return saved;
            }
            decompressor->finish();
        }
    } catch (const Error&) {
        return saved;
    }
    return for_lasting + for_a_checksum;
}

} // namespace

// A stream of zlib has too short a signature, and must show itself by decompressing.
bool has_file_signature(ByteView start) {
    constexpr auto others = std::to_array<std::string_view>({
        "28b52ffd",         "4c5a4950",         "894c5a4f", "02214c18",
        "ff060000734e6150", "4d534346",         "68737173", // zstd, lzip, LZO, LZ4, Snappy, CAB, SquashFS
        "774f4646",         "774f4632",         "49492a00", "4d4d002a",
        "ffd8ffe?",         "0000000c4a584c20", "3026b275", // WOFF, TIFF, JPEG, JPEG XL, ASF
        "000001b?",         "464c5601",         "edabeedb", "213c617263683e",
        "50415231",         "cafed00d", // MPEG, FLV, RPM, ar, Parquet, Pack200
    });
    const auto fits = [&](std::string_view digits) { return digits.size() >= 8 && starts_with(start, digits); };
    return std::ranges::any_of(signatures, fits, &Signature::digits) || std::ranges::any_of(others, fits);
}

double bits_saved(ByteView start, bool whole) {
    const double on_content = bits_saved_on_content(start);
    const auto* const found =
        std::ranges::find_if(signatures, [&](const Signature& known) { return starts_with(start, known.digits); });
    if (found == signatures.end()) {
        return on_content;
    }
    // Some bits go to saying which signature it is.
    const auto digits = static_cast<double>(std::ranges::count_if(found->digits, [](char c) { return c != '?'; }));
    const double with_signature =
        (4 * digits) - std::max(4.0, digits / 2) + bits_saved_on_content(start.subspan(found->digits.size() / 2));
    return std::max(on_content, with_signature) +
           (found->compression ? bits_saved_by_decompressing(start, whole, *found->compression) : 0);
}

bool is_plain_text(ByteView bytes) { return std::ranges::all_of(bytes, is_ascii_text); }

bool is_readable_text(ByteView bytes) {
    constexpr std::size_t long_text = 24;
    const std::size_t loose = bytes.size() >= long_text ? 3 : 0;
    for (std::size_t at = 0; at < bytes.size();) {
        utf8proc_int32_t code = 0;
        const auto size = utf8proc_iterate(&bytes[at], std::ssize(bytes.subspan(at)), &code);
        const bool is_control = size > 0 && code < 0xa0 && !is_ascii_text(bytes[at]);
        if (is_control || (size <= 0 && at >= loose && at < bytes.size() - loose)) {
            return false;
        }
        at += size > 0 ? static_cast<std::size_t>(size) : 1;
    }
    return true;
}

} // namespace lanecrypt
