#include "formats/age/age.hpp"

#include "formats/age/armor.hpp"
#include "formats/age/key_text.hpp"
#include "formats/age/payload.hpp"
#include "formats/age/unlocking.hpp"
#include "stream/input_file.hpp"

#include <algorithm>

namespace lanecrypt::age {
namespace {

constexpr std::array own_settings{&recipient, &recipients_file, &setting::kdf_memory, &setting::offset,
                                  &setting::length};
constexpr std::array implying{&recipient, &recipients_file};
constexpr std::array scheme_settings{&setting::cipher, &setting::mode, &setting::padding};

void note_protection(const Job& job) {
    job.found.cipher = cipher_name;
    job.found.checked = job.found.authenticated = true;
    job.notes.detail(cipher_name);
}

// In most programs, the letters of these two options ask for a walk.
void refuse_folder(const Setting& option, const std::string& value) {
    if (const auto status = status_of(value); status && status->kind == FileKind::folder) {
        throw Refusal(Failure::usage, {Brief{option}, " is for age's recipients, but ", value, " is a folder"},
                      {"to walk folders, give ", setting::recursive});
    }
}

std::vector<Recipient> recipients_in_file(const std::string& path) {
    refuse_folder(recipients_file, path);
    constexpr std::size_t longest = mebibyte;
    const std::string name = path == "-" ? "standard input" : path;
    InputFile file(Descriptor::input(path, "the recipients file"));
    Secret text(longest + 1);
    text.shrink(read_fully(file, text.bytes()));
    if (text.size() > longest) {
        throw Error(Failure::usage, name + " holds over 1 MiB", "check that it is the file of recipients");
    }
    std::vector<Recipient> found = recipients_in(text.view(), name);
    if (found.empty()) {
        throw Error(Failure::usage, name + " holds no recipient",
                    file.size() ? "put one on each line"
                                : "put one on each line, and not in a pipe if outputs are read back");
    }
    return found;
}

std::vector<Recipient> recipients_named(const Settings& settings) {
    std::vector<Recipient> recipients;
    const auto given = settings.all(recipient);
    for (const std::string& text : given) {
        refuse_folder(recipient, text);
        const std::string number = given.size() > 1 ? concat(" number ", recipients.size() + 1) : "";
        recipients.push_back(parse_recipient(text, {"the value of ", recipient, number}));
    }
    for (const std::string& path : settings.all(recipients_file)) {
        std::ranges::copy(recipients_in_file(path), std::back_inserter(recipients));
    }
    return recipients;
}

// Empty if the file is for a passphrase.
std::vector<Recipient> recipients_of(const Settings& settings, Keyring& keys) {
    std::vector<Recipient> recipients = recipients_named(settings);
    Unlocker identities(keys, kdf_memory_cap(settings));
    const bool by_public_key = !recipients.empty() || keys.holds(Keyring::Kind::identity);
    if (by_public_key && keys.holds(Keyring::Kind::passphrase) && !identities.needs_passphrase()) {
        throw Error(Failure::usage, "an age file is for recipients or for a passphrase, never both", "give one kind");
    }
    if (by_public_key && settings.has(setting::kdf_memory)) {
        throw Refusal(Failure::usage, {setting::kdf_memory, " is for a passphrase, not for recipients"},
                      "leave it out");
    }
    std::ranges::copy(identities.own_recipients(keys), std::back_inserter(recipients));
    if (recipients.size() > most_stanzas) {
        throw Error(Failure::usage, concat("there are over ", most_stanzas, " recipients"), "give fewer");
    }
    if (std::ranges::adjacent_find(recipients, std::not_equal_to{}, &Recipient::is_post_quantum) != recipients.end()) {
        throw Error(Failure::usage,
                    "post-quantum and classic recipients can't be mixed, as the classic one would leave the file open "
                    "to a quantum computer",
                    "give keys of one kind, or write a file for each");
    }
    return recipients;
}

// The default is age's, and so is the upper limit: it opens nothing dearer.
ScryptCost cost_of(const Settings& settings) {
    const std::uint64_t mebibytes = settings.number(setting::kdf_memory, 1, 4096).value_or(256);
    if (!std::has_single_bit(mebibytes)) {
        throw Refusal(Failure::usage, {"age's scrypt takes only a power of two for ", setting::kdf_memory},
                      {"give ", std::bit_floor(mebibytes), " or ", std::bit_ceil(mebibytes)});
    }
    return {10U + static_cast<unsigned>(std::countr_zero(mebibytes))};
}

void warn_of_cost(ScryptCost cost, std::uint64_t files, const Job& job) {
    constexpr std::uint64_t many_files = 5;
    if (cost.mebibytes() > Argon2Cost::usual_memory_cap) {
        job.notes.warn_once(
            {"over 1 GiB of KDF memory: opening will need ", setting::max_kdf_memory, " ", cost.mebibytes()});
    }
    if (files == many_files) {
        job.notes.warn_once(
            {"age stretches a passphrase anew for each file; for many files ", recipient, " is much faster"});
    }
}

Encrypter encrypter(const Settings& settings, Keyring& keys) {
    for (const Setting* choice : scheme_settings) {
        if (settings.has(*choice)) {
            throw Refusal(Failure::usage, {"age always uses ChaCha20-Poly1305, so ", *choice, " means nothing"},
                          "leave it out");
        }
    }
    std::vector<Recipient> recipients = recipients_of(settings, keys);
    if (keys.holds_key()) {
        throw Refusal(Failure::usage, "age takes recipients or a passphrase, not a key",
                      {"leave it out, and give ", recipient, " or ", setting::passphrase_file});
    }
    return [cost = cost_of(settings), recipients = std::move(recipients),
            files = std::make_shared<std::atomic<std::uint64_t>>(0)](Sink& output, const Job& job) {
        Secret file_key(file_key_size);
        fill_random(file_key.bytes());
        std::vector<Stanza> stanzas;
        std::ranges::transform(recipients, std::back_inserter(stanzas),
                               [&](const Recipient& key) { return wrap_for(key, file_key.view()); });
        if (recipients.empty()) {
            stanzas.push_back(wrap_under(job.keys.passphrase("an age file"), cost, file_key.view()));
            warn_of_cost(cost, ++*files, job);
        }
        note_protection(job);
        return start_payload(header_for(stanzas, file_key.view()), file_key.view(), output, job);
    };
}

Decrypter decrypter(const Settings& settings, Keyring& keys) {
    const bool chose_scheme =
        std::ranges::any_of(scheme_settings, [&](const Setting* choice) { return settings.has(*choice); });
    return [chose_scheme, range = ByteRange::of(settings),
            unlocker = std::make_shared<Unlocker>(keys, kdf_memory_cap(settings), recipients_named(settings))](
               Reader& input, Sink& output, const Job& job) {
        const Secret file_key = unlocker->file_key(Header::read(input), job);
        if (chose_scheme) {
            job.notes.warn("age always uses ChaCha20-Poly1305, so the options for cipher and mode are ignored");
        }
        note_protection(job);
        open_payload(file_key.view(), range, input, output, job);
    };
}

// The recipients stay, so that only their own identities count: an old one would make an old file look done.
void reading_back(Settings& written, Keyring& keys) {
    const std::vector<Recipient> recipients = recipients_named(written);
    if (!recipients.empty() && !Unlocker(keys, kdf_memory_cap(written), recipients).has_wanted_identity(keys)) {
        throw Refusal(Failure::usage, "each output must be read back, which a recipient alone doesn't allow",
                      {"give that recipient's identity with ", Brief{setting::identity}, " too"});
    }
}

Facts inspect(Reader& input) {
    const Header header = Header::read(input);
    const auto cost = check_stanzas(header);
    Facts facts{{"version", std::uint64_t{1}}, {"authenticated", true}, {"secret", cost ? "passphrase" : "identity"}};
    if (cost) {
        facts.push_back({"kdf", "scrypt"});
        facts.push_back({"kdf_memory_mib", cost->mebibytes()});
    } else {
        std::vector<std::string> types;
        for (const Stanza& stanza : header.stanzas) {
            if (std::ranges::count(types, stanza.type) == 0) {
                types.push_back(stanza.type);
            }
        }
        facts.push_back({"recipients", std::uint64_t{header.stanzas.size()}});
        facts.push_back({"recipient_types", join(types, " ")});
    }
    std::ranges::move(payload_facts(input), std::back_inserter(facts));
    return facts;
}

} // namespace

NewIdentity new_identity(const Settings& settings) {
    settings.allow_one_of({&setting::cipher, &setting::format}, "an age identity has no choice of cipher");
    const Identity identity = Identity::random(settings.has(post_quantum));
    return {identity_file(identity), text_of_recipient(identity.recipient)};
}

const Format format{.name = "age",
                    .suffix = ".age",
                    .settings = own_settings,
                    .implied_by = implying,
                    .recognise = starts_as_age,
                    .armor = {.recognise = is_armored, .remove = remove_armor, .add = add_armor, .suffix = ".age"},
                    .decrypter = decrypter,
                    .encrypter = encrypter,
                    .inspect = inspect,
                    .reading_back = reading_back};

} // namespace lanecrypt::age
