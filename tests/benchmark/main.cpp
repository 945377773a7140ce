// peer-benchmark MILLISECONDS CIPHER...: times lanecrypt and the other libraries in turns, on one core.
// Prints a line for each: cipher, mode, direction, contender, kernel, MB/s. With no arguments, prints their versions.
#include "base/text.hpp"
#include "engine/registry.hpp"
#include "measure/kernel_check.hpp"
#include "measure/throughput.hpp"
#include "peers.hpp"

#include <array>
#include <iostream>

namespace lanecrypt::benchmark {
namespace {

constexpr std::array libraries{&botan, &cryptopp, &gcrypt, &mcrypt, &openssl};

class TimedPeer final : public Timed {
public:
    TimedPeer(Peer peer, std::size_t block_size) : peer_(std::move(peer)), size_(round_down(buffer_size, block_size)) {}

    std::size_t run(const Byte* in, Byte* out) override {
        peer_(in, out, size_);
        return size_;
    }

private:
    Peer peer_;
    std::size_t size_;
};

// Each addition waits for the last, so their rate is the core's true clock, which the time-stamp counter isn't.
class CoreClock final : public Timed {
public:
    std::size_t run(const Byte* in, Byte* /*out*/) override {
        std::uint64_t sum = 0;
#pragma GCC unroll 16
        for (std::size_t i = 0, step = *in; i < buffer_size; ++i) {
            sum += step;
            asm volatile("" : "+r"(sum));
        }
        return buffer_size;
    }
};

#if LANECRYPT_ASM
// Independent additions, so their rate is all that the vector ports give, at the clock that they then get.
class Peak512 final : public Timed {
public:
    [[gnu::target("avx512bw")]] std::size_t run(const Byte* /*in*/, Byte* /*out*/) override {
        for (std::size_t i = 0; i < buffer_size; i += 32) {
            asm volatile(".rept 32\n vpaddw %%zmm17, %%zmm17, %%zmm16\n .endr" : : : "xmm16");
        }
        return buffer_size;
    }
};

class Peak256 final : public Timed {
public:
    std::size_t run(const Byte* /*in*/, Byte* /*out*/) override {
        for (std::size_t i = 0; i < buffer_size; i += 32) {
            asm volatile(".rept 32\n vpaddw %%ymm1, %%ymm1, %%ymm0\n .endr" : : : "xmm0");
        }
        asm volatile("vzeroupper");
        return buffer_size;
    }
};
#endif

struct Contender {
    std::string label;
    std::unique_ptr<Timed> timed;
};

// Those that differ on this CPU.
std::vector<Cap> caps() {
    std::vector<Cap> found;
    for (const std::string_view name : {"avx512", "avx2", "portable"}) {
        if (cap_named(name).name() == name) {
            found.push_back(cap_named(name));
        }
    }
    return found;
}

// A ratio means something only if both sides did the same work.
void check_same_output(const Operation& operation, const Peer& peer, std::string_view name) {
    const Bytes in = test_pattern(round_down(4096, operation.block_size()), 1);
    Bytes theirs = in;
    peer(in.data(), theirs.data(), in.size());
    Bytes ours(in.size());
    MessageCipher cipher(operation.scheme, operation.direction, Cap{});
    cipher.set_key(operation.key);
    cipher.start(operation.iv);
    cipher.update(in, ours.data());
    if (ours != theirs) {
        throw std::runtime_error(concat(name, " and lanecrypt differ on ", operation.scheme.name()));
    }
}

void add_contenders(CipherSpec cipher, ModeKind mode, Direction direction, std::vector<Contender>& contenders) {
    const Scheme scheme = Scheme::checked(cipher, ModeSpec{mode}, Padding::none);
    const Operation operation{scheme, direction, test_pattern(cipher.cipher->key_sizes.usual, 2),
                              test_pattern(scheme.usual_iv_size(), 3)};
    const std::string label =
        concat(cipher.name(), "\t", scheme.mode.name(), operation.encrypts() ? "\tencrypt\t" : "\tdecrypt\t");
    for (const Cap cap : caps()) {
        auto ours = std::make_unique<Workload>(scheme, direction, cap);
        const std::string kernel(ours->kernel().name);
        contenders.push_back({concat(label, cap.name(), "\t", kernel), std::move(ours)});
    }
    for (const PeerLibrary* library : libraries) {
        if (Peer peer = library->start(operation)) {
            check_same_output(operation, peer, library->name);
            contenders.push_back({concat(label, library->name, "\t-"),
                                  std::make_unique<TimedPeer>(std::move(peer), cipher.block_size())});
        }
    }
}

void add_many_messages(CipherSpec cipher, std::vector<Contender>& contenders) {
    auto ours = std::make_unique<ManyMessages>(Scheme::checked(cipher, ModeSpec{ModeKind::cbc}, Padding::none),
                                               Direction::encrypt, Cap{}, 2048);
    const std::string label = concat(cipher.name(), "\tcbc-2048\tencrypt\t", Cap{}.name(), "\t", ours->kernel().name);
    contenders.push_back({label, std::move(ours)});
}

void measure(CipherSpec cipher, std::chrono::milliseconds duration) {
    std::vector<Contender> contenders;
    if (cipher.cipher->is_stream()) {
        add_contenders(cipher, ModeKind::stream, Direction::encrypt, contenders);
    } else {
        for (const ModeKind mode : {ModeKind::ecb, ModeKind::ctr, ModeKind::cbc}) {
            add_contenders(cipher, mode, Direction::encrypt, contenders);
        }
        for (const ModeKind mode : {ModeKind::cbc, ModeKind::cfb}) {
            add_contenders(cipher, mode, Direction::decrypt, contenders);
        }
        add_many_messages(cipher, contenders);
    }
    contenders.push_back({cipher.name() + "\t-\t-\tclock\t-", std::make_unique<CoreClock>()});
#if LANECRYPT_ASM
    if (Cap{}.permits(Features::avx512)) {
        contenders.push_back({cipher.name() + "\t-\tpeak\tavx512\t-", std::make_unique<Peak512>()});
    }
    if (Cap{}.permits(Features::avx2)) {
        contenders.push_back({cipher.name() + "\t-\tpeak\tavx2\t-", std::make_unique<Peak256>()});
    }
#endif
    std::vector<Timed*> timed;
    timed.reserve(contenders.size());
    for (const Contender& contender : contenders) {
        timed.push_back(contender.timed.get());
    }
    time_in_turns(timed, duration);
    for (const Contender& contender : contenders) {
        std::cout << contender.label << '\t' << contender.timed->mb_per_s() << '\n';
    }
}

} // namespace
} // namespace lanecrypt::benchmark

int main(int argc, char** argv) {
    try {
        if (argc == 1) {
            for (const auto* library : lanecrypt::benchmark::libraries) {
                std::cout << library->name << ' ' << library->version() << '\n';
            }
        }
        for (int i = 2; i < argc; ++i) {
            lanecrypt::benchmark::measure(lanecrypt::parse_cipher(argv[i]),
                                          std::chrono::milliseconds(std::stoi(argv[1])));
        }
        return argc == 2 ? 2 : 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
