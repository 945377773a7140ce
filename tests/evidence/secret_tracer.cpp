// Runs under Valgrind. Memcheck reports any branch or address that depends on undefined bytes, so marking the key and
// the data as undefined turns it into a detector of timing leaks.
#include "engine/keyed_cipher.hpp"
#include "engine/registry.hpp"
#include "keys/lanes/kernel.hpp"
#include "measure/kernel_check.hpp"

#include <valgrind/memcheck.h>

#include <algorithm>
#include <iostream>

using namespace lanecrypt;

namespace {

Bytes secret_bytes(std::size_t size) {
    Bytes bytes = test_pattern(size, size);
    VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size());
    return bytes;
}

// The schedule in both directions, and every entry point of the kernel, on two batches and a tail.
void exercise(const Cipher& cipher, const Kernel& kernel, std::size_t key_size) {
    KeyedCipher keyed(CipherSpec::usual(cipher), kernel);
    keyed.set_key(secret_bytes(key_size));
    keyed.restart_stream(Bytes(cipher.stream_iv_size));
    const std::size_t count = (2 * kernel.batch_blocks()) + 1;
    const Bytes in = secret_bytes(count * cipher.block_size);
    const Byte* const mask = cipher.is_stream() ? nullptr : in.data();
    Bytes out(in.size());
    if (kernel.encrypt != nullptr) {
        for (const Direction direction : {Direction::encrypt, Direction::decrypt}) {
            keyed.crypt(direction, {in.data(), out.data(), count});
            keyed.crypt(direction, {in.data(), out.data(), count, mask, mask});
        }
    }
    if (kernel.chain != nullptr) {
        keyed.chain(in.data(), out.data(), count, secret_bytes(cipher.block_size).data());
    }
    if (kernel.counter != nullptr) {
        keyed.counter(in.data(), out.data(), 2, Bytes(cipher.block_size).data());
    }
}

bool leaks(const Cipher& cipher, const Kernel& kernel) {
    VALGRIND_PRINTF("%s on %s\n", std::string(cipher.name).c_str(), std::string(kernel.name).c_str());
    const auto errors_before = VALGRIND_COUNT_ERRORS;
    exercise(cipher, kernel, cipher.key_sizes.usual);
    if (kernel.timing == Timing::constant) {
        exercise(cipher, kernel, cipher.key_sizes.least);
        exercise(cipher, kernel, cipher.key_sizes.most);
    }
    return VALGRIND_COUNT_ERRORS != errors_before;
}

bool leaks(const hash_lanes::HashKernel& kernel) {
    const auto errors_before = VALGRIND_COUNT_ERRORS;
    std::vector<hash_lanes::Chain> chains(kernel.lanes);
    VALGRIND_MAKE_MEM_UNDEFINED(chains.data(), chains.size() * sizeof(hash_lanes::Chain));
    kernel.run(chains.data(), 3, 8);
    return VALGRIND_COUNT_ERRORS != errors_before;
}

struct Tally {
    std::size_t clean = 0;
    std::size_t caught = 0;
    std::size_t failed = 0;

    static constexpr std::string_view beyond_valgrind = "skipped: Valgrind lacks its instructions";

    std::string_view judge_claim(bool found) {
        ++(found ? failed : clean);
        return found ? "FAILED: it claims constant time, but leaks" : "constant-time";
    }

    std::string_view judge(const hash_lanes::HashKernel& kernel) {
        return Cap{}.permits(kernel.needs) ? judge_claim(leaks(kernel)) : beyond_valgrind;
    }

    std::string_view judge(const Cipher& cipher, const Kernel& kernel) {
        if (!cipher.available()) {
            return "skipped: its library lacks it";
        }
        if (!kernel.runs_under(Cap{})) {
            return beyond_valgrind;
        }
        if (kernel.timing == Timing::library) {
            return "skipped: libcrypto's code";
        }
        const bool found = leaks(cipher, kernel);
        if (kernel.timing == Timing::constant) {
            return judge_claim(found);
        }
        caught += found ? 1 : 0;
        return found ? "leaks, as listed" : "listed as variable, but no leak was seen";
    }
};

} // namespace

int main() {
    Tally tally;
    for (const Cipher* cipher : all_ciphers()) {
        for (const Kernel& kernel : cipher->kernels) {
            std::cout << cipher->name << " on " << kernel.name << ": " << tally.judge(*cipher, kernel) << '\n';
        }
    }
    for (const hash_lanes::HashKernel& kernel : hash_lanes::all_kernels()) {
        std::cout << kernel.digest << " chains on " << kernel.name << ": " << tally.judge(kernel) << '\n';
    }
    std::cout << tally.clean << " constant-time, " << tally.caught << " leak as listed, " << tally.failed
              << " failed\n";
    // If the table kernels look clean too, the method isn't working.
    return tally.failed == 0 && tally.clean > 0 && tally.caught > 0 ? 0 : 1;
}
