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

struct Run {
    Run(const Settings& settings, Keyring& keys)
        : secrets(settings, keys), unauthenticated_allowed(settings.has(allow_unauthenticated)),
          max_output(settings.byte_count(setting::max_output).value_or(0)) {}

    Secrets secrets;
    bool unauthenticated_allowed;
    std::uint64_t max_output;
};

class Message {
public:
    Message(Run& run, Reader& input, const Job& job)
        : run_(run), input_(input), job_(job), envelope_(Envelope::read(input)), search_(run.secrets, envelope_, job) {}

    void decrypt(Sink& output) {
        if (!envelope_.has_check()) {
            require_consent();
        }
        if (!envelope_.has_check() || output.is_provisional() || job_.policy.verifying || job_.policy.salvaging) {
            Ciphertext ciphertext(input_, envelope_.length);
            unpack(unlock(ciphertext), ciphertext, output, false);
        } else {
            check_then_release(output);
        }
        job_.found.checked = job_.found.authenticated = envelope_.has_check();
        if (!envelope_.has_check()) {
            job_.notes.warn({without_mdc, " has no integrity check, so damage or tampering can go unnoticed"});
        }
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

    void check_then_release(Sink& output) {
        Replay replay(input_);
        Ciphertext first_pass(replay, envelope_.length);
        const SessionKey key = unlock(first_pass);
        NullSink nowhere;
        decipher(key, first_pass, nowhere, false);
        replay.rewind();
        Ciphertext second_pass(replay, envelope_.length);
        unpack(key, second_pass, output, true);
    }

    SessionKey unlock(Ciphertext& ciphertext) {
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
            throw;
        }
    }

    void unpack(const SessionKey& key, Ciphertext& ciphertext, Sink& output, bool known_good) const {
        unpack_contents(output, job_, {envelope_.has_check(), run_.max_output},
                        [&](Sink& packets) { decipher(key, ciphertext, packets, known_good); });
    }

    void decipher(const SessionKey& key, Ciphertext& ciphertext, Sink& packets, bool known_good) const {
        bool holds = true;
        if (envelope_.chunks) {
            holds = decipher_chunks(*envelope_.chunks, key.key.view(), ciphertext, packets, job_.cap);
        } else if (envelope_.has_mdc) {
            holds = decipher_with_mdc(key, ciphertext, packets, job_, known_good);
        } else {
            decipher_without_mdc(key, ciphertext.reader(), packets, job_);
        }
        ciphertext.finish();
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
    if (envelope.is_bare()) {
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
    .inspect = inspect};

} // namespace lanecrypt::openpgp
