#include "api/credential.hpp"

#include "codec/saved_text.hpp"
#include "formats/sealed/header.hpp"

namespace lanecrypt::inline v1 {

struct Credential::State : Keyring {
    using Keyring::Keyring;
};

Credential Credential::key(ByteView bytes) {
    const auto state = std::make_shared<State>(Keyring::Kind::key, bytes);
    sealed::check_secret(*state, std::nullopt);
    return Credential(state);
}

Credential Credential::hex_key(std::string_view text) { return key(key_from(bytes_of(text), KeyEncoding::hex).view()); }

Credential Credential::passphrase(std::string_view text) {
    if (text.empty()) {
        throw Error(Failure::usage, "the passphrase is empty");
    }
    return Credential(std::make_shared<State>(Keyring::Kind::passphrase, bytes_of(text)));
}

Keyring& CredentialAccess::keyring(const Credential& credential) { return *credential.state_; }

} // namespace lanecrypt::inline v1
