#include "formats/openpgp/openpgp.hpp"

#include "formats/common/replay.hpp"
#include "formats/openpgp/armor.hpp"
#include "formats/openpgp/contents.hpp"
#include "formats/openpgp/recognise.hpp"
#include "formats/openpgp/session_key.hpp"
#include "formats/openpgp/writer.hpp"

namespace lanecrypt::openpgp {
namespace {

constexpr std::string_view without_mdc = "an OpenPGP message without an MDC";
constexpr std::string_view no_cipher = "none";

std::optional<Unencrypted> unencrypted_in(const Envelope& envelope, Reader& data) {
    return envelope.chunks ? std::nullopt : Unencrypted::of(data, envelope.has_mdc);
}

struct Run {
    Run(const Settings& settings, Keyring& keys)
        : secrets(settings, keys), unauthenticated_allowed(settings.has(allow_unauthenticated)) {}

    Secrets secrets;
    bool unauthenticated_allowed;
};

class Message {
public:
    Message(Run& run, Reader& input, const Job& job)
        : run_(run), input_(input), job_(job), envelope_(Envelope::read(input)), search_(run.secrets, envelope_, job) {}

    void decrypt(Sink& output) {
        if (!envelope_.has_check()) {
            require_consent();
        }
        const bool checks_at_end = envelope_.has_mdc || (envelope_.chunks && !envelope_.chunks->fits_memory());
        std::optional<Replay> replay;
        if (checks_at_end && !output.is_provisional() && !job_.policy.verifying && !job_.policy.salvaging) {
            replay.emplace(input_);
        }
        std::optional<Ciphertext> ciphertext(std::in_place, replay ? static_cast<Source&>(*replay) : input_,
                                             envelope_.length);
        const auto key = unlock(*ciphertext);
        if (!key) {
            release_unencrypted(*ciphertext, output);
            return;
        }
        if (replay) {
            NullSink nowhere;
            decipher(*key, *ciphertext, nowhere, false);
            replay->rewind();
            ciphertext.emplace(*replay, envelope_.length);
        }
        unpack(output, [&](Sink& packets) { decipher(*key, *ciphertext, packets, replay.has_value()); });
        job_.found.checked = job_.found.authenticated = envelope_.has_check();
    }

private:
    void require_consent() const {
        job_.require_no_check(without_mdc);
        if (!run_.unauthenticated_allowed && envelope_.is_bare()) {
            throw Refusal(
                Failure::data, "it looks like a PGP 2 message, which has no integrity check (MDC)",
                {"give ", allow_unauthenticated, " to open it, or ", setting::raw, " if it is bare ciphertext"});
        }
        if (!run_.unauthenticated_allowed) {
            throw Refusal(Failure::data, "the message has no integrity check (MDC), or was stripped of it",
                          {"if you trust where it has been, give ", allow_unauthenticated});
        }
    }

    // Empty if the message needs none.
    std::optional<SessionKey> unlock(Ciphertext& ciphertext) {
        unencrypted_ = unencrypted_in(envelope_, ciphertext.reader());
        if (unencrypted_ && unencrypted_->is_proven) {
            return std::nullopt;
        }
        try {
            SessionKey key = search_.find(ciphertext.reader());
            job_.found.cipher = key.cipher->name;
            if (envelope_.chunks) {
                job_.notes.detail(concat(key.cipher->name, "-", envelope_.chunks->mode->name, " in chunks of ",
                                         counted(envelope_.chunks->chunk_size, "byte")));
            } else {
                run_.secrets.choice.note_ignored(key.cipher->in_cfb(), job_);
            }
            return key;
        } catch (const Error&) {
            ciphertext.refuse_if_cut();
            if (!unencrypted_) {
                throw;
            }
            return std::nullopt;
        }
    }

