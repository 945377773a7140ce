#include "api/standard_streams.hpp"
#include "api/stream_task.hpp"
#include "formats/sealed/header.hpp"
#include "formats/sealed/sealed.hpp"
#include "keys/saved_text.hpp"

#include <lanecrypt/lanecrypt.hpp>

namespace lanecrypt::inline v1 {

struct Credential::State : Keyring {
    using Keyring::Keyring;
};

Credential Credential::key(ByteView bytes) {
    const auto state = std::make_shared<State>(Keyring::Kind::key, bytes);
    sealed::check_key(*state);
    return Credential(state);
}

Credential Credential::hex_key(std::string_view text) { return key(key_from(bytes_of(text), KeyEncoding::hex).view()); }

Credential Credential::passphrase(std::string_view text) {
    if (text.empty()) {
        throw Error(Failure::usage, "the passphrase is empty");
    }
    return Credential(std::make_shared<State>(Keyring::Kind::passphrase, bytes_of(text)));
}

struct CredentialAccess {
    static Keyring& keyring(const Credential& credential) { return *credential.state_; }
};

namespace {

void run(Purpose purpose, Settings settings, const Credential& credential, unsigned most_threads, Source& source,
         Sink& sink) {
    Keyring& keys = CredentialAccess::keyring(credential);
    settings.add(setting::format, std::string(sealed::format.name));
    const Operation operation({purpose, std::move(settings)}, keys, keys);
    ThreadBudget threads = budget_of(most_threads);
    StreamTask task(operation, source, sink, threads);
    operation.run(task);
}

void seal_into(Sink& sink, Source& source, const Credential& credential, const SealOptions& options) {
    Settings settings;
    settings.add(setting::cipher, options.cipher).add(setting::mode, options.mode);
    settings.add(setting::kdf_memory, concat(options.kdf_memory_mib)).add(sealed::kdf_time, concat(options.kdf_passes));
    settings.add(setting::encoding, options.armor ? "base64" : "binary");
    run(Purpose::encrypt, settings, credential, options.threads, source, sink);
}

void unseal_into(Sink& sink, Source& source, const Credential& credential, const UnsealOptions& options) {
    run(Purpose::decrypt, Settings().add(setting::max_kdf_memory, concat(options.max_kdf_memory_mib)), credential,
        options.threads, source, sink);
}

} // namespace

Bytes seal(ByteView plain, const Credential& credential, const SealOptions& options) {
    MemorySource source(plain);
    MemorySink sink;
    // Room for the header and the tags, so that a large result isn't copied as it grows.
    sink.bytes.reserve(plain.size() + (plain.size() / kibibyte) + 256);
    seal_into(sink, source, credential, options);
    return std::move(sink.bytes);
}

Bytes unseal(ByteView sealed, const Credential& credential, const UnsealOptions& options) {
    MemorySource source(sealed);
    MemorySink sink;
    sink.bytes.reserve(sealed.size());
    unseal_into(sink, source, credential, options);
    return std::move(sink.bytes);
}

void seal(std::istream& in, std::ostream& out, const Credential& credential, const SealOptions& options) {
    StreamSource source(in);
    StreamSink sink(out);
    seal_into(sink, source, credential, options);
    sink.finish();
}

void unseal(std::istream& in, std::ostream& out, const Credential& credential, const UnsealOptions& options) {
    StreamSource source(in);
    StreamSink sink(out);
    unseal_into(sink, source, credential, options);
    sink.finish();
}

} // namespace lanecrypt::inline v1
