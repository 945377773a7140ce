// libgcrypt is the faster in each mode, and twice as fast on short messages. In FIPS mode it withholds ChaCha20, and
// GCM under the caller's own IV, so there libcrypto does those two.
#include "modes/aead.hpp"

#include "base/text.hpp"
#include "engine/gcrypt.hpp"
#include "engine/keyed_cipher.hpp"

#include <openssl/evp.h>

#include <algorithm>

namespace lanecrypt {
namespace {

constexpr std::size_t aead_block = 16;
constexpr std::size_t shortest_gcm_tag = 4;
// Past this the 32-bit counter would wrap.
constexpr std::uint64_t longest_in_gcm = (64 * gibibyte) - 32;
// By AeadKind.
constexpr std::array<int, 3> aead_modes{GCRY_CIPHER_MODE_GCM, GCRY_CIPHER_MODE_OCB, GCRY_CIPHER_MODE_EAX};

class ByLibgcrypt final : public Aead::Engine {
public:
    ByLibgcrypt(int algorithm, int mode, Direction direction)
        : handle_(gcrypt::open_cipher(algorithm, mode)), is_ocb_(mode == GCRY_CIPHER_MODE_OCB),
          crypt_(direction == Direction::encrypt ? gcry_cipher_encrypt : gcry_cipher_decrypt) {}

    void set_key(ByteView key) override { require(gcry_cipher_setkey(handle_.get(), key.data(), key.size())); }

    void start(ByteView nonce, ByteView associated) override {
        require(gcry_cipher_reset(handle_.get()));
        require(gcry_cipher_setiv(handle_.get(), nonce.data(), nonce.size()));
        if (!associated.empty()) {
            require(gcry_cipher_authenticate(handle_.get(), associated.data(), associated.size()));
        }
        awaits_last_ = is_ocb_;
    }

    void update(ByteView in, Byte* out) override {
        if (awaits_last_ && (in.empty() || in.size() % aead_block != 0)) {
            require(gcry_cipher_final(handle_.get()));
            awaits_last_ = false;
        }
        require(crypt_(handle_.get(), out, in.size(), in.data(), in.size()));
    }

    void make_tag(Aead::Tag& tag) override {
        if (awaits_last_) {
            update({tag.data(), 0}, tag.data());
        }
        require(gcry_cipher_gettag(handle_.get(), tag.data(), tag.size()));
    }

    bool tag_holds(ByteView tag) override {
        Aead::Tag wanted{};
        make_tag(wanted);
        return equal_in_constant_time(ByteView(wanted).first(tag.size()), tag);
    }

private:
    static void require(gcry_error_t error) { gcrypt::require(error, "an authenticated mode"); }

    gcrypt::CipherHandle handle_;
    bool is_ocb_;
    decltype(&gcry_cipher_encrypt) crypt_;
    bool awaits_last_ = false; // OCB must be told of its last part, even an empty one
};

class ByLibcrypto final : public Aead::Engine {
public:
    ByLibcrypto(const std::string& name, Direction direction) {
        const libcrypto::Owned<EVP_CIPHER, EVP_CIPHER_free> cipher(
            EVP_CIPHER_fetch(libcrypto::library(), name.c_str(), nullptr));
        require(cipher && context_ ? EVP_CipherInit_ex2(context_.get(), cipher.get(), nullptr, nullptr,
                                                        direction == Direction::encrypt ? 1 : 0, nullptr)
                                   : 0);
    }

    void set_key(ByteView key) override { restart(key.data(), nullptr); }

    void start(ByteView nonce, ByteView associated) override {
        control(EVP_CTRL_AEAD_SET_IVLEN, nonce.size(), nullptr);
        restart(nullptr, nonce.data());
        update(associated, nullptr);
    }

    void update(ByteView in, Byte* out) override {
        for (std::size_t at = 0; at < in.size(); at += mebibyte) {
            require(EVP_CipherUpdate(context_.get(), out == nullptr ? nullptr : out + at, &written_, &in[at],
                                     static_cast<int>(std::min(mebibyte, in.size() - at))));
        }
    }

    void make_tag(Aead::Tag& tag) override {
        require(EVP_CipherFinal_ex(context_.get(), tag.data(), &written_));
        control(EVP_CTRL_AEAD_GET_TAG, tag.size(), tag.data());
    }

