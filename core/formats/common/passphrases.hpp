// The one way to try a run's secrets on a file: each of them, first those that fitted last, and then the prompt again.
// Other tools make other bytes of the same passphrase, so each is tried in every reading that their files may need.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

// What a tool does. Any tool may also have been given the passphrase in Latin-1, or with its accents composed.
struct Habits {
    bool keeps_line = false;           // a file's byte-order mark and CR count, and a zero byte ends the line
    bool normalises = false;           // to NFC
    std::array<std::size_t, 2> cuts{}; // lengths at which it stops reading a file's line; 0 for none
    bool exact = false;                // try no other encoding
};

struct Reading {
    Secret bytes;
    std::string how;       // empty for the plain one; else as in "with a CR after it"
    bool as_saved = true;  // another tool would read just this from the same file
    std::size_t index = 0; // of its passphrase in the keyring
};

// What passphrases are tried on.
struct Lock {
    std::string_view user; // what needs one, as in "an age file"
    Habits habits{};
    std::string_view name{}; // for the prompt, if it is a private key and not the job's file
    bool may_ask_again = true;
};

// One way of trying, such as one KDF. Every passphrase goes through a round before any goes through the next.
struct Round {
    // Which of these opens it, if any.
    std::function<std::optional<std::size_t>(std::span<const Reading>)> fits;
    std::size_t batch = 1;    // the most that `fits` is given at once
    double weight = 1;        // what a reading costs, compared with the other rounds
    bool only_recent = false; // just the passphrases that have opened something
};

using Opens = std::function<bool(ByteView secret)>;

// Each is false if nothing fits, and a usage error if there is no secret of the kind. What fits is noted in the job's
// findings. They tell the cost of a long list, and their progress.
bool try_passphrases(const Job& job, const Lock& lock, const Opens& opens);
bool try_passphrases(const Job& job, const Lock& lock, std::span<const Round> rounds);
bool try_keys(const Job& job, std::string_view user, const Opens& opens);

// The more secrets are tried, the likelier one fits by luck. A weak check must show this many more bits of evidence.
double bits_to_choose(Keyring& keys, Keyring::Kind kind = Keyring::Kind::passphrase);

// For a writer: a usage error if `tool`, given the same passphrase file, would take other bytes from it.
void check_read_alike(Keyring& keys, std::string_view tool, Habits habits);

} // namespace lanecrypt
