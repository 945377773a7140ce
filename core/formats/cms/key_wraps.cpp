#include "formats/cms/key_wraps.hpp"

#include "base/hex.hpp"
#include "engine/registry.hpp"
#include "modes/message_cipher.hpp"

#include <openssl/modes.h>
#include <openssl/obj_mac.h>

#include <algorithm>

namespace lanecrypt::cms {
namespace {

struct NamedWrap {
    std::string_view name;
    std::string_view cipher;
};

constexpr auto wraps = std::to_array<NamedWrap>({
    {SN_id_aes128_wrap, "aes-128"},
    {SN_id_aes192_wrap, "aes-192"},
    {SN_id_aes256_wrap, "aes-256"},
    {SN_id_camellia128_wrap, "camellia-128"},
    {SN_id_camellia192_wrap, "camellia-192"},
    {SN_id_camellia256_wrap, "camellia-256"},
    {"1.2.410.200004.7.1.1.1", "seed"},
    {SN_id_smime_alg_CMS3DESwrap, "3des"},
    {SN_id_smime_alg_CMSRC2wrap, "rc2"},
});

Secret cbc_decrypted(CipherSpec spec, ByteView key, ByteView iv, ByteView blocks, Cap cap) {
    MessageCipher cipher(Scheme::checked(spec, ModeSpec{ModeKind::cbc}, Padding::none), Direction::decrypt, cap);
    cipher.set_key(key);
    cipher.start(iv);
    Secret plain(blocks.size());
    cipher.update(blocks, plain.data());
    return plain;
}

// Two passes of CBC, with the bytes reversed between them. The key is followed by the start of its SHA-1.
Secret unwrap_reversed(CipherSpec cipher, ByteView key, ByteView wrapped, Cap cap) {
    constexpr std::size_t block = 8;
    Secret outer = cbc_decrypted(cipher, key, decode_hex("4adda22c79e82105"), wrapped, cap);
    std::ranges::reverse(outer.bytes());
    const Secret inner = cbc_decrypted(cipher, key, outer.view().first(block), outer.view().subspan(block), cap);
    const ByteView content = inner.view().first(inner.size() - block);
    if (!equal_in_constant_time(ByteView(digest_named("sha1").of(content)).first(block), inner.view().last(block))) {
        return {};
    }
    if (cipher.cipher->name != "rc2") {
        return Secret(content);
    }
    return content[0] < content.size() ? Secret(content.subspan(1, content[0])) : Secret();
}

void decrypt_block(const Byte* in, Byte* out, const void* cipher) {
    (*static_cast<KeyedCipher* const*>(cipher))->crypt(Direction::decrypt, {in, out, 1});
}

} // namespace

KeyWrap KeyWrap::of(const asn1::Algorithm& algorithm) {
    constexpr std::string_view pad = "-pad";
    const bool padded = algorithm.name.ends_with(pad);
    const std::string name = algorithm.name.substr(0, algorithm.name.size() - (padded ? pad.size() : 0));
    const auto* const found = std::ranges::find(wraps, name, &NamedWrap::name);
    if (found == wraps.end()) {
        throw asn1::unsupported("key wrap", algorithm.name);
    }
    return {found->cipher == "rc2" ? rc2_of_version(algorithm.parameters_as(asn1::Tag::integer).number())
                                   : parse_cipher(found->cipher),
            padded};
}

Secret KeyWrap::unwrap(ByteView key, ByteView wrapped, Cap cap) const {
    if (!cipher.cipher->key_sizes.holds(key.size()) || wrapped.size() % 8 != 0 || wrapped.size() < (padded ? 16 : 24)) {
        return {};
    }
    if (cipher.block_size() == 8) {
        return unwrap_reversed(cipher, key, wrapped, cap);
    }
    KeyedCipher keyed(cipher, cap);
    keyed.set_key(key);
    KeyedCipher* handle = &keyed;
    Secret plain(wrapped.size());
    plain.shrink((padded ? CRYPTO_128_unwrap_pad : CRYPTO_128_unwrap)(
        static_cast<void*>(&handle), nullptr, plain.data(), wrapped.data(), wrapped.size(), decrypt_block));
    return plain;
}

// Two passes of CBC, of which the second went on from the last block of the first. Under them are the key's length,
// the complement of its first three bytes, and the key.
Secret unwrap_for_password(const StoredCipher& cipher, ByteView key, ByteView wrapped, Cap cap) {
    constexpr std::size_t before_key = 4;
    const CipherSpec spec = cipher.scheme.cipher;
    const std::size_t block = spec.block_size();
    if (!spec.cipher->key_sizes.holds(key.size()) || wrapped.size() % block != 0 || wrapped.size() < 2 * block) {
        return {};
    }
    const Secret last = cbc_decrypted(spec, key, wrapped.last(2 * block).first(block), wrapped.last(block), cap);
    const Secret first_pass = cbc_decrypted(spec, key, last.view(), wrapped, cap);
    const Secret plain = cbc_decrypted(spec, key, cipher.iv, first_pass.view(), cap);
    const ByteView bytes = plain.view();
    const bool holds = ((bytes[1] ^ bytes[4]) & (bytes[2] ^ bytes[5]) & (bytes[3] ^ bytes[6])) == 0xff;
    return holds && bytes[0] <= bytes.size() - before_key ? Secret(bytes.subspan(before_key, bytes[0])) : Secret();
}

} // namespace lanecrypt::cms
