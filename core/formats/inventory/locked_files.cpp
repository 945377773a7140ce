#include "formats/inventory/locked_files.hpp"

#include "codec/base64.hpp"
#include "formats/common/plausibility.hpp"

#include <algorithm>

namespace lanecrypt::inventory {
namespace {

using namespace std::string_view_literals;

// Little-endian, and zero past the end.
template <typename Word>
Word number_at(std::string_view bytes, std::size_t at) {
    return at + sizeof(Word) <= bytes.size() ? load_le<Word>(bytes_of(bytes).data() + at) : 0;
}

bool holds(std::string_view text, std::string_view part) { return text.find(part) != absent; }

struct ZipEntry {
    unsigned flags;
    unsigned method;

    [[nodiscard]] bool is_locked() const { return (flags & 1U) != 0; }
    // WinZip's AES is a method, and PKWARE's strong encryption a flag.
    [[nodiscard]] bool is_aes() const { return method == 99 || (flags & 0x40U) != 0; }
};

// APPNOTE.TXT, section 4.3. Only the directory at the end counts, since an entry may itself be a stored zip.
std::string_view zip_directory(Probe& zip) {
    const std::string_view end = zip.end((64 * kibibyte) + 128);
    const std::size_t last = end.rfind("PK\5\6");
    if (last == absent) {
        return {};
    }
    const bool is_zip64 = last >= 20 && end.substr(last - 20).starts_with("PK\6\7");
    const std::size_t record = is_zip64 ? std::min(end.rfind("PK\6\6"), last) : last;
    const std::uint64_t size =
        is_zip64 ? number_at<std::uint64_t>(end, record + 40) : number_at<std::uint32_t>(end, record + 12);
    return zip.end(end.size() - record + static_cast<std::size_t>(std::min<std::uint64_t>(size, Probe::longest_end)));
}

bool has_locked_entry(Probe& zip, bool aes) {
    const auto fits = [&](std::string_view bytes, std::size_t flags_at) {
        const ZipEntry entry{number_at<std::uint16_t>(bytes, flags_at), number_at<std::uint16_t>(bytes, flags_at + 2)};
        return entry.is_locked() && entry.is_aes() == aes;
    };
    if (zip.start().starts_with("PK\3\4") && fits(zip.start(), 6)) {
        return true;
    }
    const std::string_view directory = zip_directory(zip);
    for (std::size_t at = directory.find("PK\1\2"); at != absent; at = directory.find("PK\1\2", at + 46)) {
        if (fits(directory, at + 8)) {
            return true;
        }
    }
    return false;
}

bool refers_to_encryption(std::string_view pdf) {
    constexpr std::string_view key = "/Encrypt";
    for (std::size_t at = pdf.find(key); at != absent; at = pdf.find(key, at + 1)) {
        const std::string_view value = pdf.substr(at + key.size(), 32);
        const std::size_t after = value.find_first_not_of("0123456789 \r\n");
        if (after != absent && ((after >= 4 && value[after] == 'R') || value.substr(after).starts_with("<<"))) {
            return true;
        }
    }
    return false;
}

} // namespace

bool has_zipcrypto_entry(Probe& zip) { return has_locked_entry(zip, false); }
bool has_aes_entry(Probe& zip) { return has_locked_entry(zip, true); }

// An encrypted part can't be compressed, so it is stored. The newer form is one part for the whole document.
bool is_locked_opendocument(Probe& zip) {
    if (!holds(zip.start().substr(0, 128), "mimetypeapplication/vnd.oasis.opendocument")) {
        return false;
    }
    const std::string_view directory = zip_directory(zip);
    const std::size_t name = directory.find("content.xml");
    const bool stored = name != absent && name >= 46 && directory.substr(name - 46).starts_with("PK\1\2") &&
                        number_at<std::uint16_t>(directory, name - 36) == 0;
    return holds(directory, "encrypted-package") || (stored && !holds(zip.start(), "<office:document-content"));
}

// The list of files is at the end, and names AES if it or they use it. But the list is often compressed. The first
// stream then tells, since each way to compress starts in its own manner, and ciphertext in none.
bool is_locked_7z(Probe& file) {
    const auto size = number_at<std::uint64_t>(file.start(), 20);
    const std::string_view list = file.end(static_cast<std::size_t>(std::min<std::uint64_t>(size, Probe::longest_end)));
    if (holds(list, "\x06\xf1\x07\x01")) {
        return true;
    }
    const std::string_view stream = file.start().substr(std::min<std::size_t>(32, file.start().size()), 256);
    if (!list.starts_with('\x17') || stream.size() < 16) {
        return false;
    }
    const bool is_lzma2 = stream[0] == 1 || (static_cast<Byte>(stream[0]) >= 0xe0 && stream[6] == 0);
    return stream[0] != 0 && !is_lzma2 && !stream.starts_with("BZh") && bits_saved(bytes_of(stream)) < convincing_bits;
}

bool is_locked_rar(Probe& file) {
    const std::string_view start = file.start().substr(0, 4 * kibibyte);
    if (start.starts_with("Rar!\x1a\x07\x01"sv)) {
        // A first header of type 4, or a file's record of encryption: its size, type, version and flags.
        return (start.size() > 13 && start[13] == 4) || holds(start, "\x30\x01\0\x03"sv) ||
               holds(start, "\x30\x01\0\x01"sv);
    }
    constexpr char archive_header = 0x73;
    constexpr char file_header = 0x74;
    for (std::size_t at = 7, size = 0; (size = number_at<std::uint16_t>(start, at + 5)) >= 7; at += size) {
        const unsigned flags = number_at<std::uint16_t>(start, at + 3);
        const char type = start[at + 2];
        if ((type == archive_header && (flags & 0x80U) != 0) || (type == file_header && (flags & 4U) != 0)) {
            return true;
        }
        size +=
            (flags & 0x8000U) != 0 ? std::min<std::size_t>(number_at<std::uint32_t>(start, at + 7), start.size()) : 0;
    }
    return false;
}

// The trailer is at the end, or for viewing on the web at the start.
bool is_locked_pdf(Probe& file) {
    return refers_to_encryption(file.start()) || refers_to_encryption(file.end(Probe::start_size));
}

// The name of a stream, in the directory of a compound file.
bool is_locked_office(Probe& file) {
    constexpr std::string_view name = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0"sv;
    return holds(file.start(), name) || holds(file.end(Probe::start_size), name);
}

bool is_locked_putty_key(Probe& file) { return holds(file.text().substr(0, 128), "Encryption: aes"); }
bool is_locked_android_backup(Probe& file) { return holds(file.start().substr(0, 32), "\nAES-256\n"); }

// After the public numbers: the mark of a protected key, a cipher, the iterated derivation and its hash.
bool is_locked_pgp_key(Probe& file) {
    const std::string_view text = file.text();
    const std::size_t blank = std::min({text.find("\n\n"), text.find("\n\r\n"), text.size()});
    const Bytes decoded = decode_base64_start(bytes_of(text.substr(blank)));
    const std::string_view packets = text_of(decoded);
    for (std::size_t at = packets.find('\xfe'); at != absent; at = packets.find('\xfe', at + 1)) {
        const std::string_view next = packets.substr(at + 1, 3);
        if (next.size() == 3 && next[0] >= 1 && next[0] <= 13 && next[1] == 3 && next[2] >= 1 && next[2] <= 11) {
            return true;
        }
    }
    return false;
}

// A store of certificates alone lacks the identifier of Sun's key protection.
bool has_jks_key(Probe& file) {
    return holds(file.end(Probe::longest_end), "\x2b\x06\x01\x04\x01\x2a\x02\x11\x01\x01");
}

} // namespace lanecrypt::inventory