    bool tag_holds(ByteView tag) override {
        Aead::Tag copy{};
        copy_bytes(tag, copy.data());
        control(EVP_CTRL_AEAD_SET_TAG, tag.size(), copy.data());
        return EVP_CipherFinal_ex(context_.get(), copy.data(), &written_) == 1;
    }

private:
    static void require(int status) { libcrypto::require(status == 1, "an authenticated mode"); }
    void restart(const Byte* key, const Byte* nonce) {
        require(EVP_CipherInit_ex2(context_.get(), nullptr, key, nonce, -1, nullptr));
    }
    void control(int what, std::size_t size, Byte* bytes) {
        require(EVP_CIPHER_CTX_ctrl(context_.get(), what, static_cast<int>(size), bytes));
    }

    libcrypto::Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{EVP_CIPHER_CTX_new()};
    int written_ = 0;
};

std::unique_ptr<Aead::Engine> engine_for(AeadKind kind, CipherSpec cipher, Direction direction, Cap cap) {
    check_kernels(cipher, cap);
    std::string name = cipher.name();
    gcrypt::start();
    if (kind == AeadKind::gcm && name.starts_with("aes") && gcry_fips_mode_active()) {
        return std::make_unique<ByLibcrypto>(name + "-gcm", direction);
    }
    std::erase(name, '-');
    const int algorithm = gcry_cipher_map_name(name.c_str());
    if (!gcrypt::has_cipher(algorithm)) {
        throw Error(Failure::data, concat("the installed libgcrypt doesn't offer ", cipher.name()),
                    "use a system whose libgcrypt has it, and isn't in FIPS mode");
    }
    return std::make_unique<ByLibgcrypt>(algorithm, aead_modes.at(static_cast<std::size_t>(kind)), direction);
}

} // namespace

Aead::Aead(AeadKind kind, CipherSpec cipher, Direction direction, Cap cap)
    : engine_(engine_for(kind, cipher, direction, cap)), cipher_(cipher), is_gcm_(kind == AeadKind::gcm) {}

Aead Aead::chacha20_poly1305(Direction direction) {
    if (!gcrypt::has_cipher(GCRY_CIPHER_CHACHA20)) {
        return Aead(std::make_unique<ByLibcrypto>("ChaCha20-Poly1305", direction));
    }
    return Aead(std::make_unique<ByLibgcrypt>(GCRY_CIPHER_CHACHA20, GCRY_CIPHER_MODE_POLY1305, direction));
}

void Aead::set_key(ByteView key) {
    if (cipher_) {
        cipher_->check_key_size(key.size());
    }
    engine_->set_key(key);
}

void Aead::shorten_tag(std::size_t size) {
    if (size < shortest_gcm_tag || size > tag_size) {
        throw Error(Failure::data,
                    concat("a tag must have ", shortest_gcm_tag, " to ", tag_size, " bytes, not ", size));
    }
    tag_size_ = size;
}

void Aead::start(ByteView nonce, ByteView associated) {
    if (nonce.empty()) {
        throw Error(Failure::usage, "the IV is empty", "give the one that the data was written with");
    }
    engine_->start(nonce, associated);
    size_ = 0;
}

void Aead::update(ByteView in, Byte* out) {
    size_ += in.size();
    if (is_gcm_ && size_ > longest_in_gcm) {
        throw Error(Failure::data, "a gcm message must be under 64 GiB", "the sealed format has no such limit");
    }
    if (!in.empty()) {
        engine_->update(in, out);
    }
}

ByteView Aead::finish() {
    engine_->make_tag(tag_);
    return {tag_.data(), tag_size_};
}

bool Aead::finish(ByteView tag) { return tag.size() == tag_size_ && engine_->tag_holds(tag); }

std::size_t Aead::seal(ByteView nonce, ByteView associated, ByteView plain, Byte* out) {
    start(nonce, associated);
    update(plain, out);
    copy_bytes(finish(), out + plain.size());
    return plain.size() + tag_size_;
}

bool Aead::open(ByteView nonce, ByteView associated, ByteView sealed, Byte* out) {
    const std::size_t size = sealed.size() - std::min(sealed.size(), tag_size_);
    start(nonce, associated);
    update(sealed.first(size), out);
    return finish(sealed.subspan(size));
}

Secret Aead::unwrap(ByteView nonce, ByteView associated, ByteView sealed) {
    Secret plain(sealed.size() - std::min(sealed.size(), tag_size_));
    return open(nonce, associated, sealed, plain.data()) ? std::move(plain) : Secret();
}

} // namespace lanecrypt
