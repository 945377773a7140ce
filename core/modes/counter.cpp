#include "modes/counter.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

// Counters are written into a buffer that stays in the first-level cache, beside the kernel's own state.
constexpr std::size_t counter_bytes = 4 * kibibyte;

// `count` blocks that end in `low`, `low + 1`, ... The compiler vectorises these loops.
struct Run {
    std::size_t block_size;
    std::uint64_t high;
    std::uint64_t low;
    std::size_t count;
};

[[gnu::always_inline]] inline void write_run(Run run, Byte* out) {
    if (run.block_size == 4) {
        auto counter = static_cast<std::uint32_t>(run.low);
        for (std::size_t i = 0; i < run.count; ++i) {
            store_be(out + (4 * i), counter++);
        }
    } else if (run.block_size == 8) {
        for (std::size_t i = 0; i < run.count; ++i) {
            store_be(out + (8 * i), run.low++);
        }
    } else {
        for (std::size_t i = 0; i < run.count; ++i) {
            store_be(out + (16 * i), run.high);
            store_be(out + (16 * i) + 8, run.low++);
        }
    }
}

using RunWriter = void(Run, Byte*);

void write_run_portable(Run run, Byte* out) { write_run(run, out); }

#if LANECRYPT_ASM
[[gnu::target("avx2")]] void write_run_avx2(Run run, Byte* out) { write_run(run, out); }
[[gnu::target("avx512bw")]] void write_run_avx512(Run run, Byte* out) { write_run(run, out); }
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
            counters_ = Secret(capacity);
        }
        for (std::size_t at = 0; at < size; at += capacity) {
            const std::size_t piece = std::min(capacity, size - at);
            write_counters(piece / block_);
            cipher_.crypt(Direction::encrypt,
                          {.in = counters_.data(), .out = out + at, .count = piece / block_, .after = in + at});
        }
    }

    // A run ends where the low 32 bits wrap.
    void write_counters(std::size_t count) {
        const Byte* const end = register_.data() + block_;
        for (std::size_t done = 0; done < count;) {
            const std::uint64_t lowest = load_be<std::uint32_t>(end - 4);
            const Run run{block_, block_ == 16 ? load_be<std::uint64_t>(end - 16) : 0,
                          block_ == 4 ? lowest : (std::uint64_t{load_be<std::uint32_t>(end - 8)} << 32) | lowest,
                          static_cast<std::size_t>(std::min<std::uint64_t>(count - done, 0x100000000 - lowest))};
            write_run_(run, counters_.data() + (done * block_));
            add_to_counter(register_.bytes(), run.count);
            done += run.count;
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