    void release_unencrypted(Ciphertext& data, Sink& output) const {
        job_.found.cipher = no_cipher;
        job_.doubt("it was never encrypted: it holds its plaintext in the clear, as PostgreSQL's pgcrypto writes it "
                   "when OpenSSL lacks the cipher",
                   "anybody could have read or written it, so treat it as exposed");
        job_.require_no_check("an unencrypted message");
        unpack(output, [&](Sink& packets) {
            unencrypted_.value().copy_packets(data.reader(), envelope_.has_mdc, packets);
            data.finish();
        });
    }

    void unpack(Sink& output, const std::function<void(Sink&)>& produce) const {
        unpack_contents(output, job_, {envelope_.has_check(), input_.size().value_or(0)}, produce);
    }

    void decipher(const SessionKey& key, Ciphertext& ciphertext, Sink& packets, bool known_good) const {
        bool holds = true;
        if (envelope_.chunks) {
            holds = decipher_chunks(*envelope_.chunks, key.key.view(), ciphertext, packets, job_);
        } else if (envelope_.has_mdc) {
            holds = decipher_with_mdc(key, ciphertext, packets, job_, known_good);
        } else {
            decipher_without_mdc(key, ciphertext.reader(), packets, job_);
        }
        if (holds || job_.policy.salvaging) {
            ciphertext.finish();
        }
        ciphertext.refuse_if_cut();
        if (!holds) {
            throw Error(Failure::data,
                        concat("the message fails its integrity check (", envelope_.has_mdc ? "MDC" : "AEAD",
                               "): it is damaged or was tampered with"),
                        "get a good copy");
        }
    }

    Run& run_;
    Reader& input_;
    const Job& job_;
    Envelope envelope_;
    KeySearch search_;
    std::optional<Unencrypted> unencrypted_;
};

Decrypter decrypter(const Settings& settings, Keyring& keys) {
    return [run = std::make_shared<Run>(settings, keys)](Reader& input, Sink& output, const Job& job) {
        Message(*run, input, job).decrypt(output);
    };
}

Facts inspect(Reader& input) {
    const Envelope envelope = Envelope::read(input);
    const bool only_public_keys = !envelope.recipients.empty() && envelope.passphrases.empty();
    Facts facts{{"authenticated", envelope.has_check()},
                {"integrity", envelope.has_mdc ? "mdc" : "none"},
                {"secret", only_public_keys ? "private key" : "passphrase"},
                {"passphrase_packets", std::uint64_t{envelope.passphrases.size()}},
                {"public_key_packets", std::uint64_t{envelope.recipients.size()}}};
    if (!envelope.recipients.empty()) {
        facts.push_back({"key_ids", join(envelope.recipient_names(), " ")});
    }
    if (envelope.chunks) {
        facts[1].value = "aead";
        facts.push_back({"cipher", std::string(envelope.chunks->cipher->name)});
        facts.push_back({"mode", std::string(envelope.chunks->mode->name)});
    }
    if (Ciphertext data(input, envelope.length); unencrypted_in(envelope, data.reader())) {
        facts[0].value = false;
        facts.push_back({"cipher", std::string(no_cipher)});
        facts.push_back({"in_the_clear", true});
    } else if (envelope.is_bare()) {
        facts.push_back({"layout", "pgp2"});
    } else if (!envelope.passphrases.empty()) {
        const PassphrasePacket& first = envelope.passphrases.front();
        // The cipher that wraps a key needn't be the message's.
        const bool wraps = envelope.chunks || !first.wrapped_key.empty();
        facts.push_back({wraps ? "key_wrap_cipher" : "cipher", std::string(first.cipher->name)});
        facts.push_back({"kdf", first.derivation.name()});
    }
    return facts;
}

} // namespace

const Format format{
    .name = "openpgp",
    .suffix = ".gpg",
    .other_suffixes = ".pgp",
    .recognise = looks_like_message,
    .armor = {[](FileStart text) { return may_hold_armor(text.bytes); }, remove_armor, add_armor, ".asc"},
    .decrypter = decrypter,
    .encrypter = make_encrypter,
    .inspect = inspect,
    .hinted_by = &allow_unauthenticated};

} // namespace lanecrypt::openpgp
