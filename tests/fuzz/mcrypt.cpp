// The header, and the checksum and last block behind it.
#include "support/foreign.hpp"

using namespace lanecrypt;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::inspect_as("mcrypt", {data, size});
    fuzz::decrypt_as("mcrypt", {data, size});
    return 0;
}
