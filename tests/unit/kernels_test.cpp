// Walks the registry, so a new kernel is tested as soon as it has a row.
#include "catch.hpp"
#include "engine/keyed_cipher.hpp"
#include "kernel_walk.hpp"
#include "measure/selftest.hpp"

#include <algorithm>
#include <array>

using namespace lanecrypt;
using namespace lanecrypt::test;

namespace {

struct Trial {
    CipherSpec spec;
    Bytes key;
    Bytes iv;

    static Trial drawn(const Cipher& cipher, Random& random) {
        const auto pick = [&](const Range& range) {
            const std::size_t steps = (range.most - range.least) / range.step;
            const std::array choices{range.least, range.most, range.usual,
                                     range.least + (range.step * random.below(steps + 1))};
            return choices.at(random.below(choices.size()));
        };
        return {{&cipher, static_cast<unsigned>(pick(cipher.rounds))},
                random.bytes(pick(cipher.key_sizes)),
                random.bytes(cipher.stream_iv_size)};
    }

    [[nodiscard]] Bytes by_reference(Direction direction, Bytes data) const {
        spec.cipher->reference({key, spec.rounds, iv}, direction, data);
        return data;
    }

    // In two calls, on buffers that start anywhere in a cache line.
    [[nodiscard]] Bytes by_kernel(const Kernel& kernel, Direction direction, const Bytes& data, Random& random) const {
        KeyedCipher keyed(spec, kernel);
        keyed.set_key(key);
        keyed.restart_stream(iv);
        Bytes source(data.size() + 64);
        Bytes target(data.size() + 64);
        Byte* const in = source.data() + random.below(64);
        Byte* const out = random.below(2) == 0 ? in : target.data() + random.below(64);
        copy_bytes(data, in);
        const std::size_t count = data.size() / spec.block_size();
        const std::size_t first = random.below(2) == 0 ? count : random.below(count + 1);
        const std::size_t split = first * spec.block_size();
        keyed.crypt(direction, {in, out, first});
        keyed.crypt(direction, {in + split, out + split, count - first});
        return {out, out + data.size()};
    }
};

void check_both_ways(const Trial& trial, const Kernel& kernel, const Bytes& plain, Random& random) {
    const Bytes encrypted = trial.by_reference(Direction::encrypt, plain);
    CHECK((trial.by_kernel(kernel, Direction::encrypt, plain, random) == encrypted));
    CHECK((trial.by_kernel(kernel, Direction::decrypt, encrypted, random) == plain));
}

const Kernel& working_kernel() { return parse_cipher("des").cipher->kernels.back(); }

// Right in every lane that a published answer reaches.
void wrong_in_last_lane(void* context, const Byte* in, Byte* out, std::size_t batches, const Byte* before,
                        const Byte* after) {
    working_kernel().encrypt(context, in, out, 64 * batches, before, after);
    out[504] ^= 1;
}

} // namespace

TEST_CASE("every kernel equals the reference on random keys, lengths, alignments and splits", "[kernels]") {
    Random random(1);
    for_each_kernel([&](const Cipher& cipher, const Kernel& kernel) {
        if (kernel.encrypt == nullptr) {
            return;
        }
        const std::size_t batch = cipher.is_stream() ? 1024 : kernel.batch_blocks();
        for (const std::size_t count : {std::size_t{0}, std::size_t{1}, batch - 1, batch, batch + 1, 2 * batch,
                                        random.below((3 * batch) + 40), random.below((3 * batch) + 40)}) {
            const Trial trial = Trial::drawn(cipher, random);
            CAPTURE(count, trial.spec.rounds, trial.key.size());
            check_both_ways(trial, kernel, random.bytes(count * cipher.block_size), random);
        }
    });
}

