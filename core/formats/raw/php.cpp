#include "formats/raw/php.hpp"

#include "base/text.hpp"
#include "engine/registry.hpp"

#include <algorithm>

namespace lanecrypt::raw {
namespace {

// The least of libmcrypt's sizes that holds the secret, or else its largest. It has fewer than some ciphers allow.
std::size_t mcrypt_key_size(const Cipher& cipher, std::size_t secret_size) {
    Range sizes = cipher.key_sizes;
    if (cipher.name == "3des" || cipher.name == "cast5") {
        sizes.least = sizes.most;
    } else if (cipher.name.starts_with("blowfish")) {
        sizes.most = 56;
    } else if (sizes.holds(16) && sizes.most == 32) {
        sizes = {.least = 16, .most = 32, .step = 8};
    }
    return std::min(sizes.least + round_up(std::max(secret_size, sizes.least) - sizes.least, sizes.step), sizes.most);
}

// OpenSSL takes a longer key than the name says if the cipher takes one of any length. RC2 gains no effective bits.
Sized for_openssl(CipherSpec named, std::size_t secret_size) {
    std::size_t usual = named.cipher->key_sizes.usual;
    CipherSpec cipher = named;
    if (named.cipher->name.starts_with("rc2")) {
        usual = named.rounds > 0 ? round_up(named.rounds, 8) / 8 : usual;
        cipher = named.rounds > 0 ? named : parse_cipher(concat("rc2/", 8 * usual));
    } else if (named.cipher->name.starts_with("rc4")) {
        cipher = parse_cipher("rc4");
    }
    const Range& sizes = cipher.cipher->key_sizes;
    return {cipher, sizes.step == 1 ? std::clamp(secret_size, usual, sizes.most) : usual};
}

} // namespace

Sized sized_for(const Kdf& kdf, CipherSpec named, std::size_t secret_size) {
    if (kdf.family == Kdf::Family::php_openssl) {
        return for_openssl(named, secret_size);
    }
    return {named, kdf.family == Kdf::Family::php_mcrypt ? mcrypt_key_size(*named.cipher, secret_size)
                                                         : named.cipher->key_sizes.usual};
}

} // namespace lanecrypt::raw
