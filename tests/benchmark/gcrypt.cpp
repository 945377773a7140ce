#include "peers.hpp"

#include <gcrypt.h>

#include <map>
#include <memory>

namespace lanecrypt::benchmark {

Peer gcrypt(const Operation& operation) {
    const std::map<std::string_view, int> ciphers{{"idea", GCRY_CIPHER_IDEA},   {"des", GCRY_CIPHER_DES},
                                                  {"3des", GCRY_CIPHER_3DES},   {"blowfish", GCRY_CIPHER_BLOWFISH},
                                                  {"cast5", GCRY_CIPHER_CAST5}, {"rc4", GCRY_CIPHER_ARCFOUR}};
    const std::map<ModeKind, int> modes{{ModeKind::ecb, GCRY_CIPHER_MODE_ECB},
                                        {ModeKind::cbc, GCRY_CIPHER_MODE_CBC},
                                        {ModeKind::ctr, GCRY_CIPHER_MODE_CTR},
                                        {ModeKind::cfb, GCRY_CIPHER_MODE_CFB},
                                        {ModeKind::stream, GCRY_CIPHER_MODE_STREAM}};
    const ModeKind mode = operation.scheme.mode.kind;
    gcry_check_version(nullptr);
    gcry_cipher_hd_t opened = nullptr;
    if (!ciphers.contains(operation.cipher()) ||
        gcry_cipher_open(&opened, ciphers.at(operation.cipher()), modes.at(mode), 0) != 0) {
        return {};
    }
    const std::shared_ptr<gcry_cipher_handle> handle(opened, gcry_cipher_close);
    gcry_cipher_setkey(opened, operation.key.data(), operation.key.size());
    if (!operation.iv.empty()) {
        (mode == ModeKind::ctr ? gcry_cipher_setctr : gcry_cipher_setiv)(opened, operation.iv.data(),
                                                                         operation.iv.size());
    }
    auto* const crypt = operation.encrypts() ? gcry_cipher_encrypt : gcry_cipher_decrypt;
    return [handle, crypt](const Byte* in, Byte* out, std::size_t size) { crypt(handle.get(), out, size, in, size); };
}

} // namespace lanecrypt::benchmark
