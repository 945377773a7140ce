#include "peers.hpp"

#include <gcrypt.h>

#include <map>
#include <memory>

namespace lanecrypt::benchmark {
namespace {

std::string version() { return gcry_check_version(nullptr); }

Peer start(const Operation& operation) {
    const Names names{{"aes-128", "AES"},
                      {"aes-256", "AES256"},
                      {"camellia-128", "CAMELLIA128"},
                      {"camellia-256", "CAMELLIA256"},
                      {"aria-128", "ARIA128"},
                      {"aria-256", "ARIA256"},
                      {"serpent", "SERPENT256"},
                      {"gost", "GOST28147"},
                      {"rc2", "RFC2268_128"},
                      {"rc4", "ARCFOUR"}};
    const std::map<ModeKind, int> modes{{ModeKind::ecb, GCRY_CIPHER_MODE_ECB},
                                        {ModeKind::cbc, GCRY_CIPHER_MODE_CBC},
                                        {ModeKind::ctr, GCRY_CIPHER_MODE_CTR},
                                        {ModeKind::cfb, GCRY_CIPHER_MODE_CFB},
                                        {ModeKind::stream, GCRY_CIPHER_MODE_STREAM}};
    const ModeKind mode = operation.scheme.mode.kind;
    version();
    const int algorithm = gcry_cipher_map_name(operation.name_among(names).c_str());
    gcry_cipher_hd_t opened = nullptr;
    if (algorithm == 0 || gcry_cipher_open(&opened, algorithm, modes.at(mode), 0) != 0) {
        return {};
    }
    const std::shared_ptr<gcry_cipher_handle> handle(opened, gcry_cipher_close);
    gcry_cipher_setkey(opened, operation.key.data(), operation.key.size());
    if (!operation.iv.empty()) {
        auto* const set = mode == ModeKind::ctr ? gcry_cipher_setctr : gcry_cipher_setiv;
        set(opened, operation.iv.data(), operation.iv.size());
    }
    auto* const crypt = operation.encrypts() ? gcry_cipher_encrypt : gcry_cipher_decrypt;
    return [handle, crypt](const Byte* in, Byte* out, std::size_t size) { crypt(handle.get(), out, size, in, size); };
}

} // namespace

const PeerLibrary gcrypt{"libgcrypt", version, start};

} // namespace lanecrypt::benchmark
