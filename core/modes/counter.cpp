#include "modes/counter.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt {
namespace {

// Counters are written into a buffer that stays in the first-level cache, beside the kernel's own state.
constexpr std::size_t counter_bytes = 4 * kibibyte;
constexpr std::size_t line = 64;
// No wider than the smallest block: on a big-endian CPU, a carry would reach the counter before.
using Words = std::array<std::uint32_t, 4>;
using Line [[gnu::vector_size(line)]] = std::uint32_t;
using Line16 [[gnu::vector_size(16)]] = std::uint32_t;
using Line32 [[gnu::vector_size(32)]] = std::uint32_t;

// Until the last byte of the counter wraps, only that byte changes. So each 16 bytes of counters are
// `first` plus a multiple of `step`, with no byte swap. What spills past `size` is never used.
struct Run {
    Words first;
    Words step;
    Byte* out;
    std::size_t size;
};

template <typename Vector>
[[gnu::always_inline]] inline void write_run(const Run& run) {
    Vector counters{};
    Vector step{};
    constexpr std::uint32_t lanes = sizeof(Vector) / 4;
    for (std::uint32_t i = 0; i < lanes; ++i) {
        counters[i] = run.first[i % 4] + (i / 4 * run.step[i % 4]);
        step[i] = lanes / 4 * run.step[i % 4];
    }
    Byte* const out = run.out;
    const std::size_t size = run.size;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < size; at += sizeof(Vector)) {
        std::memcpy(out + at, &counters, sizeof(Vector));
        counters += step;
    }
}

using RunWriter = void(const Run&);

void write_run_portable(const Run& run) { write_run<Line16>(run); }

#if LANECRYPT_ASM
[[gnu::target("avx2")]] void write_run_avx2(const Run& run) { write_run<Line32>(run); }
[[gnu::target("avx512f")]] void write_run_avx512(const Run& run) { write_run<Line>(run); }
#endif

RunWriter* writer_for([[maybe_unused]] Isa isa) {
#if LANECRYPT_ASM
    if (isa >= Isa::avx2) {
        return isa == Isa::avx512 ? write_run_avx512 : write_run_avx2;
    }
#endif
    return write_run_portable;
}

class Ctr final : public Mode {
public:
    explicit Ctr(KeyedCipher& cipher)
        : Mode(cipher, Direction::encrypt), write_run_(writer_for(cipher.bulk_kernel().isa)) {}

    void process(const Byte* in, Byte* out, std::size_t size) override {
        const std::size_t whole = round_down(size, block_);
        if (kernel().counter != nullptr) {
            cipher_.counter(in, out, whole / block_, register_.data());
            add_to_counter(register_.bytes(), whole / block_);
        } else {
            through_buffer(in, out, whole);
        }
        finish_keystream(in, out, size);
    }

private:
    void through_buffer(const Byte* in, Byte* out, std::size_t size) {
        const std::size_t capacity = round_up(counter_bytes, kernel().batch_blocks() * block_);
        if (counters_.empty()) {
            counters_ = Secret(capacity + line);
        }
        for (std::size_t at = 0; at < size; at += capacity) {
            const std::size_t piece = std::min(capacity, size - at);
            if (block_ == 8) {
                write_counters<8>(piece);
            } else {
                block_ == 16 ? write_counters<16>(piece) : write_counters<4>(piece);
            }
            cipher_.crypt(Direction::encrypt,
                          {.in = counters_.data(), .out = out + at, .count = piece / block_, .after = in + at});
        }
    }

    template <std::size_t Block>
    void write_counters(std::size_t size) {
        const MutableBytes counter = register_.bytes().first<Block>();
        for (std::size_t at = 0; at < size;) {
            const std::size_t blocks = std::min<std::size_t>(256U - counter.back(), (size - at) / Block);
            std::array<Byte, 16> first{};
            std::array<Byte, 16> step{};
            for (std::size_t i = 0; i < 16 / Block; ++i) {
                std::memcpy(&first[i * Block], counter.data(), Block);
                first[(i * Block) + Block - 1] += static_cast<Byte>(i);
                step[(i * Block) + Block - 1] = 16 / Block;
            }
            write_run_(
                {std::bit_cast<Words>(first), std::bit_cast<Words>(step), counters_.data() + at, blocks * Block});
            add_to_counter(counter, blocks);
            at += blocks * Block;
        }
    }

    RunWriter* write_run_;
    Secret counters_;
};

} // namespace

std::unique_ptr<Mode> make_ctr(KeyedCipher& cipher) { return std::make_unique<Ctr>(cipher); }

void add_to_counter(MutableBytes counter, std::uint64_t amount) {
    for (std::size_t end = counter.size(); end >= 4; end -= 4) {
        const std::uint64_t sum = load_be<std::uint32_t>(&counter[end - 4]) + (amount & 0xffffffff);
        store_be(&counter[end - 4], static_cast<std::uint32_t>(sum));
        amount = (amount >> 32) + (sum >> 32);
    }
}

} // namespace lanecrypt
