#include "peers.hpp"

#include <botan/block_cipher.h>
#include <botan/cipher_mode.h>
#include <botan/stream_cipher.h>

#include <map>

namespace lanecrypt::benchmark {

Peer botan(const Operation& operation) {
    const std::map<std::string_view, std::string> names{{"idea", "IDEA"},      {"des", "DES"},
                                                        {"3des", "TripleDES"}, {"blowfish", "Blowfish"},
                                                        {"cast5", "CAST-128"}, {"rc4", "RC4"}};
    if (!names.contains(operation.cipher())) {
        return {};
    }
    const std::string& name = names.at(operation.cipher());
    const ModeKind mode = operation.scheme.mode.kind;
    if (mode == ModeKind::ecb) {
        const std::shared_ptr cipher = Botan::BlockCipher::create_or_throw(name);
        cipher->set_key(operation.key);
        return [cipher](const Byte* in, Byte* out, std::size_t size) { cipher->encrypt_n(in, out, size / 8); };
    }
    if (mode == ModeKind::ctr || mode == ModeKind::stream) {
        const std::shared_ptr cipher =
            Botan::StreamCipher::create_or_throw(mode == ModeKind::ctr ? "CTR-BE(" + name + ")" : name);
        cipher->set_key(operation.key);
        cipher->set_iv(operation.iv.data(), operation.iv.size());
        return [cipher](const Byte* in, Byte* out, std::size_t size) { cipher->cipher(in, out, size); };
    }
    const std::shared_ptr cipher =
        Botan::Cipher_Mode::create_or_throw(name + (mode == ModeKind::cbc ? "/CBC/NoPadding" : "/CFB"),
                                            operation.encrypts() ? Botan::ENCRYPTION : Botan::DECRYPTION);
    cipher->set_key(operation.key);
    cipher->start(operation.iv);
    return [cipher](const Byte* /*in*/, Byte* out, std::size_t size) { cipher->process(out, size); };
}

} // namespace lanecrypt::benchmark
