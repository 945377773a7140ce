// The private keys of a run. A file of them is unlocked once, and only when the others haven't served.
#pragma once

#include "formats/common/key_file.hpp"

namespace lanecrypt::cms {

class Identities {
public:
    using Opens = std::function<bool(EVP_PKEY& key)>;

    Identities(Keyring& keys, WorkLimit limit);

    // Tries the keys of the files that need a passphrase, or of those that don't.
    bool try_each(const Job& job, bool locked, const Opens& opens);
    // Why some files gave no key. Empty if all did.
    std::string problems();

private:
    struct File {
        std::string origin;
        std::optional<KeyFile> unread{};
        bool locked = false;
        std::vector<PrivateKey> keys{};
        std::string problem{};
    };

    void read_keys(File& file, const Job& job);

    WorkLimit limit_;
    std::mutex mutex_;
    std::list<File> files_;
};

} // namespace lanecrypt::cms
