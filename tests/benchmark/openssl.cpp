#include "peers.hpp"

#include <openssl/evp.h>
#include <openssl/provider.h>

#include <memory>

namespace lanecrypt::benchmark {
namespace {

std::string version() { return OpenSSL_version(OPENSSL_VERSION_STRING); }

Peer start(const Operation& operation) {
    static const bool loaded =
        OSSL_PROVIDER_load(nullptr, "legacy") != nullptr && OSSL_PROVIDER_load(nullptr, "default") != nullptr;
    if (!loaded) {
        throw std::runtime_error("OpenSSL lacks its legacy provider");
    }
    const Names names{{"3des", "des-ede3"}, {"2des", "des-ede"}, {"blowfish", "bf"}};
    const ModeSpec mode = operation.scheme.mode;
    const std::string name = operation.name_among(names) + (mode.kind == ModeKind::stream ? "" : "-" + mode.name());
    const std::shared_ptr<EVP_CIPHER> cipher(EVP_CIPHER_fetch(nullptr, name.c_str(), nullptr), EVP_CIPHER_free);
    const std::shared_ptr<EVP_CIPHER_CTX> context(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    if (!cipher || EVP_CipherInit_ex2(context.get(), cipher.get(), operation.key.data(), operation.iv.data(),
                                      operation.encrypts() ? 1 : 0, nullptr) != 1) {
        return {};
    }
    EVP_CIPHER_CTX_set_padding(context.get(), 0);
    return [context](const Byte* in, Byte* out, std::size_t size) {
        int written = 0;
        EVP_CipherUpdate(context.get(), out, &written, in, static_cast<int>(size));
    };
}

} // namespace

const PeerLibrary openssl{"OpenSSL", version, start};

} // namespace lanecrypt::benchmark
