// Without AVX-512, Serpent is libgcrypt's. Version 1.10 works on many blocks at once only in CTR and in the decryption
// of CBC and CFB. Those two give the cipher's output XORed with a neighbouring block of input, which is often what is
// wanted, and is otherwise easily undone.
#include "ciphers/common/library_ecb.hpp"
#include "ciphers/serpent/subkeys.hpp"
#include "engine/cipher.hpp"
#include "engine/gcrypt.hpp"

#include <array>

namespace lanecrypt::serpent {

extern "C" BatchFunction lanecrypt_serpent_enc_avx512, lanecrypt_serpent_dec_avx512;

namespace {

// It takes keys of all three sizes.
constexpr int algorithm = GCRY_CIPHER_SERPENT256;
constexpr std::size_t widest_batch = 16;

void require(gcry_error_t error) { gcrypt::require(error, "Serpent"); }

// Keeps its handles from key to key, and keys each on first use.
struct Handles {
    enum Use : std::uint8_t { ecb_use, cbc_use, cfb_use, ctr_use };
    static constexpr std::size_t block = 16;

    std::array<gcry_cipher_hd_t, 4> handles;
    std::array<bool, 4> keyed;
    std::array<Byte, 32> key;
    std::size_t key_size;
    bool encrypting;
    alignas(64) std::array<Byte, 4 * kibibyte> scratch;
    alignas(64) std::array<Byte, sizeof scratch + block> held;

    void expand(const Key& new_key, Direction direction) {
        copy_bytes(new_key.bytes, key.data());
        key_size = new_key.bytes.size();
        encrypting = direction == Direction::encrypt;
        keyed = {};
    }

    gcry_cipher_hd_t handle(Use use, const Byte* iv) {
        constexpr std::array modes{GCRY_CIPHER_MODE_ECB, GCRY_CIPHER_MODE_CBC, GCRY_CIPHER_MODE_CFB,
                                   GCRY_CIPHER_MODE_CTR};
        gcry_cipher_hd_t& chosen = handles.at(use);
        chosen = chosen != nullptr ? chosen : gcrypt::open_cipher(algorithm, modes.at(use)).release();
        if (!std::exchange(keyed.at(use), true)) {
            require(gcry_cipher_setkey(chosen, key.data(), key_size));
        }
        if (use != ecb_use) {
            require((use == ctr_use ? gcry_cipher_setctr : gcry_cipher_setiv)(chosen, iv, block));
        }
        return chosen;
    }

    // Each block of output is XORed with the next block of input if encrypting, and otherwise with the one before.
    void with_neighbours(const Byte* in, Byte* out, std::size_t size) {
        require(encrypting ? gcry_cipher_decrypt(handle(cfb_use, in), out, size, in + block, size)
                           : gcry_cipher_decrypt(handle(cbc_use, in - block), out, size, in, size));
    }