TEST_CASE("every sequential kernel chains as the reference does, in pieces and in place", "[kernels]") {
    Random random(2);
    for_each_kernel([&](const Cipher& cipher, const Kernel& kernel) {
        for (int attempt = 0; attempt < 6 && kernel.chain != nullptr; ++attempt) {
            const Trial trial = Trial::drawn(cipher, random);
            const std::size_t block = cipher.block_size;
            const std::size_t count = 1 + random.below(9);
            Bytes state = random.bytes(block);
            Bytes data = random.bytes(count * block);
            Bytes wanted;
            Bytes previous = state;
            for (std::size_t at = 0; at < data.size(); at += block) {
                xor_bytes(previous.data(), previous.data(), &data[at], block);
                previous = trial.by_reference(Direction::encrypt, previous);
                append(wanted, previous);
            }
            KeyedCipher keyed(trial.spec, kernel);
            keyed.set_key(trial.key);
            const std::size_t first = random.below(count);
            keyed.chain(data.data(), data.data(), first, state.data());
            keyed.chain(&data[first * block], &data[first * block], count - first, state.data());
            CHECK(data == wanted);
            CHECK(state == previous);
        }
    });
}

// A random key has a zero subkey once in 2,000, and a round trip in CTR would hide the fault.
TEST_CASE("IDEA multiplies 0, 1, 0x8000 and 0xffff as the reference does", "[kernels]") {
    Random random(3);
    const auto edge_words = [&](std::size_t size) {
        constexpr std::array<std::uint16_t, 6> edges{0, 0, 1, 0x8000, 0xffff, 2};
        Bytes bytes(size);
        for (std::size_t at = 0; at < size; at += 2) {
            store_be(&bytes[at], edges.at(random.below(edges.size())));
        }
        return bytes;
    };
    for_each_kernel([&](const Cipher& cipher, const Kernel& kernel) {
        for (int attempt = 0; attempt < 40 && cipher.name == "idea"; ++attempt) {
            const Bytes key = attempt < 2 ? Bytes(16, attempt == 0 ? 0 : 0xff) : edge_words(16);
            check_both_ways({CipherSpec::usual(cipher), key, {}}, kernel, edge_words(1024), random);
        }
    });
}

TEST_CASE("a new key replaces every trace of the old schedule") {
    Random random(4);
    for (const Cipher* cipher : all_ciphers()) {
        CAPTURE(cipher->name);
        const CipherSpec spec = CipherSpec::usual(*cipher);
        KeyedCipher keyed(spec, Cap{});
        for (int attempt = 0; attempt < 3; ++attempt) {
            Trial trial = Trial::drawn(*cipher, random);
            trial.spec = spec;
            const Bytes plain = random.bytes(530 * cipher->block_size);
            Bytes out(plain.size());
            keyed.set_key(trial.key);
            keyed.restart_stream(trial.iv);
            keyed.crypt(Direction::encrypt, {plain.data(), out.data(), 530});
            CHECK((out == trial.by_reference(Direction::encrypt, plain)));
        }
    }
}

TEST_CASE("the engine keeps under the cap, and never chooses a kernel kept for comparison") {
    for (const Cipher* cipher : all_ciphers()) {
        for (const Cap cap : {cap_named("portable"), cap_named("mmx"), cap_named("sse2"), cap_named("avx2"), Cap{}}) {
            const KeyedCipher keyed(CipherSpec::usual(*cipher), cap);
            for (const Kernel* kernel : {&keyed.bulk_kernel(), &keyed.chain_kernel(), &keyed.step_kernel(1),
                                         &keyed.step_kernel(3), &keyed.step_kernel(64)}) {
                CAPTURE(kernel->name);
                CHECK(kernel->runs_under(cap));
                CHECK_FALSE(kernel->comparison_only);
            }
        }
    }
}

