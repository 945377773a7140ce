#include "formats/pkcs/pkcs.hpp"

#include "formats/common/choices.hpp"
#include "formats/common/pem.hpp"
#include "formats/pkcs/writer.hpp"

#include <openssl/core_names.h>
#include <openssl/err.h>

#include <algorithm>

namespace lanecrypt::pkcs {
namespace {

using Entry = KeyFile::Entry;

bool is_key(const Entry& entry) { return entry.kind == Entry::Kind::key; }

KeyFile read_file(Reader& input) {
    constexpr std::size_t usual_size = 64 * kibibyte;
    KeyFile file(input.take(input.peek(usual_size).size() < usual_size ? usual_size : KeyFile::largest_size + 1));
    if (!file.is_locked() && file.form != KeyFile::Form::pkcs12) {
        throw Refusal(Failure::data,
                      std::ranges::any_of(file.entries, is_key) ? "its private key isn't encrypted"
                                                                : "it holds no private key in PEM, PKCS #8 or PKCS #12",
                      {}, Cause::unrecognised);
    }
    return file;
}

// The key's own entry, or else the first that is locked.
const Entry* main_entry(const KeyFile& file) {
    const Entry* found = nullptr;
    for (const Entry& entry : file.entries) {
        if (entry.lock && (found == nullptr || (is_key(entry) && !is_key(*found)))) {
            found = &entry;
        }
    }
    return found;
}

bool stores_public_half(const Entry& entry, const EVP_PKEY& key) {
    const auto is = [&](const char* name) { return EVP_PKEY_is_a(&key, name) == 1; };
    int included = 1;
    EVP_PKEY_get_int_param(&key, OSSL_PKEY_PARAM_EC_INCLUDE_PUBLIC, &included);
    return is("RSA") || is("RSA-PSS") || (is("DSA") && !entry.is_pkcs8()) || (is("EC") && included != 0);
}

enum class Soundness : std::uint8_t { unknown, sound, damaged };

// Damage in the middle of a ciphertext changes only a number of the key. That shows if it also stores its public half.
Soundness soundness_of(const Entry& entry, WorkLimit& limit) {
    constexpr int largest_checked = 8192;
    const PrivateKey key = entry.private_key();
    if (!key) {
        return entry.is_pkcs8() ? Soundness::unknown : Soundness::damaged;
    }
    const int bits = EVP_PKEY_get_bits(key.get());
    if (!stores_public_half(entry, *key) || bits > largest_checked) {
        return Soundness::unknown;
    }
    const auto words = static_cast<std::uint64_t>(bits / 32);
    limit.spend(words * words * words / 2);
    const libcrypto::Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
        EVP_PKEY_CTX_new_from_pkey(libcrypto::library(), key.get(), nullptr));
    libcrypto::require(context != nullptr, "checking a key");
    const bool agrees = EVP_PKEY_pairwise_check(context.get()) == 1;
    ERR_clear_error();
    return agrees ? Soundness::sound : Soundness::damaged;
}

void check_keys(const KeyFile& file, WorkLimit& limit, const Job& job) {
    bool checked = file.form != KeyFile::Form::pkcs12;
    for (const Entry& entry : file.entries) {
        const Soundness soundness = is_key(entry) ? soundness_of(entry, limit) : Soundness::sound;
        if (soundness == Soundness::damaged) {
            job.doubt("the passphrase fits, but the key's numbers don't agree: it is damaged", "get a good copy");
        }
        checked = checked && soundness == Soundness::sound;
    }
    job.found.checked = checked;
    if (!checked) {
        job.require_no_check("this key file");
    }
}

// A key that a conversion has turned into PKCS #8 is still the same key.
Bytes essence_of(const KeyFile& file) {
    const DigestAlgorithm& sha256 = digest_named("sha256");
    Bytes hashes;
    for (const Entry& entry : file.entries) {
        const Secret key = is_key(entry) ? as_pkcs8(entry) : Secret();
        append(hashes, sha256.of(key.empty() ? entry.bytes.view() : key.view()));
    }
    return sha256.of(hashes);
}

void note_left_out(const KeyFile& file, const Job& job) {
    Container container{file.form, {}, file.has_other_text ? "text beside its keys and certificates" : ""};
    if (file.passed_over > 0) {
        container.still_left_out = counted(file.passed_over, "secret key") + " or the like";
        job.doubt({"it also holds ", container.still_left_out, ", which PEM has no place for"},
                  "keep the file, and open it with the program that wrote it");
    }
    for (const Entry& entry : file.entries) {
        container.attributes.push_back(entry.attributes);
    }
    job.found.left_out =
        container.still_left_out.empty() && file.has_names ? "the names of its entries" : container.still_left_out;
    job.found.container = std::move(container);
}

void decrypt(Reader& input, Sink& output, const Job& job, const SchemeChoice& choice, WorkLimit limit) {
    KeyFile file = read_file(input);
    if (const Entry* const entry = main_entry(file)) {
        const Scheme scheme = entry->lock->cipher.scheme_for(entry->lock->cipher.key_size);
        choice.note_ignored(scheme, job);
        job.found.cipher = scheme.cipher.name();
        job.found.kdf = entry->lock->derivation.kdf.name();
    }
    file.unlock(job, limit);
    job.found.checked = job.found.authenticated = file.mac_holds;
    if (!file.mac_holds) {
        check_keys(file, limit, job);
    }
    file.entries.sort([](const Entry& a, const Entry& b) { return is_key(a) && !is_key(b); });
    note_left_out(file, job);
    job.found.essence = essence_of(file);
    for (const Entry& entry : file.entries) {
        write_pem(entry.label, entry.bytes.view(), output);
    }
}

Decrypter decrypter(const Settings& settings, Keyring& /*keys*/) {
    return [choice = SchemeChoice::of(settings), limit = WorkLimit(kdf_memory_cap(settings))](
               Reader& input, Sink& output, const Job& job) { decrypt(input, output, job, choice, limit); };
}

Facts inspect(Reader& input) {
    const KeyFile file = read_file(input);
    const Entry* const entry = main_entry(file);
    std::string container = "pkcs12";
    if (file.form != KeyFile::Form::pkcs12) {
        container = entry->lock->derivation.kdf.family == Kdf::Family::evp ? "pem" : "pkcs8";
    }
    Facts facts{{"container", container},
                {"authenticated", file.mac.has_value()},
                {"integrity", file.mac ? concat("hmac-", file.mac->digest->name) : "none"},
                {"secret", "passphrase"}};
    if (entry != nullptr) {
        std::ranges::move(entry->lock->cipher.facts(), std::back_inserter(facts));
        facts.push_back({"kdf", entry->lock->derivation.kdf.name()});
    }
    const auto safe = std::ranges::find(file.entries, Entry::Kind::safe, &Entry::kind);
    if (safe != file.entries.end() && &*safe != entry) {
        facts.push_back({"certificate_cipher", safe->lock->cipher.facts().front().value});
    }
    return facts;
}

bool recognise(FileStart start) { return starts_as_pkcs12(start.bytes) || starts_as_encrypted_pkcs8(start.bytes); }

bool recognise_pem(FileStart text) {
    PemReader reader(text.bytes);
    for (std::string_view label; !(label = reader.find_block()).empty();) {
        const bool has_header = lower_case(without_blanks(reader.rest().substr(0, 80))).starts_with("proc-type:");
        if (text.named || label == "ENCRYPTED PRIVATE KEY" || (label.ends_with(KeyFile::pkcs8_label) && has_header)) {
            return true;
        }
    }
    return false;
}

} // namespace

const Format format{.name = "pkcs",
                    .suffix = ".p12",
                    .other_suffixes = ".pfx .p8 .pk8 .pem .key .der",
                    .recognise = recognise,
                    .armor = {.recognise = recognise_pem, .remove = keep_armor},
                    .decrypter = decrypter,
                    .encrypter = make_encrypter,
                    .inspect = inspect,
                    .holds_keys = true};

} // namespace lanecrypt::pkcs
