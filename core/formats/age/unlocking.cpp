#include "formats/age/unlocking.hpp"

#include "codec/unicode.hpp"
#include "formats/age/armor.hpp"
#include "formats/age/payload.hpp"
#include "formats/common/passphrases.hpp"

#include <algorithm>

namespace lanecrypt::age {
namespace {

// Nothing in a header says whose a stanza is, so each is tried with each identity. This many take about two seconds.
constexpr std::size_t most_trials = 32768;

class SecretSink final : public Sink {
public:
    explicit SecretSink(std::size_t room) : bytes_(room) {}

    void write(ByteView more) override {
        copy_bytes(more, bytes_.data() + size_);
        size_ += more.size();
    }
    [[nodiscard]] ByteView view() const { return bytes_.view().first(size_); }

private:
    Secret bytes_;
    std::size_t size_ = 0;
};

// Every packet starts with its top bit set.
bool is_openpgp(ByteView text) {
    return (!text.empty() && text[0] > 127) || text_of(text).find("-----BEGIN PGP ") != std::string_view::npos;
}

bool is_for_identity(const Stanza& stanza) { return stanza.type == x25519_type || stanza.type == hybrid_type; }

std::size_t count_of(const Header& header, std::string_view type) {
    return static_cast<std::size_t>(std::ranges::count(header.stanzas, type, &Stanza::type));
}

// Some writers add a stanza of a random type, to keep readers tolerant.
std::string other_recipients(const Header& header) {
    constexpr std::size_t most_shown = 4;
    std::vector<std::string> kinds;
    for (const Stanza& stanza : header.stanzas) {
        const std::string type = stanza.type.substr(0, 40);
        std::string kind = concat("a plugin or other recipient of type '", type, "'");
        kind = type.starts_with("ssh-") ? concat("an SSH key (", type, ")") : kind;
        if (!is_for_identity(stanza) && !stanza.type.ends_with("-grease") && kinds.size() < most_shown &&
            std::ranges::count(kinds, kind) == 0) {
            kinds.push_back(kind);
        }
    }
    return join(kinds, " and ");
}

} // namespace

Unlocker::Unlocker(Keyring& keys, std::uint32_t max_kdf_mebibytes, std::vector<Recipient> only)
    : max_kdf_mebibytes_(max_kdf_mebibytes), only_(std::move(only)) {
    for (const Keyring::Entry* file : keys.all(Keyring::Kind::identity)) {
        const Secret text = as_utf8(file->bytes.view()).text;
        if (starts_as_age({text.view()}) || is_armored({text.view()})) {
            locked_.push_back({file});
            continue;
        }
        const std::size_t before = plain_.usable.size();
        if (!is_openpgp(text.view())) {
            add_identities(file->bytes.view(), file->origin, plain_);
        }
        if (plain_.usable.size() == before) {
            useless_.push_back(file->origin);
        }
    }
}

const Unlocker::Locked& Unlocker::opened(Locked& locked, const Job& job) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(locked.tried, true)) {
        return locked;
    }
    try {
        const Secret file = as_utf8(locked.file->bytes.view()).text;
        MemorySource source(file.view());
        Reader stored(source);
        const auto decoded = starts_as_age({file.view()}) ? nullptr : remove_armor(stored);
        Reader input(decoded ? *decoded : stored);
        const Header header = Header::read(input);
        const auto cost = check_stanzas(header);
        if (!cost) {
            throw Error(Failure::usage, "it is encrypted to a public key, not with a passphrase", "decrypt it first");
        }
        const Job reading{job.keys, job.threads, job.cap, job.notes};
        const Secret key = by_passphrase(header, *cost, reading, locked.file->origin);
        header.check(key.view());
        SecretSink plain(file.size());
        open_payload(key.view(), {}, input, plain, reading);
        add_identities(plain.view(), locked.file->origin, locked.identities);
        if (locked.identities.usable.empty() && locked.identities.other_kind) {
            throw Refusal(*locked.identities.other_kind);
        }
        if (locked.identities.usable.empty()) {
            throw Error(Failure::usage, "it holds no age identity", "check that it is the right one");
        }
    } catch (const Error& error) {
        const Refusal cause = Refusal::of(error);
        locked.failure.emplace(error.failure(), Phrase("the identity file ", locked.file->origin, ": ", cause.problem),
                               cause.fix);
    }
    return locked;
}

Secret Unlocker::by_passphrase(const Header& header, ScryptCost cost, const Job& job, std::string_view name) const {
    check_kdf_memory(cost.mebibytes(), max_kdf_mebibytes_);
    if (job.keys.holds_key() && !job.keys.holds(Keyring::Kind::passphrase)) {
        throw Refusal(Failure::key, "wrong key: it was encrypted with a passphrase",
                      {"give ", setting::passphrase_file, ", or no option to be asked"});
    }
    std::optional<Secret> key;
    if (!try_passphrases(job, {.user = "this age file", .name = name}, [&](ByteView passphrase) {
            key = unwrap_under(passphrase, header);
            return key.has_value();
        })) {
        throw Error(Failure::key, "wrong passphrase", "try another");
    }
    return std::move(key).value();
}

