#include "peers.hpp"

#include <botan/block_cipher.h>
#include <botan/cipher_mode.h>
#include <botan/stream_cipher.h>
#include <botan/version.h>

namespace lanecrypt::benchmark {
namespace {

Peer start(const Operation& operation) {
    const Names names{{"aes-128", "AES-128"},
                      {"aes-256", "AES-256"},
                      {"camellia-128", "Camellia-128"},
                      {"camellia-256", "Camellia-256"},
                      {"aria-128", "ARIA-128"},
                      {"aria-256", "ARIA-256"},
                      {"sm4", "SM4"},
                      {"twofish", "Twofish"},
                      {"serpent", "Serpent"},
                      {"idea", "IDEA"},
                      {"des", "DES"},
                      {"3des", "TripleDES"},
                      {"2des", "TripleDES"},
                      {"blowfish", "Blowfish"},
                      {"cast5", "CAST-128"},
                      {"cast256", "CAST-256"},
                      {"seed", "SEED"},
                      {"xtea", "XTEA"},
                      {"misty1", "MISTY1"},
                      {"gost", "GOST-28147-89(R3411_94_TestParam)"},
                      {"rc4", "RC4"}};
    const std::string name = operation.name_among(names);
    const ModeKind mode = operation.scheme.mode.kind;
    if (mode == ModeKind::ctr || mode == ModeKind::stream) {
        const std::shared_ptr cipher =
            Botan::StreamCipher::create(mode == ModeKind::ctr ? "CTR-BE(" + name + ")" : name);
        if (!cipher) {
            return {};
        }
        cipher->set_key(operation.key);
        cipher->set_iv(operation.iv.data(), operation.iv.size());
        return [cipher](const Byte* in, Byte* out, std::size_t size) { cipher->cipher(in, out, size); };
    }
    const std::shared_ptr block = Botan::BlockCipher::create(name);
    if (!block) {
        return {};
    }
    if (mode == ModeKind::ecb) {
        block->set_key(operation.key);
        return [block](const Byte* in, Byte* out, std::size_t size) {
            block->encrypt_n(in, out, size / block->block_size());
        };
    }
    // Versions 2 and 3 name the directions differently, but number them alike.
    const std::shared_ptr cipher =
        Botan::Cipher_Mode::create_or_throw(name + (mode == ModeKind::cbc ? "/CBC/NoPadding" : "/CFB"),
                                            static_cast<Botan::Cipher_Dir>(operation.encrypts() ? 0 : 1));
    cipher->set_key(operation.key);
    cipher->start(operation.iv);
    return [cipher](const Byte* /*in*/, Byte* out, std::size_t size) { cipher->process(out, size); };
}

} // namespace

const PeerLibrary botan{"Botan", Botan::short_version_string, start};

} // namespace lanecrypt::benchmark
