// Binary, base64, hex and ENC(...), with each derivation, and each use of a stored IV.
#include "formats/jasypt/jasypt.hpp"
#include "support/foreign.hpp"

using namespace lanecrypt;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView file(data, size);
    fuzz::inspect_as("jasypt", file);
    for (const char* kdf : {"pbkdf1-md5:1", "pkcs12-sha1:1", "pbkdf2-sha1:1"}) {
        fuzz::decrypt_as("jasypt", file, Settings().add(setting::kdf, kdf));
    }
    fuzz::decrypt_as("jasypt", file, Settings().add(setting::kdf, "sunjce-3des-md5:1").add(jasypt::iv_generator));
    Settings bouncy_castle;
    bouncy_castle.add(setting::kdf, "PBEWithSHA256And128BitAES-CBC-BC:1");
    fuzz::decrypt_as("jasypt", file, bouncy_castle);
    fuzz::decrypt_as("jasypt", file, bouncy_castle.add(jasypt::iv_used));
    return 0;
}
