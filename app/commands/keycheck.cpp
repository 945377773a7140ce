#include "base/hex.hpp"
#include "commands/commands.hpp"
#include "commands/secrets.hpp"
#include "engine/keyed_cipher.hpp"
#include "modes/mode_spec.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {
namespace {

int run_keycheck(const Invocation& call) {
    constexpr std::size_t shown_bytes = 3;
    const auto name = call.text(setting::cipher);
    if (!name) {
        throw Error(Failure::usage, "keycheck needs a cipher", "give --cipher, as in -c 3des or -c aes");
    }
    // No data is read, so the key may come on standard input.
    ProtectedFiles key_file;
    Keyring keys;
    fill_keyring(keys, call, SecretUse::seal, {.files = {""}}, key_file);
    const ByteView key = keys.key("keycheck");
    const CipherSpec spec = parse_cipher_and_mode(*name, key.size()).cipher;
    if (spec.cipher->is_stream()) {
        throw Error(Failure::usage, spec.name() + " is a stream cipher, so a check value would give away keystream",
                    "only block ciphers have one");
    }
    spec.check_key_size(key.size());

    KeyedCipher cipher(spec, call.cap());
    cipher.set_key(key);
    const Bytes zeros(spec.block_size());
    Secret block(zeros.size());
    cipher.crypt(Direction::encrypt, {zeros.data(), block.data(), 1});
    print(encode_hex(block.view().first(shown_bytes)) + "\n");
    return 0;
}

} // namespace

const Command commands::keycheck{.id = in::keycheck,
                                 .name = "keycheck",
                                 .summary = "Print a key's check value, to compare keys without showing them",
                                 .examples = "  lanecrypt keycheck -c 3des -k zone.key\n"
                                             "  lanecrypt keycheck -c aes --key-env KEY --key-encoding base64",
                                 .usual = "cipher key-file key-env key-encoding",
                                 .run = run_keycheck};

} // namespace lanecrypt::app