TEST_CASE("a demand for constant time gets only such kernels, with the same results, or is refused") {
    Random random(5);
    for (const Cipher* cipher : all_ciphers()) {
        for (Cap cap : {cap_named("portable"), Cap{}}) {
            CAPTURE(cipher->name, cap.name());
            const Trial trial = Trial::drawn(*cipher, random);
            KeyedCipher fastest(trial.spec, cap);
            cap.constant_time = true;
            const auto fit = [&](const Kernel& kernel) {
                return kernel.eligible_under(cap) && is_constant_time(*cipher, kernel);
            };
            if (std::ranges::none_of(cipher->kernels, fit)) {
                CHECK(fails_with(Failure::usage, trial.spec.name() + " has no constant-time kernel",
                                 [&] { const KeyedCipher refused(trial.spec, cap); }));
                continue;
            }
            KeyedCipher keyed(trial.spec, cap);
            for (const Kernel* kernel : {&keyed.bulk_kernel(), &keyed.chain_kernel(), &keyed.step_kernel(1)}) {
                CHECK((fit(*kernel) && kernel->timing != Timing::variable));
            }
            const auto chained = [&](KeyedCipher& with) {
                Bytes data(3 * cipher->block_size, 7);
                with.set_key(trial.key);
                with.chain(data.data(), data.data(), 3, Bytes(cipher->block_size, 9).data());
                return data;
            };
            CHECK((cipher->is_stream() || chained(keyed) == chained(fastest)));
        }
    }
    const Kernel library{.name = "library", .timing = Timing::library};
    CHECK_FALSE(is_constant_time({.name = "camellia-128"}, library));
    CHECK(is_constant_time({.name = "aes-128"}, library) == has_aes_instructions());
}

TEST_CASE("a cipher that its library lacks is refused by name, and skipped by the self-test") {
    Cipher cipher = *parse_cipher("des").cipher;
    const Library lacking{"libsome", [] { return false; }};
    cipher.library = &lacking;
    CHECK_FALSE(can_run(cipher, Cap{}));
    CHECK(fails_with(Failure::usage, "des is unavailable: the installed libsome",
                     [&] { const KeyedCipher refused(CipherSpec::usual(cipher), Cap{}); }));
    SelftestReport report;
    report.check_cipher(cipher, Cap{});
    CHECK(report.text().ends_with("0 passed, 0 failed, 1 skipped\n"));
}

TEST_CASE("the self-test fails on a kernel that is wrong only in its last lane") {
    Cipher cipher = *parse_cipher("des").cipher;
    Kernel broken = working_kernel();
    broken.name = "broken";
    broken.lanes = 64;
    broken.chain = nullptr;
    broken.encrypt = broken.decrypt = wrong_in_last_lane;

    SelftestReport report;
    report.check_cipher(cipher, cap_named("portable"));
    REQUIRE(report.passed());
    cipher.kernels = {&broken, 1};
    report.check_cipher(cipher, cap_named("portable"));
    CHECK_FALSE(report.passed());
    CHECK(report.text().find("FAILED   des on broken: wrong encryption of full batches") != std::string::npos);
}

TEST_CASE("the engine refuses assembly that fails its known answer, and a cap gets round it") {
    Kernel portable = working_kernel();
    portable.comparison_only = false;
    Kernel broken = portable;
    broken.name = "broken";
    broken.needs = Features::mmx;
    broken.lanes = 64;
    broken.chain = nullptr;
    broken.encrypt = broken.decrypt = wrong_in_last_lane;
    if (!broken.runs_under(Cap{})) {
        WARN("skipped: this build has no assembly");
        return;
    }
    const std::array kernels{broken, portable};
    Cipher cipher = *parse_cipher("des").cipher;
    cipher.kernels = kernels;
    for (int attempt = 0; attempt < 2; ++attempt) {
        CHECK(fails_with(Failure::io, "the kernel broken gives a wrong answer",
                         [&] { const KeyedCipher refused(CipherSpec::usual(cipher), Cap{}); }));
    }
    CHECK(&KeyedCipher(CipherSpec::usual(cipher), cap_named("portable")).bulk_kernel() == &kernels.back());
}
