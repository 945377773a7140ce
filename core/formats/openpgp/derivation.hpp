// From a passphrase to a key (RFC 9580, 3.7), for messages and for secret keys.
#pragma once

#include "formats/common/passphrases.hpp"
#include "formats/openpgp/fields.hpp"
#include "keys/s2k.hpp"

namespace lanecrypt::openpgp {

inline constexpr Habits gnupg_habits{.keeps_line = true};

struct Derivation {
    S2k s2k; // for Argon2, only its salt
    std::optional<Argon2Lanes> argon2{};

    static Derivation read(Fields& fields);
    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::uint64_t mebibytes() const { return argon2 ? (argon2->kibibytes + 1023ULL) / 1024 : 0; }
};

// Remembers recent results, so that files which share a salt share the cost. Any thread may call it.
class Deriver {
public:
    explicit Deriver(std::uint32_t memory_cap) : memory_cap_(memory_cap) {}

    [[nodiscard]] bool fits_memory(const Derivation& how) const { return how.mebibytes() <= memory_cap_; }
    void check_memory(const Derivation& how) const;
    // Refuses more Argon2 work, in MiB times passes, than a sealed file may ask for.
    void check_work(std::uint64_t work) const;

    Secret derive(const Derivation& how, ByteView passphrase, std::size_t size, ThreadBudget& threads);

private:
    struct Result {
        std::string parameters;
        Secret passphrase;
        Secret key;
    };

    std::uint32_t memory_cap_;
    std::mutex argon2_mutex_; // the cap is for the whole run
    std::mutex results_mutex_;
    std::deque<Result> results_;
};

} // namespace lanecrypt::openpgp
