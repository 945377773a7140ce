// "CIPHER MODE PADDING", or a KDF. What is accepted must survive being printed and parsed again, and must work.
#include "base/text.hpp"
#include "engine/registry.hpp"
#include "keys/kdf.hpp"
#include "modes/message_cipher.hpp"
#include "support/fuzz.hpp"

using namespace lanecrypt;
using namespace lanecrypt::fuzz;

namespace {

std::optional<Scheme> scheme_from(std::string_view line) {
    const auto next_word = [&] {
        const std::string_view word = line.substr(0, line.find(' '));
        line.remove_prefix(std::min(line.size(), word.size() + 1));
        return word;
    };
    std::optional<Scheme> scheme;
    const auto failure = failure_of([&] {
        const NamedCipher named = parse_cipher_and_mode(next_word());
        const auto mode = named.mode || line.empty() ? named.mode : parse_mode(next_word());
        scheme = Scheme::checked(named.cipher, mode, line.empty() ? std::nullopt : std::optional(parse_padding(line)));
    });
    require(failure.value_or(Failure::usage) == Failure::usage, "a bad name is a usage error");
    return scheme;
}

void check_as_kdf(std::string_view line) {
    std::optional<Kdf> kdf;
    const auto failure = failure_of([&] { kdf = Kdf::parse(line, 1000); });
    require(failure.value_or(Failure::usage) == Failure::usage, "a bad KDF is a usage error");
    require(!kdf || Kdf::parse(kdf->name()) == *kdf, "a printed name means the same KDF");
}

bool same(const std::optional<Scheme>& a, const std::optional<Scheme>& b) {
    return a && b ? a->cipher == b->cipher && a->mode == b->mode && a->padding == b->padding : !a && !b;
}

Bytes crypt(const Scheme& scheme, Direction direction, ByteView in) {
    MessageCipher cipher(scheme, direction, Cap{});
    cipher.set_key(Bytes(scheme.cipher.cipher->key_sizes.usual, 0x5b));
    cipher.start(Bytes(scheme.usual_iv_size(), 0xc1));
    Bytes out(in.size() + largest_block);
    out.resize(cipher.finish(in, out.data()));
    return out;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view line = text_of({data, size});
    check_as_kdf(line);
    const auto scheme = scheme_from(line);
    require(same(scheme, scheme_from(lower_case(line))), "letter case doesn't matter");
    if (!scheme) {
        return 0;
    }
    const Cipher& cipher = *scheme->cipher.cipher;
    require(cipher.rounds.holds(scheme->cipher.rounds), "the cipher can have these rounds");
    require(parse_cipher(scheme->cipher.name()) == scheme->cipher, "a printed name means the same cipher");
    const std::string printed = scheme->name() + (cipher.is_stream() ? "" : concat(" ", name_of(scheme->padding)));
    require(same(scheme, scheme_from(printed)), "a printed name means the same scheme");
    if (scheme->mode.kind == ModeKind::gcm) {
        return 0;
    }
    const Bytes plain(3 * largest_block, 'x'); // whole blocks of every size
    require(crypt(*scheme, Direction::decrypt, crypt(*scheme, Direction::encrypt, plain)) == plain, "it round-trips");
    return 0;
}
