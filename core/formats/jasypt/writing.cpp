// Writing Jasypt values: one of any size, or many whose keys are derived in lanes.
#include "formats/common/plausibility.hpp"
#include "formats/common/weakness.hpp"
#include "formats/jasypt/algorithms.hpp"
#include "formats/jasypt/jasypt.hpp"
#include "keys/saved_text.hpp"
#include "modes/message_cipher.hpp"
#include "stream/in_pieces.hpp"

#include <algorithm>

namespace lanecrypt::jasypt {
namespace {

class Writer {
public:
    explicit Writer(Stated stated)
        : stated_(std::move(stated)), method_(*stated_.algorithms.front(), stated_), iv_(method_.usual_iv()),
          salt_size_(stated_.salt ? stated_.salt->size() : method_.algorithm->salt_size()),
          drawn_size_(salt_size_ + (iv_ == StoredIv::none ? 0 : method_.algorithm->stored_iv_size())) {}

    std::unique_ptr<Stage> start(Sink& output, const Job& job) const {
        const Secret passphrase = begin(job, 1);
        Bytes drawn(drawn_size_);
        draw(drawn);
        const KdfInput input{passphrase.view(), ByteView(drawn).first(salt_size_)};
        const Secret derived = method_.derive({&input, 1}, job.cap);
        output.write(header_in(drawn));
        auto stage = encrypt_bare(keying_of(derived.view(), drawn), output, job);
        method_.note_use(job);
        return stage;
    }

    std::size_t seal(const Job& job, std::span<Message> messages, Arena& arena) const {
        const Secret passphrase = begin(job, messages.size());
        std::vector<MutableBytes> drawn; // the ciphertext follows each
        std::vector<KdfInput> inputs;
        for (const Message& message : messages) {
            draw(drawn.emplace_back(arena.take(drawn_size_ + message.bytes.size() + largest_block), drawn_size_));
            inputs.push_back({passphrase.view(), drawn.back().first(salt_size_)});
        }
        in_pieces(job.threads, messages.size(), Kdf::good_batch, [&](std::size_t first, std::size_t size) {
            const Secret all = method_.derive(std::span(inputs).subspan(first, size), job.cap);
            MessageCipher cipher(method_.scheme, Direction::encrypt, job.cap);
            for (std::size_t at = first; at < first + size; ++at) {
                const Keying keying = keying_of(method_.derived_at(all, at - first), drawn[at]);
                if (at == 0) {
                    warn_if_weak(job, keying.scheme, keying.key);
                }
                cipher.set_key(keying.key);
                cipher.start(keying.iv);
                const ByteView header = header_in(drawn[at]);
                messages[at].bytes = {
                    header.data(), header.size() + cipher.finish(messages[at].bytes, drawn[at].data() + drawn_size_)};
            }
            return true;
        });
        method_.note_use(job);
        return messages.size();
    }

private:
    // Gives the passphrase as Jasypt uses it.
    [[nodiscard]] Secret begin(const Job& job, std::size_t messages) const {
        Secret passphrase = normalised(job.keys.passphrase(subject));
        if (!method_.algorithm->is_bouncy_castles() && !is_plain_text(passphrase.view())) {
            job.notes.warn_once("Java 17's own provider refuses a passphrase that isn't ASCII");
        }
        for (std::size_t at = 0; stated_.salt && iv_ != StoredIv::used && at < std::min<std::size_t>(2, messages);
             ++at) {
            check_shared_start(job, method_.scheme);
        }
        if (job.read != nullptr) {
            tell_what_changes(job.read->choices, job);
        }
        return passphrase;
    }

    // The values don't say how they were made, so the application has to be told.
    void tell_what_changes(const Choices& read, const Job& job) const {
        const auto kdf = std::ranges::find(read, &setting::kdf, &Choices::value_type::first);
        if (kdf == read.end() || !kdf->second.starts_with("PBEWith")) {
            return;
        }
        Settings settings;
        for (const auto& [setting, text] : read) {
            settings.add(*setting, text);
        }
        settings.remove(setting::no_header);
        const Stated old = Stated::of(settings);
        std::vector<std::string> changes;
        if (old.algorithms.front() != method_.algorithm) {
            changes.push_back(concat("jasypt.encryptor.algorithm=", method_.algorithm->name));
        }
        if (old.count != stated_.count) {
            changes.push_back(concat("jasypt.encryptor.key-obtention-iterations=", stated_.count));
        }
        const StoredIv old_iv = Method(*old.algorithms.front(), old).usual_iv();
        if ((old_iv == StoredIv::none) != (iv_ == StoredIv::none) && !stated_.iv) {
            changes.push_back(concat("jasypt.encryptor.iv-generator-classname=org.jasypt.iv.",
                                     iv_ == StoredIv::none ? "No" : "Random", "IvGenerator"));
        }
        if (method_.algorithm->is_bouncy_castles() && iv_ != StoredIv::none && (iv_ != old_iv || !changes.empty())) {
            changes.emplace_back(iv_ == StoredIv::used ? "Bouncy Castle 1.80 or later"
                                                       : "Bouncy Castle 1.79 or earlier");
        }
        if (!changes.empty()) {
            job.notes.warn_once("to read the new values, the application needs " + join(changes, " and "));
        }
    }

    // The salt, and then any IV.
    void draw(MutableBytes drawn) const {
        fill_random(drawn);
        if (stated_.salt) {
            copy_bytes(*stated_.salt, drawn.data());
        }
    }
    [[nodiscard]] ByteView header_in(ByteView drawn) const {
        return drawn.subspan(stated_.stores_salt ? 0 : salt_size_);
    }
    [[nodiscard]] Keying keying_of(ByteView derived, ByteView drawn) const {
        return method_.keying(derived, iv_, drawn.subspan(salt_size_));
    }

    Stated stated_;
    Method method_;
    StoredIv iv_;
    std::size_t salt_size_;
    std::size_t drawn_size_;
};

} // namespace

Encrypter encrypter(const Settings& settings, Keyring& keys) {
    Stated stated = checked(settings, keys);
    if (!stated.names_algorithm) {
        throw Refusal(Failure::usage, "a Jasypt value doesn't name its algorithm, so it must be the application's own",
                      {"give ", setting::kdf,
                       " PBEWithHMACSHA512AndAES_256 for the default of jasypt-spring-boot 3, or ", setting::kdf,
                       " PBEWithMD5AndDES for the weak default of Jasypt itself"});
    }
    const auto writer = std::make_shared<const Writer>(std::move(stated));
    Encrypter made = [writer](Sink& output, const Job& job) { return writer->start(output, job); };
    made.many = [writer](const Job& job) { return Many{std::bind_front(&Writer::seal, writer, std::cref(job))}; };
    return made;
}

} // namespace lanecrypt::jasypt
