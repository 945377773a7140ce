// SQL Server's EncryptByPassPhrase: a version in 4 bytes, the IV, and CBC of a header and the data. The header is a
// fixed number and two sizes: of an authenticator's hash, which comes next, and of the data. All are little-endian.
#include "codec/unicode.hpp"
#include "formats/programs/reading.hpp"
#include "keys/kdf.hpp"
#include "modes/padding.hpp"

namespace lanecrypt::programs {
namespace {

constexpr std::string_view user = "a SQL Server value";
constexpr std::uint32_t magic = 0xbaadf00d;
constexpr std::size_t header_size = 8;

struct Version {
    std::string_view cipher;
    std::string_view digest; // of the passphrase in UTF-16
    std::size_t key_size;
};

// The second is from SQL Server 2017 on.
constexpr std::array versions{Version{"des-ede3-cbc", "sha1", 16}, Version{"aes-256-cbc", "sha256", 32}};

// As a signature it also lets a column be hex, as query tools print it, with no option.
bool has_version(FileStart start) {
    return start.bytes.size() >= 4 && load_le<std::uint32_t>(start.bytes.data()) - 1 < versions.size();
}

ByteView data_in(ByteView plain, std::size_t block_size) {
    const std::size_t start = header_size + load_le<std::uint16_t>(&plain[4]);
    const std::size_t size = load_le<std::uint16_t>(&plain[6]);
    const std::size_t padding = pkcs5_length(plain.last(block_size));
    if (padding == 0 || start + size + padding != plain.size()) {
        throw Error(Failure::data, "the passphrase fits, but the value is damaged or cut short",
                    "a column or a query tool may have limited its length");
    }
    return plain.subspan(start, size);
}

void read(Reader& input, Sink& output, const Job& job) {
    job.require_no_check(user);
    const ByteView number = input.take_exactly(4, "its version");
    if (!has_version({number})) {
        throw Error(Failure::data, "it doesn't start with 01000000 or 02000000, as a value of EncryptByPassPhrase does",
                    "one of EncryptByKey needs the server that holds its key");
    }
    const Version& version = versions.at(number[0] - 1U);
    const NamedCipher named = parse_cipher_and_mode(version.cipher);
    const Scheme scheme = Scheme::checked(named.cipher, named.mode);
    const std::size_t block = named.cipher.block_size();
    const ByteView message = whole_message(input);
    if (message.size() < 2 * block || message.size() % block != 0) {
        throw Error(Failure::data, "truncated: it isn't an IV and whole blocks",
                    "a column or a query tool may have limited its length");
    }
    Bytes plain;
    const auto opens = [&](ByteView passphrase) {
        const Secret key = Kdf{Kdf::Family::hash, &digest_named(version.digest)}.derive(
            recoded(passphrase, "UTF-8", "UTF-16LE").text.view(), {}, version.key_size);
        plain =
            crypted({scheme, key.view(), message.first(block)}, Direction::decrypt, message.subspan(block), job.cap);
        return load_le<std::uint32_t>(plain.data()) == magic;
    };
    if (!try_passphrases(job, {user, {.exact = true}}, opens)) {
        throw Error(Failure::key, "wrong passphrase");
    }
    job.found.cipher = scheme.cipher.name();
    output.write(data_in(plain, block));
}

Decrypter decrypter(const Settings& settings, Keyring& /*keys*/) {
    for (const Setting* stated : {&setting::cipher, &setting::mode, &setting::padding}) {
        if (settings.has(*stated)) {
            throw Refusal(Failure::usage, {user, " says which cipher it has"}, {"leave out ", *stated});
        }
    }
    return in_any_encoding(settings, read);
}

} // namespace

const Format sqlserver{.name = "sqlserver", .recognise = has_version, .decrypter = decrypter};

} // namespace lanecrypt::programs
