// What the reader of age's armour accepts is what the writer makes, but for line ends and the white space around it.
#include "formats/age/armor.hpp"
#include "support/fuzz.hpp"

using namespace lanecrypt;

namespace {

Bytes without_age_armor(ByteView text) {
    fuzz::PipeSource pipe(text, 7);
    Reader input(pipe);
    MemorySink decoded;
    decoded.take_all(*age::remove_armor(input));
    return decoded.bytes;
}

Bytes in_age_armor(ByteView bytes) {
    MemorySink text;
    const auto armor = age::add_armor(text);
    armor->write(bytes);
    armor->finish();
    return text.bytes;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView given(data, size);
    fuzz::require(std::ranges::equal(without_age_armor(in_age_armor(given)), given), "armour comes off again");
    fuzz::failure_of([&] {
        const Bytes again = in_age_armor(without_age_armor(given));
        std::string text(text_of(given));
        if (text.find('>') != std::string::npos) {
            return; // quoted in a reply
        }
        std::erase(text, '\r');
        text = text.substr(0, text.rfind('-') + 1).substr(text.find('-')) + "\n";
        fuzz::require(text == text_of(again), "armour has one spelling");
    });
    return 0;
}
