// Whatever an inventory reads of a file: signatures, directories at its end, and values in its text.
#include "formats/inventory.hpp"
#include "support/fuzz.hpp"

using namespace lanecrypt;
using namespace lanecrypt::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    MemorySource seekable({data, size});
    PipeSource pipe({data, size}, 7);
    Reader file(size % 3 == 0 ? static_cast<Source&>(pipe) : seekable);
    Description about;
    const auto failure = failure_of([&] { about = describe(file, "name"); });
    require(failure ? failure == Failure::data
                    : !about.text("format").empty() &&
                          is_listed(about.text("standing"), "sound legacy broken unknown", " "),
            "a file is damaged, or has a format and a standing");
    return 0;
}
