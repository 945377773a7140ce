// A cipher with a key: chooses kernels, keeps their schedules, and cuts any run of blocks into batches.
#pragma once

#include "base/refusal.hpp"
#include "base/secret.hpp"
#include "engine/cipher.hpp"

namespace lanecrypt {

namespace setting {
inline constexpr Setting constant_time{"constant-time", "the demand for constant time"};
} // namespace setting

// On this CPU. Of libcrypto's ciphers, only ChaCha20 and AES in hardware count.
[[nodiscard]] bool is_constant_time(const Cipher& cipher, const Kernel& kernel);
// Whether the cipher is available, and has a kernel under the cap.
[[nodiscard]] bool can_run(const Cipher& cipher, Cap cap);
// Refuses a cipher that can't run, as KeyedCipher would.
void check_kernels(CipherSpec spec, Cap cap);

// The arguments of a batch function, as in kernel.hpp.
struct Blocks {
    const Byte* in = nullptr;
    Byte* out = nullptr;
    std::size_t count = 0;
    const Byte* before = nullptr;
    const Byte* after = nullptr;
};

// A batch function with its context and count.
struct BoundKernel {
    BatchFunction* function;
    void* context;
    std::size_t batches;

    void run(const Byte* in, Byte* out, const Byte* after = nullptr) const {
        function(context, in, out, batches, nullptr, after);
    }
};

class KeyedCipher {
public:
    KeyedCipher(CipherSpec spec, Cap cap);
    // Uses one kernel for everything, to test or time it.
    KeyedCipher(CipherSpec spec, const Kernel& only);
    KeyedCipher(const KeyedCipher&) = delete;
    KeyedCipher& operator=(const KeyedCipher&) = delete;
    ~KeyedCipher();

    // Cheap: schedules are expanded when first needed, into memory kept from the last key.
    void set_key(ByteView key);
    // Takes a stream cipher back to the start of its keystream.
    void restart_stream(ByteView iv);

    void crypt(Direction direction, Blocks blocks);
    // Encrypts on a given kernel of this cipher.
    void encrypt_on(const Kernel& kernel, Blocks blocks) { run(kernel, Direction::encrypt, blocks); }
    // For many short calls, each on `blocks` rounded up to whole batches. It lasts until the key changes.
    [[nodiscard]] BoundKernel bind(const Kernel& kernel, Direction direction, std::size_t blocks);
    // CBC encryption.
    void chain(const Byte* in, Byte* out, std::size_t blocks, Byte* state);
    // The counter function of bulk_kernel(), where it has one.
    void counter(const Byte* in, Byte* out, std::size_t batches, Byte* first);

    [[nodiscard]] const Kernel& bulk_kernel() const { return *bulk_; }
    [[nodiscard]] const Kernel& chain_kernel() const { return *chained_; }
    // The quickest kernel for just this many blocks.
    [[nodiscard]] const Kernel& step_kernel(std::size_t blocks) const;
    [[nodiscard]] std::size_t block_size() const { return spec_.block_size(); }

private:
    struct Context {
        const Schedule* schedule;
        Direction direction;
        Secret memory;
        bool current;
    };

    void* context(const Kernel& kernel, Direction direction);
    void run_whole_batches(const Kernel& kernel, Direction direction, Blocks& blocks);
    void run(const Kernel& kernel, Direction direction, Blocks blocks);
    void forget_schedules();

    CipherSpec spec_;
    std::vector<const Kernel*> batch_kernels_;
    const Kernel* bulk_ = nullptr;
    const Kernel* chained_ = nullptr;
    Secret key_;
    Bytes stream_iv_;
    std::vector<Context> contexts_;
    Secret staging_;
};

} // namespace lanecrypt
