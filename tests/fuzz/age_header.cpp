// The header, its stanzas, and the chunks behind it.
#include "formats/age/key_text.hpp"
#include "support/foreign.hpp"

using namespace lanecrypt;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView file(data, size);
    fuzz::PipeSource pipe(file, 7);
    Reader input(pipe);
    fuzz::failure_of([&] {
        const age::Header header = age::Header::read(input);
        const std::string again = age::header_for(header.stanzas, Bytes(age::file_key_size));
        fuzz::require(again.size() == input.position() && again.starts_with(header.text) &&
                          text_of(file).starts_with(header.text),
                      "a header has one spelling");
    });

    fuzz::inspect_as("age", file);
    Settings settings;
    settings.add(setting::max_kdf_memory, "1");
    fuzz::decrypt_as("age", file, settings);

    // The corpus is written for the specification's example, 32 bytes of 0x42.
    static Keyring keys(Keyring::Kind::identity, age::identity_file(age::Identity(Secret(Bytes(32, 0x42)))).view());
    fuzz::with_job([&](Sink& output, const Job& job) {
        MemorySource source(file);
        EncryptedInput encrypted(source, &format_named("age"));
        Decryption(settings, keys)
            .run(encrypted, output, {.keys = keys, .threads = job.threads, .policy = {.salvaging = size % 2 == 0}});
    });
    return 0;
}
