// A kernel is one implementation of a cipher, described by a constant row.
#pragma once

#include "base/bytes.hpp"
#include "os/cpu.hpp"

namespace lanecrypt {

enum class Direction : std::uint8_t { encrypt, decrypt };

inline constexpr std::size_t largest_block = 32;

// Lengths and rounds have been checked by the time a schedule sees them.
struct Key {
    ByteView bytes{};
    unsigned rounds = 0;
    ByteView iv{}; // stream ciphers only
};

// The layout of a kernel's context: its subkeys and any scratch space. The caller owns the memory,
// which starts zeroed and 64-byte aligned, and wipes it. `expand` may run again with another key.
struct Schedule {
    std::size_t size = 0;
    void (*expand)(void* context, const Key& key, Direction direction) = nullptr;
    void (*release)(void* context) = nullptr;
};

// out = F(in ^ before) ^ after on one or more batches; `before` and `after` may be null. `out` may
// equal any input. `before` may also trail `out` by a batch or more, as interleaved CBC needs.
using BatchFunction = void(void* context, const Byte* in, Byte* out, std::size_t batches, const Byte* before,
                           const Byte* after);

// Works through one or more blocks, updating the block at `state`. `out` may equal `in`.
using ChainFunction = void(void* context, const Byte* in, Byte* out, std::size_t blocks, Byte* state);

enum class Timing : std::uint8_t {
    constant, // no branch or address depends on key or data, in the kernel or its schedule
    variable,
    library, // whatever libcrypto gives on this CPU
};

struct Kernel {
    std::string_view name;
    Features needs = Features::none;
    std::size_t lanes = 1; // blocks side by side in a register
    std::size_t sets = 1;  // register sets interleaved
    Timing timing = Timing::variable;
    // Rough cycles a batch. Only compared within a cipher, to choose a kernel for a short run.
    std::size_t cost = 1;
    const Schedule* schedule = nullptr;
    BatchFunction* encrypt = nullptr;
    BatchFunction* decrypt = nullptr;
    ChainFunction* chain = nullptr; // CBC encryption
    ChainFunction* counter =
        nullptr; // CTR on whole batches, in which the low 32 bits of `state` don't wrap; leaves it alone
    bool comparison_only = false; // timed and tested, never chosen

    [[nodiscard]] constexpr std::size_t batch_blocks() const { return lanes * sets; }
    [[nodiscard]] bool runs_under(Cap cap) const { return cap.permits(needs); }
    // Whether the engine may choose it.
    [[nodiscard]] bool eligible_under(Cap cap) const { return runs_under(cap) && !comparison_only; }
};

// The schedule of a context type that has `void expand(const Key&, Direction)`.
template <typename Context>
inline constexpr Schedule schedule_of{.size = sizeof(Context),
                                      .expand = [](void* context, const Key& key, Direction direction) {
                                          static_cast<Context*>(context)->expand(key, direction);
                                      }};

} // namespace lanecrypt
