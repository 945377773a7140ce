#include "keys/argon2.hpp"

#include "base/refusal.hpp"
#include "engine/gcrypt.hpp"
#include "stream/threads.hpp"

#include <sodium.h>

#include <array>

namespace lanecrypt {
namespace {

static_assert(argon2_salt_size == crypto_pwhash_SALTBYTES);

[[noreturn]] void refuse_memory(std::uint64_t kibibytes) {
    throw Refusal(Failure::io, {"can't get ", kibibytes / 1024, " MiB of memory for Argon2id"},
                  {"free some memory, or when encrypting lower ", setting::kdf_memory});
}

Secret in_one_lane(ByteView passphrase, ByteView salt, std::uint64_t kibibytes, std::uint32_t passes,
                   std::size_t size) {
    Secret key(size);
    const std::uint64_t memory = kibibytes * kibibyte;
    const char* const text = passphrase.empty() ? "" : reinterpret_cast<const char*>(passphrase.data());
    if (memory > crypto_pwhash_memlimit_max() ||
        crypto_pwhash(key.data(), size, text, passphrase.size(), salt.data(), passes, static_cast<std::size_t>(memory),
                      crypto_pwhash_ALG_ARGON2ID13) != 0) {
        refuse_memory(kibibytes);
    }
    return key;
}

// libgcrypt hands over a segment of each lane, and then waits for them all.
struct Segments {
    ThreadBudget& threads;
    gcry_kdf_job_fn_t compute = nullptr;
    std::array<void*, 256> waiting{};
    std::size_t count = 0;

    static int add(void* context, gcry_kdf_job_fn_t job, void* segment) {
        auto& self = *static_cast<Segments*>(context);
        self.compute = job;
        self.waiting[self.count++] = segment;
        return 0;
    }

    static int finish(void* context) {
        auto& self = *static_cast<Segments*>(context);
        const std::size_t total = std::exchange(self.count, 0);
        std::atomic<std::size_t> next = 0;
        const auto work = [&] {
            for (std::size_t index = next++; index < total; index = next++) {
                self.compute(self.waiting[index]);
            }
        };
        Helpers helpers(self.threads);
        for (std::size_t started = 1; started < total && helpers.start(std::ref(work));) {
            ++started;
        }
        work();
        return 0;
    }
};

} // namespace

Secret argon2id(ByteView passphrase, ByteView salt, Argon2Cost cost) {
    return in_one_lane(passphrase, salt, std::uint64_t{cost.mebibytes} * 1024, cost.passes, 32);
}

Secret argon2id(ByteView passphrase, ByteView salt, Argon2Lanes cost, std::size_t size, ThreadBudget& threads) {
    if (cost.lanes == 1) {
        return in_one_lane(passphrase, salt, cost.kibibytes, cost.passes, size);
    }
    // libgcrypt 1.10 counts the bytes in 32 bits, and would write past the end of too small a block.
    if (cost.kibibytes >= 4 * mebibyte) {
        throw Error(Failure::data, "libgcrypt can't run Argon2 in several lanes with 4 GiB or more");
    }
    gcrypt::start();
    const std::array<unsigned long, 4> parameters{static_cast<std::uint32_t>(size), cost.passes, cost.kibibytes,
                                                  cost.lanes};
    const Byte* const text = passphrase.empty() ? salt.data() : passphrase.data(); // it takes no null pointer
    gcry_kdf_hd_t opened = nullptr;
    const gcry_error_t error =
        gcry_kdf_open(&opened, GCRY_KDF_ARGON2, GCRY_KDF_ARGON2ID, parameters.data(), parameters.size(), text,
                      passphrase.size(), salt.data(), salt.size(), nullptr, 0, nullptr, 0);
    if (gcry_err_code(error) == GPG_ERR_ENOMEM) {
        refuse_memory(cost.kibibytes);
    }
    if (gcry_err_code(error) == GPG_ERR_INV_VALUE && passphrase.empty()) {
        throw Error(Failure::data, "this version of libgcrypt can't run Argon2 in several lanes on an empty passphrase",
                    "check the passphrase; if it is empty, use libgcrypt 1.12 or later");
    }
    gcrypt::require(error, "Argon2");
    const libcrypto::Owned<gcry_kdf_handle, gcry_kdf_close> handle(opened);
    Segments segments{threads};
    const gcry_kdf_thread_ops_t on_threads{&segments, Segments::add, Segments::finish};
    // Threads start anew for each quarter of a pass, which only a long lane pays for.
    gcrypt::require(gcry_kdf_compute(opened, cost.kibibytes / cost.lanes >= 4 * kibibyte ? &on_threads : nullptr),
                    "Argon2");
    Secret key(size);
    gcrypt::require(gcry_kdf_final(opened, size, key.data()), "Argon2");
    return key;
}

} // namespace lanecrypt
