#include "formats/openpgp/key_files.hpp"

#include "codec/unicode.hpp"
#include "formats/openpgp/armor.hpp"

namespace lanecrypt::openpgp {
namespace {

constexpr std::size_t most_keys = 4096;

// Signatures, user ids and trust are skipped: a key that opens a message needs nobody's word.
class FileReader {
public:
    FileReader(KeyFiles& files, const std::string& origin) : files_(files), origin_(origin) {}

    void read_packets(ByteView packets) {
        for (ByteView rest = packets; !rest.empty();) {
            const auto header = starts_packet(rest[0]) ? parse_header(rest) : std::nullopt;
            const std::size_t offset = packets.size() - rest.size();
            if (!header || header->length.kind != Length::Kind::final ||
                header->length.size > rest.size() - header->length.encoded_size) {
                problem = concat("is cut short or damaged at offset ", offset, " of its packets");
                return;
            }
            const ByteView body =
                rest.subspan(header->length.encoded_size, static_cast<std::size_t>(header->length.size));
            rest = rest.subspan(header->length.encoded_size + body.size());
            has_public_key = has_public_key || header->tag == Tag::public_key;
            if (header->tag == Tag::secret_key || header->tag == Tag::secret_subkey) {
                has_secret_key = true;
                read_key(header->tag, body, offset);
            }
        }
    }

    std::string problem;
    bool has_public_key = false;
    bool has_secret_key = false;

private:
    void read_key(Tag tag, ByteView body, std::size_t offset) {
        try {
            if (files_.keys.size() == most_keys) {
                problem = concat("goes past the limit of ", most_keys, " keys");
            } else if (auto key = SecretKey::read(tag, body, origin_)) {
                files_.keys.push_back(std::move(key));
            }
        } catch (const Unsupported& unsupported) {
            problem = concat("has ", unsupported.lacking, ", which lanecrypt does not support");
        } catch (const TooShort&) {
            problem = concat("has a damaged key at offset ", offset, " of its packets");
        }
    }

    KeyFiles& files_;
    const std::string& origin_;
};

std::string what_it_lacks(const FileReader& reader, ByteView file) {
    const std::string_view text = text_of(file);
    if (reader.has_public_key) {
        return "holds only public keys; gpg's export-secret-keys command writes the secret ones";
    }
    if (text.substr(0, 12).ends_with("KBXf") || text.find("private-key") != std::string_view::npos) {
        return "is from GnuPG's own key store, which lanecrypt doesn't read; gpg's export-secret-keys command writes "
               "a file that it does";
    }
    return "holds no OpenPGP secret key";
}

} // namespace

void KeyFiles::add(ByteView file, const std::string& origin) {
    FileReader reader(*this, origin);
    const Secret text = as_utf8(file).text;
    if (!text.empty() && starts_packet(text.view()[0])) {
        reader.read_packets(file);
    } else {
        try {
            for_each_block(text.view(), [&](ByteView packets) { reader.read_packets(packets); });
        } catch (const Error& error) {
            reader.problem = concat("has ", error.what());
        }
    }
    if (!reader.problem.empty() || !reader.has_secret_key) {
        problems.push_back(concat(origin, " ", reader.problem.empty() ? what_it_lacks(reader, file) : reader.problem));
    }
}

} // namespace lanecrypt::openpgp
