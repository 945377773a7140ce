// The ways in which passphrases and a file's salt may have reached the KDF, and the keys that they give.
#pragma once

#include "formats/openssl/foresight.hpp"
#include "formats/openssl/settings.hpp"

namespace lanecrypt::openssl {

// What is known of a file before any passphrase is tried.
struct Subject {
    const Stated& stated;
    std::vector<Bytes> salts; // its own, and any other that openssl may have made of the one given
    ByteView buffered;        // as Sample::peek gives it
    const Job& job;
    Foresight& foresight;
};

struct Attempt {
    const Kdf* kdf;
    const Reading* reading;
    std::size_t salt; // its index
    Secret derived;

    [[nodiscard]] bool is_plain() const { return reading->how.empty() && salt == 0; }
};

// A KDF, and how many bytes are wanted of it.
struct Demand {
    const Kdf* kdf;
    std::size_t size;

    // Rough nanoseconds for each passphrase.
    [[nodiscard]] double cost(Cap cap) const;
};

// What is to be done about an attempt, on the caller's thread. It is true if the search is over.
using Sequel = std::function<bool()>;
// Runs on any of several threads, each with its own number below `most_workers`. It gives null for a plain miss.
using Examine = std::function<Sequel(std::size_t worker, const std::shared_ptr<Attempt>& attempt)>;
inline constexpr std::size_t most_workers = 16;
inline constexpr std::size_t readings_at_once = 256;

// Derives for each reading and demand, in lanes, and runs the sequels in order until one is true. Returns which
// reading that was for. If the first is likely to fit, it is derived alone, which is quicker than a full set of lanes.
std::optional<std::size_t> make_attempts(const Subject& subject, std::span<const Reading> readings,
                                         std::span<const Demand> demands, bool first_is_likely, const Examine& examine);

// For the attempt that is chosen.
void note_attempt(const Subject& subject, const Attempt& attempt);

} // namespace lanecrypt::openssl
