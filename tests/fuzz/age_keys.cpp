// Files of age identities and recipients, and the Bech32 in them.
#include "formats/age/bech32.hpp"
#include "formats/age/key_text.hpp"
#include "support/fuzz.hpp"

using namespace lanecrypt;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView file(data, size);
    const auto decoded = age::decode_bech32("age1", text_of(age::encode_bech32("AGE1", file).view()));
    fuzz::require(decoded && std::ranges::equal(decoded->view(), file), "Bech32 decodes again");
    age::Identities identities;
    fuzz::failure_of([&] { age::add_identities(file, "the file", identities); });
    fuzz::failure_of([&] {
        std::string letters = lower_case(text_of(file));
        std::erase(letters, '\0'); // of UTF-16
        for (const age::Recipient& key : age::recipients_in(file, "the file")) {
            fuzz::require(letters.find(age::text_of_recipient(key)) != std::string::npos,
                          "a recipient has one spelling");
        }
    });
    return 0;
}
