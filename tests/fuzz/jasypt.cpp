// Binary, base64 and ENC(...), with and without the unused IV.
#include "support/foreign.hpp"

using namespace lanecrypt;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView file(data, size);
    fuzz::inspect_as("jasypt", file);
    FormatOptions options;
    options.kdf = "pbkdf1-md5:1";
    fuzz::decrypt_as("jasypt", file, options);
    options.kdf = "sunjce-3des-md5:1";
    options.jasypt_iv = true;
    fuzz::decrypt_as("jasypt", file, options);
    return 0;
}
