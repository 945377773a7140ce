#include "base/hex.hpp"
#include "commands/commands.hpp"
#include "modes/mode_spec.hpp"
#include "stream/output_file.hpp"

namespace lanecrypt::app {
namespace {

Secret random_key(const Cipher* cipher) {
    Secret key(cipher != nullptr ? cipher->key_sizes.usual : 32);
    do {
        fill_random(key.bytes());
        if (cipher != nullptr && cipher->tidy_key != nullptr) {
            cipher->tidy_key(key.bytes());
        }
    } while (cipher != nullptr && cipher->quality_of(key.view()).weak);
    return key;
}

int run(const Arguments& arguments) {
    const Secret key = random_key(arguments.cipher ? parse_cipher_and_mode(*arguments.cipher).cipher.cipher : nullptr);
    Secret line((2 * key.size()) + 1);
    encode_hex(key.view(), line.data());
    line.bytes().back() = '\n';
    OutputFile output(OutputTarget::checked(arguments.output.value_or("-"), arguments.force, {}), 0600,
                      !arguments.no_sync);
    output.write(line.view());
    output.commit();
    return 0;
}

} // namespace

const Command commands::keygen{.name = "keygen",
                               .summary = "Make a random key, in hex",
                               .options = "--cipher,--output,--force,--no-sync",
                               .examples = R"(  lanecrypt keygen -o my.key              32 bytes, for sealed files
  lanecrypt keygen -c 3des -o 3des.key    the cipher's own size, for --raw)",
                               .run = run};

} // namespace lanecrypt::app
