#include "formats/age/stanzas.hpp"

#include "codec/base64.hpp"
#include "keys/hmac.hpp"
#include "keys/kdf.hpp"

#include <sodium.h>

namespace lanecrypt::age {
namespace {

constexpr std::string_view scrypt_type = "scrypt";
constexpr std::size_t salt_size = 16;
constexpr unsigned highest_work_factor = 30; // a terabyte
constexpr std::size_t body_size = file_key_size + crypto_aead_chacha20poly1305_ietf_ABYTES;

Bytes wrapped(ByteView file_key, const Wrapping& wrapping) {
    Bytes body(body_size);
    crypto_aead_chacha20poly1305_ietf_encrypt(body.data(), nullptr, file_key.data(), file_key_size, nullptr, 0, nullptr,
                                              wrapping.nonce.data(), wrapping.key.data());
    return body;
}

std::optional<Secret> unwrapped(const Stanza& stanza, const Wrapping& wrapping) {
    Secret file_key(file_key_size);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(file_key.data(), nullptr, nullptr, stanza.body.data(), body_size,
                                                  nullptr, 0, wrapping.nonce.data(), wrapping.key.data()) != 0) {
        return std::nullopt;
    }
    return file_key;
}

// In each kind of stanza the first argument is base64: a share, or a salt.
Bytes first_argument(const Stanza& stanza) { return decode_unpadded(stanza.arguments.at(0)).value_or(Bytes{}); }

void check_shape(const Stanza& stanza, std::size_t arguments, std::string_view first, std::size_t first_size) {
    if (stanza.arguments.size() != arguments) {
        refuse_header(stanza.line, concat("should have ", counted(arguments, "argument"), " after ", stanza.type));
    }
    if (first_argument(stanza).size() != first_size) {
        refuse_header(stanza.line, concat("doesn't hold ", first, " of ", first_size, " bytes in plain base64"));
    }
    if (stanza.body.size() != body_size) {
        refuse_header(stanza.line + 1, concat("holds ", counted(stanza.body.size(), "byte"), ", not ", body_size));
    }
}

ScryptCost cost_in(const Stanza& stanza) {
    const std::string& digits = stanza.arguments.at(1);
    const std::uint64_t factor = parse_number(digits).value_or(0);
    if (factor == 0 || factor > highest_work_factor || digits.starts_with('0')) {
        refuse_header(stanza.line,
                      concat("has a work factor that isn't a plain number from 1 to ", highest_work_factor));
    }
    return {static_cast<unsigned>(factor)};
}

// Empty if the other side's point is of low order.
std::optional<Wrapping> agreed(const Identity& own, ByteView other, ByteView share, ByteView public_key) {
    Secret shared(x25519_size);
    if (crypto_scalarmult_curve25519(shared.data(), own.secret.data(), other.data()) != 0) {
        return std::nullopt;
    }
    return Wrapping{hkdf_sha256(shared.view(), bytes_of(concat(text_of(share), text_of(public_key))),
                                bytes_of("age-encryption.org/v1/X25519"), 32)};
}

// Writes the share. Empty if the key isn't usable.
std::optional<Wrapping> wrapping_for(const Recipient& recipient, Bytes& share) {
    if (recipient.is_post_quantum()) {
        return encapsulate(recipient.key, share);
    }
    const Identity ephemeral = Identity::random();
    share = ephemeral.recipient.key;
    return agreed(ephemeral, recipient.key, share, recipient.key);
}

Wrapping stretched(ByteView passphrase, ByteView salt, ScryptCost cost) {
    const std::string label = concat("age-encryption.org/v1/scrypt", text_of(salt));
    return {scrypt(passphrase, bytes_of(label), std::uint64_t{1} << cost.work_factor, 8, 1, 32)};
}

} // namespace

bool Recipient::is_usable() const {
    Bytes share;
    return wrapping_for(*this, share).has_value();
}

Identity::Identity(Secret bytes, bool is_hybrid) : secret(std::move(bytes)), recipient{Bytes(x25519_size)} {
    if (is_hybrid) {
        hybrid = std::make_unique<HybridKey>(secret.view());
        recipient.key = hybrid->public_key();
    } else {
        crypto_scalarmult_curve25519_base(recipient.key.data(), secret.data());
    }
}

Identity Identity::random(bool is_hybrid) {
    Secret bytes(x25519_size);
    fill_random(bytes.bytes());
    return Identity(std::move(bytes), is_hybrid);
}

std::optional<ScryptCost> check_stanzas(const Header& header) {
    for (const Stanza& stanza : header.stanzas) {
        if (stanza.type == x25519_type) {
            check_shape(stanza, 1, "a share", x25519_size);
        } else if (stanza.type == hybrid_type) {
            check_shape(stanza, 1, "a share", hybrid_share_size);
        } else if (stanza.type == scrypt_type) {
            if (header.stanzas.size() > 1) {
                refuse_header(stanza.line, "is for a passphrase, which must be the only recipient");
            }
            check_shape(stanza, 2, "a salt", salt_size);
            return cost_in(stanza);
        }
    }
    return std::nullopt;
}

Stanza wrap_for(const Recipient& public_key, ByteView file_key) {
    Bytes share;
    const Wrapping wrapping = wrapping_for(public_key, share).value();
    return {std::string(public_key.stanza_type()), {base64_of(share, Padded::no)}, wrapped(file_key, wrapping)};
}

Stanza wrap_under(ByteView passphrase, ScryptCost cost, ByteView file_key) {
    const Bytes salt = random_bytes(salt_size);
    return {std::string(scrypt_type),
            {base64_of(salt, Padded::no), concat(cost.work_factor)},
            wrapped(file_key, stretched(passphrase, salt, cost))};
}

std::optional<Secret> unwrap_with(const Identity& identity, const Header& header) {
    for (const Stanza& stanza : header.stanzas) {
        if (stanza.type != identity.recipient.stanza_type()) {
            continue;
        }
        const Bytes share = first_argument(stanza);
        const auto key = identity.hybrid ? identity.hybrid->decapsulate(share)
                                         : agreed(identity, share, share, identity.recipient.key);
        if (!key) {
            refuse_header(stanza.line, "holds a share of low order, which hides nothing");
        }
        if (auto file_key = unwrapped(stanza, *key)) {
            return file_key;
        }
    }
    return std::nullopt;
}

std::optional<Secret> unwrap_under(ByteView passphrase, const Header& header) {
    const Stanza& stanza = header.stanzas.front();
    return unwrapped(stanza, stretched(passphrase, first_argument(stanza), cost_in(stanza)));
}

} // namespace lanecrypt::age
