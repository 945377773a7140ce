#include "base/text.hpp"
#include "peers.hpp"

#define CRYPTOPP_ENABLE_NAMESPACE_WEAK 1
#include <cryptopp/3way.h>
#include <cryptopp/arc4.h>
#include <cryptopp/blowfish.h>
#include <cryptopp/cast.h>
#include <cryptopp/des.h>
#include <cryptopp/gost.h>
#include <cryptopp/idea.h>
#include <cryptopp/modes.h>
#include <cryptopp/rc2.h>
#include <cryptopp/rc5.h>
#include <cryptopp/safer.h>
#include <cryptopp/seal.h>
#include <cryptopp/seed.h>
#include <cryptopp/shark.h>
#include <cryptopp/square.h>
#include <cryptopp/tea.h>
#include <cryptopp/wake.h>

namespace lanecrypt::benchmark {
namespace {

using namespace CryptoPP;

template <typename Cipher>
std::shared_ptr<BlockCipher> make_block_cipher(bool forward) {
    if (forward) {
        return std::make_shared<typename Cipher::Encryption>();
    }
    return std::make_shared<typename Cipher::Decryption>();
}

std::shared_ptr<StreamTransformation> in_mode(BlockCipher& cipher, const Operation& operation) {
    const Byte* const iv = operation.iv.data();
    switch (operation.scheme.mode.kind) {
    case ModeKind::ecb:
        return std::make_shared<ECB_Mode_ExternalCipher::Encryption>(cipher);
    case ModeKind::ctr:
        return std::make_shared<CTR_Mode_ExternalCipher::Encryption>(cipher, iv);
    case ModeKind::cfb:
        return std::make_shared<CFB_Mode_ExternalCipher::Decryption>(cipher, iv);
    default:
        if (operation.encrypts()) {
            return std::make_shared<CBC_Mode_ExternalCipher::Encryption>(cipher, iv);
        }
        return std::make_shared<CBC_Mode_ExternalCipher::Decryption>(cipher, iv);
    }
}

Peer as_peer(const std::shared_ptr<StreamTransformation>& stream, const std::shared_ptr<BlockCipher>& kept = {}) {
    return [stream, kept](const Byte* in, Byte* out, std::size_t size) { stream->ProcessData(out, in, size); };
}

// Not for the 128-bit ciphers in current use, on which the other libraries are ahead.
// NOLINTBEGIN(clang-analyzer-optin.cplusplus.VirtualCall): inside Crypto++'s constructors
Peer start(const Operation& operation) {
    const Bytes& key = operation.key;
    if (operation.cipher() == "rc4") {
        return as_peer(std::make_shared<Weak::ARC4>(key.data(), key.size()));
    }
    if (operation.cipher() == "seal") {
        return as_peer(std::make_shared<SEAL<>::Encryption>(key.data(), key.size(), operation.iv.data()));
    }
    if (operation.cipher() == "wake-ofb-le") {
        return as_peer(std::make_shared<WAKE_OFB<LittleEndian>::Encryption>(key.data(), key.size()));
    }
    const std::map<std::string_view, std::shared_ptr<BlockCipher> (*)(bool)> makers{
        {"idea", make_block_cipher<IDEA>},
        {"des", make_block_cipher<DES>},
        {"3des", make_block_cipher<DES_EDE3>},
        {"2des", make_block_cipher<DES_EDE2>},
        {"cast256", make_block_cipher<CAST256>},
        {"seed", make_block_cipher<SEED>},
        {"xtea", make_block_cipher<XTEA>},
        {"gost", make_block_cipher<GOST>},
        {"3-way", make_block_cipher<ThreeWay>},
        {"rc5-32", make_block_cipher<RC5>},
        {"blowfish", make_block_cipher<Blowfish>},
        {"cast5", make_block_cipher<CAST128>},
        {"safer-k64", make_block_cipher<SAFER_K>},
        {"safer-sk128", make_block_cipher<SAFER_SK>},
        {"shark", make_block_cipher<SHARK>},
        {"square", make_block_cipher<Square>},
        {"rc2", make_block_cipher<RC2>}};
    if (!makers.contains(operation.cipher())) {
        return {};
    }
    const auto cipher =
        makers.at(operation.cipher())(operation.encrypts() || operation.scheme.mode.kind == ModeKind::cfb);
    const auto rounds = static_cast<int>(operation.scheme.cipher.rounds);
    if (rounds > 0) {
        cipher->SetKeyWithRounds(key.data(), key.size(), rounds);
    } else {
        // Only RC2 reads the parameter.
        cipher->SetKey(key.data(), key.size(),
                       MakeParameters(Name::EffectiveKeyLength(), 8 * static_cast<int>(key.size()), false));
    }
    return as_peer(in_mode(*cipher, operation), cipher);
}
// NOLINTEND(clang-analyzer-optin.cplusplus.VirtualCall)

std::string version() { return concat(CRYPTOPP_MAJOR, ".", CRYPTOPP_MINOR); }

} // namespace

const PeerLibrary cryptopp{"Crypto++", version, start};

} // namespace lanecrypt::benchmark