    void ecb(const Byte* in, Byte* out, std::size_t size) {
        if (size == block) {
            require((encrypting ? gcry_cipher_encrypt : gcry_cipher_decrypt)(handle(ecb_use, nullptr), out, size, in,
                                                                             size));
            return;
        }
        Byte* const copy = &held[encrypting ? 0 : block];
        for (std::size_t at = 0; at < size; at += scratch.size()) {
            const std::size_t piece = std::min(scratch.size(), size - at);
            copy_bytes({in + at, piece}, copy);
            with_neighbours(copy, out + at, piece);
            xor_bytes(out + at, out + at, &held[encrypting ? block : 0], piece);
        }
    }
};

template <std::size_t Blocks>
void batches(void* context, const Byte* in, Byte* out, std::size_t count, const Byte* before, const Byte* after) {
    auto& self = *static_cast<Handles*>(context);
    const bool neighbours =
        after != nullptr && (self.encrypting ? in + Handles::block == after : after + Handles::block == in);
    if (neighbours && before == nullptr && out != in && out != after) {
        self.with_neighbours(in, out, count * Blocks * Handles::block);
    } else {
        batches_by_ecb<Handles>(context, in, out, count * Blocks, before, after);
    }
}

void chain(void* context, const Byte* in, Byte* out, std::size_t blocks, Byte* state) {
    const std::size_t size = blocks * Handles::block;
    require(gcry_cipher_encrypt(static_cast<Handles*>(context)->handle(Handles::cbc_use, state), out, size, in, size));
    copy_bytes({out + size - Handles::block, Handles::block}, state);
}

void counter(void* context, const Byte* in, Byte* out, std::size_t count, Byte* first) {
    const std::size_t size = count * widest_batch * Handles::block;
    require(gcry_cipher_encrypt(static_cast<Handles*>(context)->handle(Handles::ctr_use, first), out, size, in, size));
}

// libgcrypt again, called in the plainest way.
void reference(const Key& key, Direction direction, MutableBytes data) {
    const gcrypt::CipherHandle handle = gcrypt::open_cipher(algorithm, GCRY_CIPHER_MODE_ECB);
    require(gcry_cipher_setkey(handle.get(), key.bytes.data(), key.bytes.size()));
    const auto crypt = direction == Direction::encrypt ? gcry_cipher_encrypt : gcry_cipher_decrypt;
    require(crypt(handle.get(), data.data(), data.size(), nullptr, 0));
}

constexpr Schedule schedule{
    .size = sizeof(Handles), .expand = schedule_of<Handles>.expand, .release = [](void* context) {
        std::ranges::for_each(static_cast<Handles*>(context)->handles, gcry_cipher_close);
    }};

constexpr auto kernels = std::to_array<Kernel>({
#if LANECRYPT_ASM
    {.name = "serpent-avx512",
     .needs = Features::avx512,
     .lanes = 16,
     .sets = 4,
     .timing = Timing::constant,
     .cost = 1600,
     .schedule = &schedule_of<Subkeys>,
     .encrypt = lanecrypt_serpent_enc_avx512,
     .decrypt = lanecrypt_serpent_dec_avx512},
#endif
    {.name = "serpent-libgcrypt-x16",
     .sets = widest_batch,
     .timing = Timing::constant,
     .cost = 1400,
     .schedule = &schedule,
     .encrypt = batches<widest_batch>,
     .decrypt = batches<widest_batch>,
     .counter = counter},
    {.name = "serpent-libgcrypt",
     .timing = Timing::constant,
     .cost = 450,
     .schedule = &schedule,
     .encrypt = batches<1>,
     .decrypt = batches<1>,
     .chain = chain},
});

constexpr std::string_view zeros = "00000000000000000000000000000000";
constexpr std::string_view first_bit = "8000000000000000000000000000000000000000000000000000000000000000";
constexpr std::array<KnownAnswer, 3> answers{{
    {"NESSIE's first 128-bit key", first_bit.substr(0, 32), zeros, "264e5481eff42a4606abda06c0bfda3d"},
    {"NESSIE's first 192-bit key", first_bit.substr(0, 48), zeros, "9e274ead9b737bb21efcfca548602689"},
    {"NESSIE's first 256-bit key", first_bit, zeros, "a223aa1288463c0e2be38ebd825616c0"},
}};

constexpr Library library{"libgcrypt", [] { return gcrypt::has_cipher(algorithm); }};

constexpr Cipher cipher{.name = "serpent",
                        .block_size = 16,
                        .key_sizes = {.least = 16, .most = 32, .step = 8, .usual = 32},
                        .standing = Standing::sound,
                        .remark = "an AES finalist",
                        .evidence = "three answers of NESSIE, one for each key size",
                        .answers = answers,
                        .reference = reference,
                        .kernels = kernels,
                        .library = &library};

} // namespace

std::span<const Cipher> ciphers() { return {&cipher, 1}; }

} // namespace lanecrypt::serpent
