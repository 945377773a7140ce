#include "formats/cms/cms.hpp"

#include "formats/cms/tagged.hpp"
#include "formats/common/bare_stream.hpp"
#include "formats/common/pem.hpp"

#include <algorithm>

namespace lanecrypt::cms {
namespace {

// Keeps the start of what passes.
class Onlooker final : public Filter {
public:
    using Filter::Filter;

    void write(ByteView bytes) override {
        const std::size_t size = std::min(bytes.size(), start_.size() - seen_);
        copy_bytes(bytes.first(size), start_.data() + seen_);
        seen_ += size;
        next_.write(bytes);
    }

    [[nodiscard]] ByteView start() const { return ByteView(start_).first(seen_); }

private:
    std::array<Byte, FileStart::usual_size> start_{};
    std::size_t seen_ = 0;
};

// By its type, its first bytes or its MIME headers.
bool is_signed(const Message& message, ByteView start) {
    const std::string text = lower_case(text_of(start));
    const std::string_view headers = std::string_view(text).substr(0, std::min(text.find("\n\n"), text.find("\n\r\n")));
    const auto has = [&](std::string_view word) { return headers.find(word) != std::string_view::npos; };
    return message.content_type.nid == NID_pkcs7_signed || look_of(start) == Look::signed_only ||
           (has("content-type:") && (has("multipart/signed") || has("signed-data")));
}

void decrypt_unchecked(const ContentKey& key, Reader& ciphertext, Sink& output, const Job& job) {
    if (!key.proven) {
        job.doubt("nothing shows that the key is right: the result looks random, or is too short to tell",
                  "check the key");
    }
    decrypt_judged({key.scheme, key.key.view(), key.iv}, ciphertext, output, job, {},
                   {.cause = "a wrong key", .padding_stated = true, .padding_fixed = true, .key_proven = true});
}

struct Opener {
    Opener(const Settings& settings, Keyring& keys)
        : choice(SchemeChoice::of(settings)), limit(kdf_memory_cap(settings)), identities(keys, limit) {}

    void check_cost(const Message& message) const {
        WorkLimit left = limit;
        for (const Recipient& recipient : message.recipients) {
            if (recipient.kdf) {
                left.spend(*recipient.kdf);
            }
        }
        if (message.password) {
            left.spend(message.password->derivation.kdf);
        }
    }

    void decrypt(Reader& input, Sink& output, const Job& job) {
        Message message(input, &job);
        check_cost(message);
        if (!message.has_tag()) {
            job.require_no_check(concat("a CMS message in ", message.cipher.scheme.name()));
        }
        Reader content(message);
        Onlooker watched(output);
        read_up_to_damage(content, job, [&](Reader& ciphertext) {
            const ContentKey key = find_key(message, ciphertext, identities, job);
            choice.note_ignored(key.scheme, job);
            if (message.has_tag()) {
                decrypt_tagged(message, key, ciphertext, watched, job);
            } else {
                decrypt_unchecked(key, ciphertext, watched, job);
            }
        });
        if (is_signed(message, watched.start())) {
            job.notes.tell("the content is signed, and is left as it is: its signature isn't checked");
        }
    }

    SchemeChoice choice;
    WorkLimit limit;
    Identities identities;
};

Decrypter decrypter(const Settings& settings, Keyring& keys) {
    return [opener = std::make_shared<Opener>(settings, keys)](Reader& input, Sink& output, const Job& job) {
        opener->decrypt(input, output, job);
    };
}

Facts recipient_facts(const std::vector<Recipient>& recipients) {
    std::vector<std::string> types;
    std::vector<std::string> names;
    for (const Recipient& recipient : recipients) {
        if (std::ranges::count(types, recipient.type) == 0) {
            types.push_back(recipient.type);
        }
        if (!recipient.name.empty()) {
            names.push_back(recipient.name);
        }
    }
    Facts facts{{"recipients", std::uint64_t{recipients.size()}}, {"recipient_types", join(types, " ")}};
    if (!names.empty()) {
        facts.push_back({"key_ids", join(names, ", ")});
    }
    return facts;
}

Facts inspect(Reader& input) {
    constexpr auto kinds = std::to_array<const char*>({"enveloped", "authenticated-enveloped", "encrypted"});
    const Message message(input);
    std::optional<Kdf> kdf = message.password ? std::optional(message.password->derivation.kdf) : std::nullopt;
    bool takes_key = message.recipients.empty();
    for (const Recipient& recipient : message.recipients) {
        kdf = kdf ? kdf : recipient.kdf;
        takes_key = takes_key || recipient.by_key;
    }
    const char* const other_secret = takes_key ? "key" : "identity";
    Facts facts = message.cipher.facts();
    facts.insert(facts.end(), {{"container", kinds.at(static_cast<std::size_t>(message.kind))},
                               {"authenticated", message.has_tag()},
                               {"secret", kdf ? "passphrase" : other_secret}});
    if (kdf) {
        facts.push_back({"kdf", kdf->name()});
    }
    if (!message.recipients.empty()) {
        std::ranges::move(recipient_facts(message.recipients), std::back_inserter(facts));
    }
    return facts;
}

bool recognise(FileStart start) { return look_of(start.bytes) == Look::encrypted; }

// Where the user names the format, the message may come after more text than is seen here.
bool recognise_text(FileStart text) {
    MemorySource source(text.bytes);
    Reader reader(source);
    TextWalk walk(reader);
    return walk.find_message() != TextWalk::Found::nothing || (text.named && walk.has_structure);
}

} // namespace

const Format format{.name = "cms",
                    .suffix = ".p7m",
                    .other_suffixes = ".p7e .cms .eml .pem .der",
                    .recognise = recognise,
                    .armor = {.recognise = recognise_text, .remove = keep_armor},
                    .decrypter = decrypter,
                    .inspect = inspect};

} // namespace lanecrypt::cms
