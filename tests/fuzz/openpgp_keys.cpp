// A message and a file of secret keys. Two bytes in front say where the first ends.
#include "formats/openpgp/openpgp.hpp"
#include "support/foreign.hpp"

using namespace lanecrypt;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::Picks choices(data, size);
    MemorySource message(choices.bytes(choices.below(64 * kibibyte)));
    Keyring keys(Keyring::Kind::passphrase, bytes_of("correct horse"));
    keys.add(Keyring::Kind::identity, choices.rest(), "the file");
    const Settings settings = Settings().add(openpgp::allow_unauthenticated).add(setting::max_kdf_memory, "1");
    ThreadBudget threads(1);
    fuzz::SmallSink output;
    fuzz::failure_of([&] {
        Decryption decryption(settings, keys);
        EncryptedInput input(message, &openpgp::format);
        decryption.run(input, output, Job{keys, threads});
    });
    return 0;
}
