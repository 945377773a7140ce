// From the secrets of a run to the key of a file.
#pragma once

#include "formats/age/key_text.hpp"

namespace lanecrypt::age {

// Reads the keyring's identity files once, for all files and threads. Keys of other kinds are left alone.
class Unlocker {
public:
    // Given recipients, it opens files only with their identities.
    Unlocker(Keyring& keys, std::uint32_t max_kdf_mebibytes, std::vector<Recipient> only = {});

    // Checks the header too.
    Secret file_key(const Header& header, const Job& job);
    // The public halves, for writing. A file that gives none is a usage error.
    std::vector<Recipient> own_recipients(Keyring& keys);
    // Whether one of the identities belongs to the recipients that it was given.
    [[nodiscard]] bool has_wanted_identity(Keyring& keys);
    [[nodiscard]] bool needs_passphrase() const { return !locked_.empty(); }

private:
    // An identity file that is itself an age file, under a passphrase. It is opened when no plain one fits.
    struct Locked {
        const Keyring::Entry* file;
        bool tried = false;
        Identities identities{};
        std::optional<Refusal> failure{};
    };

    const Locked& opened(Locked& locked, const Job& job);
    const Identities& opened_or_refused(Locked& locked, Keyring& keys);
    [[nodiscard]] bool is_wanted(const Identity& identity) const;
    [[nodiscard]] std::optional<Secret> by_any(const Identities& identities, const Header& header,
                                               const Job& job) const;
    Secret by_identity(const Header& header, const Job& job);
    [[nodiscard]] Secret by_passphrase(const Header& header, ScryptCost cost, const Job& job,
                                       std::string_view name = {}) const;
    [[noreturn]] void refuse_unmatched(const Header& header, Keyring& keys) const;

    std::uint32_t max_kdf_mebibytes_;
    std::vector<Recipient> only_;
    Identities plain_;
    std::vector<Locked> locked_;
    std::vector<std::string> useless_; // the names of the files with no age identity
    std::mutex mutex_;
};

} // namespace lanecrypt::age
