#include "modes/counter.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

// Counters are written into a buffer that stays in the first-level cache, beside the kernel's own state.
constexpr std::size_t counter_bytes = 8 * kibibyte;

// `count` blocks from `first` on, whose last four bytes don't carry. The compiler vectorises these loops.
struct Run {
    ByteView first;
    std::size_t count;
};

[[gnu::always_inline]] inline void write_run(Run run, Byte* out) {
    const std::size_t block = run.first.size();
    if (block == 4) {
        auto counter = load_be<std::uint32_t>(run.first.data());
        for (std::size_t i = 0; i < run.count; ++i) {
            store_be(out + (4 * i), counter++);
        }
    } else if (block == 8) {
        auto counter = load_be<std::uint64_t>(run.first.data());
        for (std::size_t i = 0; i < run.count; ++i) {
            store_be(out + (8 * i), counter++);
        }
    } else if (block == 16) {
        const auto high = load_be<std::uint64_t>(run.first.data());
        auto low = load_be<std::uint64_t>(&run.first[8]);
        for (std::size_t i = 0; i < run.count; ++i) {
            store_be(out + (16 * i), high);
            store_be(out + (16 * i) + 8, low++);
        }
    } else {
        copy_bytes(run.first, out);
        for (std::size_t done = 1; done < run.count; done *= 2) {
            copy_bytes({out, std::min(done, run.count - done) * block}, out + (done * block));
        }
        auto low = load_be<std::uint32_t>(run.first.last(4).data());
        for (std::size_t i = 1; i <= run.count; ++i) {
            store_be(out + (block * i) - 4, low++);
        }
    }
}

using RunWriter = void(Run, Byte*);

void write_run_portable(Run run, Byte* out) { write_run(run, out); }

#if LANECRYPT_ASM
[[gnu::target("avx2")]] void write_run_avx2(Run run, Byte* out) { write_run(run, out); }
[[gnu::target("avx512bw")]] void write_run_avx512(Run run, Byte* out) { write_run(run, out); }
#endif

RunWriter* writer_for([[maybe_unused]] Features needs) {
#if LANECRYPT_ASM
    if (includes(needs, Features::avx512)) {
        return write_run_avx512;
    }
    if (includes(needs, Features::avx2)) {
        return write_run_avx2;
    }
#endif
    return write_run_portable;
}

class Ctr final : public Mode {
public:
    explicit Ctr(KeyedCipher& cipher)
        : Mode(cipher, Direction::encrypt), write_run_(writer_for(cipher.bulk_kernel().needs)) {}

    void process(const Byte* in, Byte* out, std::size_t size) override {
        const std::size_t whole = round_down(size, block_);
        if (kernel().counter != nullptr) {
            fused(in, out, whole);
        } else {
            through_buffer(in, out, whole);
        }
        finish_keystream(in, out, size);
    }

private:
    // How many blocks come before the low 32 bits wrap, or `most`.
    [[nodiscard]] std::size_t run_length(std::size_t most) const {
        const std::uint64_t lowest = load_be<std::uint32_t>(register_.data() + block_ - 4);
        return static_cast<std::size_t>(std::min<std::uint64_t>(most, 0x100000000 - lowest));
    }

    // A batch that wraps, or is short, goes through the buffer.
    void fused(const Byte* in, Byte* out, std::size_t size) {
        const std::size_t batch = kernel().batch_blocks();
        for (std::size_t at = 0; at < size;) {
            const std::size_t batches = run_length((size - at) / block_) / batch;
            if (batches > 0) {
                cipher_.counter(in + at, out + at, batches, register_.data());
                add_to_counter(register_.bytes(), batches * batch);
                at += batches * batch * block_;
            } else {
                through_buffer(in + at, out + at, std::min(size - at, batch * block_));
                at += batch * block_;
            }
        }
    }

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

    void write_counters(std::size_t count) {
        for (std::size_t done = 0; done < count;) {
            const Run run{register_.view(), run_length(count - done)};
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
    for (std::size_t at = counter.size(); at-- > 0;) {
        const std::uint64_t sum = counter[at] + (amount & 0xff);
        counter[at] = static_cast<Byte>(sum);
        amount = (amount >> 8) + (sum >> 8);
    }
}

} // namespace lanecrypt
