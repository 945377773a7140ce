#include "formats/openssl/key_wrap.hpp"

#include "base/libcrypto.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <algorithm>

namespace lanecrypt::openssl {
namespace {

constexpr auto key_wraps = std::to_array<KeyWrap>({
    {"aes128-wrap", "id-aes128-wrap", "AES-128-WRAP", 16, 8, 8},
    {"aes192-wrap", "id-aes192-wrap", "AES-192-WRAP", 24, 8, 8},
    {"aes256-wrap", "id-aes256-wrap", "AES-256-WRAP", 32, 8, 8},
    {"aes128-wrap-pad", "id-aes128-wrap-pad", "AES-128-WRAP-PAD", 16, 4, 8},
    {"aes192-wrap-pad", "id-aes192-wrap-pad", "AES-192-WRAP-PAD", 24, 4, 8},
    {"aes256-wrap-pad", "id-aes256-wrap-pad", "AES-256-WRAP-PAD", 32, 4, 8},
    {"des3-wrap", "id-smime-alg-cms3deswrap", "DES3-WRAP", 24, 0, 16},
});

} // namespace

std::span<const KeyWrap> all_key_wraps() { return key_wraps; }

const KeyWrap* find_key_wrap(std::string_view name) {
    const std::string lower = lower_case(name);
    const auto* const found =
        std::ranges::find_if(key_wraps, [&](const KeyWrap& wrap) { return wrap.name == lower || wrap.alias == lower; });
    return found == key_wraps.end() ? nullptr : found;
}

std::optional<Secret> KeyWrap::unwrap(ByteView derived, ByteView piece) const {
    if (piece.size() <= overhead || piece.size() % 8 != 0) {
        return std::nullopt;
    }
    const libcrypto::Owned<EVP_CIPHER, EVP_CIPHER_free> method(
        EVP_CIPHER_fetch(libcrypto::library(), libcrypto_name, nullptr));
    Secret plain(piece.size() + overhead);
    // Before 3.2, openssl enc derived an IV. Since then it takes the wrap's standard one.
    for (const Byte* const iv : {derived.subspan(key_size).data(), static_cast<const Byte*>(nullptr)}) {
        if (!method || (iv != nullptr && iv_size == 0)) {
            continue;
        }
        const libcrypto::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context(EVP_CIPHER_CTX_new());
        libcrypto::require(context &&
                               EVP_DecryptInit_ex2(context.get(), method.get(), derived.data(), iv, nullptr) == 1,
                           libcrypto_name);
        int size = 0;
        if (EVP_DecryptUpdate(context.get(), plain.data(), &size, piece.data(), static_cast<int>(piece.size())) == 1 &&
            size > 0) {
            plain.shrink(static_cast<std::size_t>(size));
            return plain;
        }
    }
    ERR_clear_error();
    return std::nullopt;
}

std::size_t KeyWrap::first_piece(ByteView derived, ByteView ciphertext) const {
    const std::size_t size = ciphertext.size();
    if (size <= longest_whole && unwrap(derived, ciphertext)) {
        return size;
    }
    const std::size_t piece = piece_size + overhead;
    return size > piece && unwrap(derived, ciphertext.first(piece)) ? piece : 0;
}

void KeyWrap::unwrap_all(ByteView derived, Reader& input, Sink& output, const Job& job) const {
    job.found.cipher = name;
    const std::size_t piece = first_piece(derived, input.peek(longest_whole + 1));
    for (std::uint64_t done = 0; !input.peek(1).empty(); done += piece_size) {
        const auto plain = unwrap(derived, input.take(piece));
        if (!plain) {
            throw Error(Failure::data, concat("the key wrap fails its check after ", counted(done, "byte")),
                        "it is damaged or truncated");
        }
        output.write(plain->view());
    }
}

} // namespace lanecrypt::openssl
