// Reading Jasypt values: one of any size, or many of a known algorithm, whose keys are derived in lanes.
#include "formats/common/bare_judgement.hpp"
#include "formats/jasypt/jasypt.hpp"
#include "formats/jasypt/search.hpp"
#include "stream/in_pieces.hpp"

namespace lanecrypt::jasypt {
namespace {

class ValueReader {
public:
    ValueReader(std::shared_ptr<const Finder> finder, bool is_marked)
        : finder_(std::move(finder)), must_be_text_(is_marked && !finder_->stated().names_algorithm) {}

    void operator()(Reader& input, Sink& output, const Job& job) const {
        job.require_no_check(subject);
        read_up_to_damage(input, job, [&](Reader& readable) { read(readable, output, job); });
    }

private:
    void read(Reader& input, Sink& output, const Job& job) const {
        const ByteView value = Sample::peek(input);
        const Expecting if_unmarked = job.found.armored ? Expecting::likely_text : Expecting::anything;
        const auto fit = finder_->find(value, must_be_text_ ? Expecting::text : if_unmarked, job);
        if (!fit) {
            throw cut_header();
        }
        const Method& method = *fit->method;
        const Stored stored(value, method);
        // Decrypting says more of a wrong length, or of the one algorithm that was named.
        const bool is_miss = must_be_text_ || fit->form.trial.ending == Ending::wrong;
        if (fit->certainty == Certainty::none &&
            (bits_to_choose(job.keys) > 0 ||
             (is_miss && finder_->stated().algorithms.size() > 1 && value.size() % 8 == 0))) {
            refuse_all(method);
        }
        announce(*fit, job);
        Keying keying = stored.keying(fit->derived.view(), fit->form.iv);
        const Secret iv(keying.iv); // the value's bytes go at the next read
        keying.iv = iv.view();
        job.found.choices = method.choices(fit->form.iv, stored.stores_salt());
        input.take(stored.header_size(fit->form.iv));
        Suspects suspects = method.suspects();
        suspects.key_proven = fit->certainty != Certainty::none;
        decrypt_judged(keying, input, output, job, {}, suspects);
        method.note_use(job);
    }

    void announce(const Fit& fit, const Job& job) const {
        const Method& method = *fit.method;
        Phrase options;
        for (const auto& [setting, text] : method.choices(fit.form.iv, true)) {
            options = Phrase(options, options.empty() ? "" : " ", *setting, text.empty() ? "" : " ", text);
        }
        if (fit.certainty == Certainty::likely && finder_->stated().algorithms.size() > 1) {
            job.doubt({options, " fits, but the value is too short to rule out luck"},
                      "give that option if it is right");
        } else if (&method != &finder_->usual() || fit.form.iv != method.usual_iv()) {
            job.notes.tell({"these options fit: ", options});
        }
        if (fit.form.is_ambiguous && fit.form.trial.ending != Ending::wrong) {
            const Refusal doubt = ambiguous_form();
            job.doubt(doubt.problem, doubt.fix);
        }
    }

    [[noreturn]] void refuse_all(const Method& usual) const {
        const Stated& stated = finder_->stated();
        throw Refusal(Failure::data,
                      {"wrong passphrase, it seems: ",
                       stated.algorithms.size() > 1
                           ? concat("none of ", stated.algorithms.size(), " Jasypt algorithms gives")
                           : concat(usual.algorithm->name, " gives no"),
                       " text at a count of ", stated.count},
                      {"check the passphrase; for another count or a binary plaintext, name the algorithm, as in ",
                       setting::kdf, " ", usual.kdf_name()});
    }

    std::shared_ptr<const Finder> finder_;
    // What is recognised as Jasypt's is ENC(...), and only its encryptor of strings writes that.
    bool must_be_text_;
};

// Its first values choose the passphrase for all.
class ColumnReader {
public:
    ColumnReader(std::shared_ptr<const Finder> finder, Expecting expecting, const Job& job)
        : finder_(std::move(finder)), method_(finder_->usual()), expecting_(expecting), job_(job) {
        for (const StoredIv iv : {StoredIv::none, StoredIv::skipped, StoredIv::used}) {
            for (const bool stores_salt : {false, true}) {
                origins_.push_back({&format, method_.choices(iv, stores_salt)});
            }
        }
    }

    std::size_t open(std::span<Message> messages, Arena& arena) {
        if (!passphrase_) {
            choose_passphrase(messages);
        }
        std::vector<Slot> slots;
        std::vector<KdfInput> inputs;
        for (Message& message : messages) {
            if (const Stored stored(message.bytes, method_); stored.is_cut()) {
                message.fail(&cut_);
            } else {
                slots.push_back({&message, stored, arena.take(message.bytes.size() + largest_block)});
                inputs.push_back({passphrase_->view(), stored.salt()});
            }
        }
        in_pieces(job_.threads, slots.size(), Kdf::good_batch, [&](std::size_t first, std::size_t size) {
            const Secret all = method_.derive(std::span(inputs).subspan(first, size), job_.cap);
            MessageCipher cipher(method_.scheme, Direction::decrypt, job_.cap);
            for (std::size_t at = 0; at < size; ++at) {
                open_one(slots[first + at], method_.derived_at(all, at), cipher, arena);
            }
            return true;
        });
        doubt_odd_ones(slots, arena);
        if (job_.found.choices.empty() && !slots.empty()) {
            job_.found.choices = slots.front().message->origin->choices;
        }
        return messages.size();
    }

private:
    enum class Look : std::uint8_t { plain, binary, other_form };

