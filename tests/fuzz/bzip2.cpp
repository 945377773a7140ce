// bzip2 by blocks, against libbz2 on the whole stream.
#include "codec/bzip2_blocks.hpp"
#include "support/fuzz.hpp"

using namespace lanecrypt;
using namespace lanecrypt::fuzz;

namespace {

class Capped final : public Sink {
public:
    void write(ByteView more) override {
        append(bytes, more);
        if (bytes.size() > 4 * mebibyte) {
            throw Error(Failure::data, "too long");
        }
    }

    Bytes bytes;
};

bool opens(Decompressor& decompressor, ByteView input) {
    return !failure_of([&] {
        decompressor.write(input.first(input.size() / 3));
        decompressor.write(input.subspan(input.size() / 3));
        decompressor.finish();
    });
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    ThreadBudget threads(2);
    Capped expected;
    Capped found;
    const auto whole = make_decompressor(Compression::bzip2, expected);
    const auto by_blocks = make_bzip2_by_blocks(found, threads);
    const bool is_sound = opens(*whole, {data, size});
    require(opens(*by_blocks, {data, size}) == is_sound, "both refuse the same streams");
    require(!is_sound || (found.bytes == expected.bytes && by_blocks->trailing_size() == whole->trailing_size()),
            "both give the same bytes");
    return 0;
}