bool Unlocker::is_wanted(const Identity& identity) const {
    return only_.empty() || std::ranges::count(only_, identity.recipient) > 0;
}

std::optional<Secret> Unlocker::by_any(const Identities& identities, const Header& header, const Job& job) const {
    std::size_t trials = 0;
    for (const Identity& identity : identities.usable) {
        trials += is_wanted(identity) ? count_of(header, identity.recipient.stanza_type()) : 0;
    }
    if (trials > most_trials) {
        throw Error(Failure::data,
                    concat("its ", header.stanzas.size(), " recipients and the ", identities.usable.size(),
                           " identities given make over ", most_trials, " pairs to try"),
                    "give fewer identities at a time");
    }
    for (const Identity& identity : identities.usable) {
        if (auto file_key = is_wanted(identity) ? unwrap_with(identity, header) : std::nullopt) {
            job.found.secret = identity.origin;
            return file_key;
        }
    }
    return std::nullopt;
}

Secret Unlocker::by_identity(const Header& header, const Job& job) {
    auto key = by_any(plain_, header, job);
    const bool can_fit = std::ranges::any_of(header.stanzas, is_for_identity);
    std::optional<Refusal> failure;
    for (auto next = locked_.begin(); !key && can_fit && next != locked_.end(); ++next) {
        const Locked& file = opened(*next, job);
        failure = failure ? failure : file.failure;
        key = by_any(file.identities, header, job);
    }
    if (key) {
        return std::move(*key);
    }
    if (failure) {
        throw Refusal(*failure);
    }
    refuse_unmatched(header, job.keys);
}

void Unlocker::refuse_unmatched(const Header& header, Keyring& keys) const {
    const std::size_t hybrids = count_of(header, hybrid_type);
    const std::size_t count = count_of(header, x25519_type) + hybrids;
    const std::string others = other_recipients(header);
    if (count == 0) {
        throw Error(Failure::key,
                    concat("it is encrypted only to ", others.empty() ? "an unknown recipient" : others,
                           ", which lanecrypt doesn't take"),
                    "open it with age");
    }
    const std::string wanted = concat(
        "it is encrypted to ", counted(count, count == hybrids ? "post-quantum age public key" : "age public key"),
        others.empty() ? "" : concat(", and to ", others, ", which only age takes"));
    const Phrase fix("give the matching identity with ", Brief{setting::identity}, " FILE");
    if (!keys.holds(Keyring::Kind::identity)) {
        throw Refusal(keys.will_prompt() ? Failure::usage : Failure::key, {"it needs an identity: ", wanted}, fix);
    }
    const bool has_none = plain_.usable.empty() && locked_.empty();
    if (const auto& other = plain_.other_kind; other && (other->cause == Cause::unavailable ? hybrids > 0 : has_none)) {
        throw Refusal(*other);
    }
    if (has_none && !plain_.other_kind) {
        throw Refusal(Failure::key, {"there is no age identity in ", join(useless_, " or "), ", and ", wanted}, fix);
    }
    throw Refusal(Failure::key, {"wrong key: no identity fits; ", wanted}, fix);
}

Secret Unlocker::file_key(const Header& header, const Job& job) {
    const auto cost = check_stanzas(header);
    if (cost && !only_.empty()) {
        throw Error(Failure::key, "wrong key: it was encrypted with a passphrase, not to those recipients");
    }
    Secret key = cost ? by_passphrase(header, *cost, job) : by_identity(header, job);
    header.check(key.view());
    job.found.kdf = cost ? "scrypt" : "";
    return key;
}

const Identities& Unlocker::opened_or_refused(Locked& locked, Keyring& keys) {
    ThreadBudget one_thread(1);
    if (const auto& failure = opened(locked, {keys, one_thread}).failure) {
        throw Refusal(*failure);
    }
    return locked.identities;
}

std::vector<Recipient> Unlocker::own_recipients(Keyring& keys) {
    std::vector<Recipient> recipients;
    // A key that was passed over here would leave its owner unable to read the file.
    const auto add = [&](const Identities& identities) {
        if (identities.other_kind) {
            throw Refusal(*identities.other_kind);
        }
        std::ranges::transform(identities.usable, std::back_inserter(recipients), &Identity::recipient);
    };
    add(plain_);
    if (!useless_.empty()) {
        throw Error(Failure::usage, concat("there is no age identity in ", useless_.front()),
                    "lanecrypt encrypts only to age keys; for OpenPGP keys use gpg");
    }
    for (Locked& locked : locked_) {
        add(opened_or_refused(locked, keys));
    }
    return recipients;
}

bool Unlocker::has_wanted_identity(Keyring& keys) {
    const auto has_one = [&](const Identities& identities) {
        return std::ranges::any_of(identities.usable, [&](const Identity& identity) { return is_wanted(identity); });
    };
    return has_one(plain_) ||
           std::ranges::any_of(locked_, [&](Locked& locked) { return has_one(opened_or_refused(locked, keys)); });
}

} // namespace lanecrypt::age
