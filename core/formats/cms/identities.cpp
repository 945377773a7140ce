#include "formats/cms/identities.hpp"

namespace lanecrypt::cms {

Identities::Identities(Keyring& keys, WorkLimit limit) : limit_(limit) {
    for (const Keyring::Entry* const entry : keys.all(Keyring::Kind::identity)) {
        File& file = files_.emplace_back(File{printable(entry->origin)});
        if (!is_pkcs_key_file(entry->bytes.view())) {
            file.problem = file.origin + " holds no private key in PEM, DER or PKCS #12";
            continue;
        }
        try {
            file.locked = file.unread.emplace(entry->bytes.view()).is_locked();
        } catch (const Error& error) {
            file.problem = concat(file.origin, ": ", error.what());
        }
    }
}

void Identities::read_keys(File& file, const Job& job) {
    const std::scoped_lock lock(mutex_);
    if (!file.unread) {
        return;
    }
    try {
        WorkLimit limit = limit_;
        file.unread->unlock(job, limit, file.origin);
        for (const KeyFile::Entry& entry : file.unread->entries) {
            if (PrivateKey key = entry.kind == KeyFile::Entry::Kind::key ? entry.private_key() : nullptr) {
                file.keys.push_back(std::move(key));
            }
        }
        file.problem = file.keys.empty() ? file.origin + " holds no private key that libcrypto can read" : "";
    } catch (const Error& error) {
        if (error.failure() != Failure::key && error.failure() != Failure::data) {
            throw;
        }
        file.problem = concat(file.origin, ": ", error.what());
    }
    file.unread.reset();
}

bool Identities::try_each(const Job& job, bool locked, const Opens& opens) {
    for (File& file : files_) {
        if (file.locked != locked) {
            continue;
        }
        read_keys(file, job);
        for (const PrivateKey& key : file.keys) {
            if (opens(*key)) {
                job.found.secret = file.origin;
                return true;
            }
        }
    }
    return false;
}

std::string Identities::problems() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> all;
    for (const File& file : files_) {
        if (!file.problem.empty()) {
            all.push_back(file.problem);
        }
    }
    return join(all, "; ");
}

} // namespace lanecrypt::cms
