#include "peers.hpp"

#if HAVE_MCRYPT
#include <mcrypt.h>
#endif

#include <memory>

namespace lanecrypt::benchmark {

#if HAVE_MCRYPT
namespace {

// Only for the ciphers that no other library has.
Peer start(const Operation& operation) {
    const Names names{{"rijndael-192", "rijndael-192"}, {"rijndael-256", "rijndael-256"}, {"loki97-mcrypt", "loki97"},
                      {"safer+-mcrypt", "saferplus"},   {"wake-mcrypt", "wake"},          {"enigma-mcrypt", "enigma"}};
    if (!names.contains(operation.cipher())) {
        return {};
    }
    // It takes no pointer to const.
    std::string name = operation.name_among(names);
    std::string mode = operation.scheme.mode.kind == ModeKind::cfb ? "ncfb" : operation.scheme.mode.name();
    Bytes key = operation.key;
    Bytes iv = operation.iv;
    MCRYPT opened = mcrypt_module_open(name.data(), nullptr, mode.data(), nullptr);
    if (opened == nullptr || mcrypt_generic_init(opened, key.data(), static_cast<int>(key.size()), iv.data()) < 0) {
        throw std::runtime_error("libmcrypt refuses " + operation.scheme.name());
    }
    const std::shared_ptr<CRYPT_STREAM> handle(opened, [](MCRYPT used) {
        mcrypt_generic_deinit(used);
        mcrypt_module_close(used);
    });
    auto* const crypt = operation.encrypts() ? mcrypt_generic : mdecrypt_generic;
    return [handle, crypt](const Byte* /*in*/, Byte* out, std::size_t size) {
        crypt(handle.get(), out, static_cast<int>(size));
    };
}

} // namespace

const PeerLibrary mcrypt{"libmcrypt", [] { return std::string(LIBMCRYPT_VERSION); }, start};
#else
const PeerLibrary mcrypt{"libmcrypt", [] { return std::string("(not installed)"); },
                         [](const Operation& /*operation*/) { return Peer{}; }};
#endif

} // namespace lanecrypt::benchmark
