// A mail or a message, and a key file, which is also read by itself. Two bytes in front say where the first ends.
#include "formats/cms/cms.hpp"
#include "support/foreign.hpp"

using namespace lanecrypt;

namespace {

// An INTEGER that may count millions of iterations, which are valid but slow. RSA's usual exponent isn't one.
bool may_be_slow(ByteView input) {
    for (std::size_t at = 0; at + 2 < input.size(); ++at) {
        if (input[at] == 2 &&
            ((input[at + 1] == 3 && input[at + 2] > 1) || (input[at + 1] == 4 && input[at + 2] == 0))) {
            return true;
        }
    }
    return false;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::Picks choices(data, size);
    const ByteView message = choices.bytes(choices.below(64 * kibibyte));
    fuzz::inspect_as("cms", message);
    fuzz::inspect_as("pkcs", choices.rest());
    if (may_be_slow({data, size})) {
        return 0;
    }
    const Settings settings = Settings().add(setting::max_kdf_memory, "1");
    fuzz::decrypt_as("pkcs", choices.rest(), settings);
    Keyring keys(Keyring::Kind::passphrase, bytes_of("correct horse"));
    keys.add(Keyring::Kind::key, bytes_of("sixteen byte key"));
    keys.add(Keyring::Kind::identity, choices.rest(), "the file");
    fuzz::PipeSource source(message, 7);
    ThreadBudget threads(1);
    fuzz::SmallSink output;
    fuzz::failure_of([&] {
        EncryptedInput input(source, &cms::format);
        Decryption(settings, keys).run(input, output, Job{keys, threads});
    });
    return 0;
}