    struct Slot {
        Message* message;
        Stored stored;
        Byte* out;
        Look look = Look::plain;
    };

    void choose_passphrase(std::span<const Message> messages) {
        constexpr std::size_t most_tried = 3;
        for (std::size_t at = 0; at < std::min(most_tried, messages.size()); ++at) {
            auto fit = finder_->find(messages[at].bytes, expecting_, job_, at == 0);
            const bool is_certain = fit && fit->certainty != Certainty::none;
            if (fit && (is_certain || !passphrase_)) {
                passphrase_ = std::move(fit->passphrase);
            }
            if (is_certain) {
                break;
            }
        }
        if (!passphrase_) {
            passphrase_.emplace(job_.keys.passphrase(subject));
        }
        method_.note_use(job_);
    }

    void open_as(StoredIv iv, const Slot& slot, ByteView derived, MessageCipher& cipher, Arena& arena) const {
        const Keying keying = slot.stored.keying(derived, iv);
        const std::size_t origin = (2 * static_cast<std::size_t>(iv)) + (slot.stored.stores_salt() ? 1 : 0);
        *slot.message = {.bytes = slot.stored.ciphertext(iv), .origin = &origins_[origin]};
        cipher.set_key(keying.key);
        open_short(*slot.message, keying, cipher, slot.out, suspects_, job_.cap, arena);
    }

    // Nearly every value is text in the form that was stated, and needs no trials.
    void open_one(Slot& slot, ByteView derived, MessageCipher& cipher, Arena& arena) const {
        Message& message = *slot.message;
        const StoredIv usual = method_.usual_iv();
        open_as(usual, slot, derived, cipher, arena);
        if (method_.algorithm->needs_iv() ||
            (usual != StoredIv::used && !message.has_failed() && is_readable_text(message.bytes))) {
            return;
        }
        const Form form = slot.stored.form(derived, cipher, expecting_);
        if (form.iv != usual) {
            open_as(form.iv, slot, derived, cipher, arena);
        }
        if (message.has_failed()) {
            return;
        }
        if (form.is_ambiguous) {
            message.doubt(&ambiguous_);
        }
        if (form.iv != usual || !form.trial.is_text()) {
            slot.look = form.iv != usual ? Look::other_form : Look::binary;
        }
    }

    // Among thousands of binary values, a few pass for another form by luck. Among values of another form, a binary
    // one can't show that it is one too.
    void doubt_odd_ones(std::span<const Slot> slots, Arena& arena) {
        for (const Slot& slot : slots) {
            if (slot.look == Look::other_form && binary_lead_ > 0) {
                const KdfInput input{passphrase_->view(), slot.stored.salt()};
                MessageCipher cipher(method_.scheme, Direction::decrypt, job_.cap);
                open_as(method_.usual_iv(), slot, method_.derive({&input, 1}, job_.cap).view(), cipher, arena);
            }
            const int vote = slot.look == Look::binary ? 1 : -1;
            if (slot.look != Look::plain && vote * binary_lead_ < 0 && !slot.message->has_failed()) {
                slot.message->doubt(&odd_form_);
            }
            binary_lead_ += slot.look == Look::plain ? 0 : vote;
        }
    }

    std::shared_ptr<const Finder> finder_;
    const Method& method_;
    Expecting expecting_;
    const Job& job_;
    std::optional<Secret> passphrase_;
    std::vector<Origin> origins_;
    Suspects suspects_ = method_.suspects();
    Refusal cut_ = cut_header();
    Refusal ambiguous_ = ambiguous_form();
    Refusal odd_form_{Failure::data,
                      "it and the values before it disagree on whether an IV is stored",
                      {"if the application has an IV generator, give ", iv_generator},
                      Cause::doubt};
    std::int64_t binary_lead_ = 0; // over the values of another form
};

} // namespace

Decrypter decrypter(const Settings& settings, Keyring& keys) {
    const auto finder = std::make_shared<const Finder>(checked(settings, keys));
    const bool is_marked = !settings.has(setting::format);
    Decrypter made = ValueReader(finder, is_marked);
    if (finder->stated().algorithms.size() == 1) {
        made.many = [=](const Job& job) {
            job.require_no_check(subject);
            const bool is_text = is_marked && finder->usual().algorithm->is_bouncy_castles();
            return Many{std::bind_front(
                &ColumnReader::open,
                std::make_shared<ColumnReader>(finder, is_text ? Expecting::text : Expecting::likely_text, job))};
        };
    }
    return made;
}

} // namespace lanecrypt::jasypt
