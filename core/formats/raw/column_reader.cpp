#include "formats/common/bare_judgement.hpp"
#include "formats/raw/column.hpp"
#include "formats/raw/engines.hpp"
#include "formats/raw/mistakes.hpp"
#include "formats/raw/raw.hpp"
#include "formats/raw/tagged.hpp"
#include "stream/in_pieces.hpp"

#include <algorithm>

namespace lanecrypt::raw {
namespace {

// So many messages show a wrong secret, or a wrong layout.
constexpr std::size_t sample_size = 32;

bool is_fine(const Message& message) { return message.verdict == Message::Verdict::fine; }

// Under one secret. Any number of threads may open batches at once.
class Opener {
public:
    Opener(const Recipe& recipe, ByteView secret, const Job& job) : recipe_(recipe), secret_(secret), job_(job) {
        if (recipe.stored_salt_size == 0) {
            keyed_ = recipe.keyed(secret, {}, job.cap);
            engines_.emplace(keyed_->scheme, keyed_->key.view(), Direction::decrypt, job.cap);
        }
    }

    void note_use() {
        recipe_.note_use(job_);
        job_.found.cipher = (keyed_ ? keyed_->scheme : recipe_.scheme).cipher.name();
        job_.found.checked = job_.found.authenticated = recipe_.has_tag();
        if (engines_) {
            engines_->lend([&](const Engine& engine) { engine.note_kernel(keyed_->scheme, job_); });
        }
    }

    void open(std::span<Message> messages, Arena& arena) {
        const auto first = messages.first(std::min(messages.size(), sample_size));
        const std::vector<Message> sample(first.begin(), first.end());
        if (engines_) {
            engines_->lend([&](Engine& engine) { open_alike(messages, engine, arena); });
        } else {
            open_salted(messages, arena);
        }
        if (keyed_ && recipe_.stored_iv_size > 0 && are_first_blocks(sample, recipe_, keyed_->with({}), job_.cap)) {
            for (Message& message : messages) {
                message.mark(std::max(message.verdict, Message::Verdict::doubted), &iv_is_ciphertext_);
            }
        }
        if (const auto bad = std::ranges::find_if_not(first, is_fine); bad != first.end()) {
            name_mistake(*bad, sample[static_cast<std::size_t>(bad - first.begin())].bytes, arena);
        }
    }

private:
    // Leaves the message its ciphertext and its IV. False if it has failed.
    bool take_header(Message& message, Arena& arena) const {
        const std::size_t size = recipe_.header_size();
        message.origin = &origin_;
        if (!text_of(message.bytes).starts_with(text_of(recipe_.magic))) {
            message.fail(&lacks_magic_);
        } else if (message.bytes.size() < size) {
            message.fail(&too_short_);
        } else if (recipe_.brought_iv_size == 0) {
            message.iv = message.bytes.first(size).last(recipe_.stored_iv_size);
        } else if (message.iv.empty() || (!recipe_.has_tag() && message.iv.size() != recipe_.brought_iv_size)) {
            message.fail(arena.keep_reason(
                {Failure::data,
                 {"its IV is ", counted(message.iv.size(), "byte"), ", but ", recipe_.scheme.name(), " takes ",
                  recipe_.brought_iv_size},
                 {"check ", values::iv_column, "; its fields must be in the same encoding as the values"}}));
        }
        message.bytes = message.bytes.subspan(message.has_failed() ? 0 : size);
        return !message.has_failed();
    }

    void open_alone(Message& message, const Keyed& keyed, Engine& engine, Byte* out, Arena& arena) const {
        const Keying keying = keyed.with(message.iv);
        if (!engine.gcm) {
            open_short(message, keying, *engine.single, out, recipe_.suspects, job_.cap, arena);
        } else if (message.bytes.size() < Aead::tag_size) {
            message.fail(&missing_tag_);
        } else if (engine.gcm->open(keying.iv, recipe_.aad_of(message), message.bytes, out)) {
            message.bytes = {out, message.bytes.size() - Aead::tag_size};
        } else {
            message.fail(&wrong_tag_);
        }
    }

    void open_alike(std::span<Message> messages, Engine& engine, Arena& arena) const {
        engine.pieces.clear();
        Byte* out = room_for(messages, largest_block, arena);
        for (Message& message : messages) {
            if (!take_header(message, arena)) {
                continue;
            }
            Byte* const own = std::exchange(out, out + message.bytes.size() + largest_block);
            if (engine.lanes) {
                engine.add(message.bytes, own, keyed_->with(message.iv).iv);
            } else {
                open_alone(message, *keyed_, engine, own, arena);
            }
        }
        if (engine.lanes) {
            engine.lanes->run(engine.pieces);
            take_results(messages, engine, arena);
        }
    }

    // The lanes only say which have failed. Explaining that is slow, and a few explanations are enough.
    void take_results(std::span<Message> messages, Engine& engine, Arena& arena) const {
        std::size_t failures = 0;
        const Piece* piece = engine.pieces.data();
        for (Message& message : messages) {
            if (message.has_failed()) {
                continue;
            }
            if (!piece->failed) {
                judge_short(message, keyed_->with(message.iv), piece->out, piece->size, recipe_.suspects, job_.cap,
                            arena);
            } else if (++failures <= sample_size) {
                open_alone(message, *keyed_, engine, piece->out, arena);
            } else {
                message.fail(&bad_end_);
            }
            ++piece;
        }
    }

    void open_salted(std::span<Message> messages, Arena& arena) const {
        std::vector<std::pair<Message*, Byte*>> whole;
        std::vector<KdfInput> inputs;
        for (Message& message : messages) {
            const ByteView stored = message.bytes;
            if (take_header(message, arena)) {
                whole.emplace_back(&message, arena.take(message.bytes.size() + largest_block));
                inputs.push_back({secret_.view(), stored.subspan(recipe_.magic.size(), recipe_.stored_salt_size)});
            }
        }
        in_pieces(job_.threads, whole.size(), Kdf::good_batch, [&](std::size_t first, std::size_t size) {
            const SideScope scope(job_.side);
            const std::vector<Keyed> keys = recipe_.keyed_many(std::span(inputs).subspan(first, size), job_.cap);
            Engine engine(keys.front().scheme, Direction::decrypt, job_.cap);
            for (std::size_t at = 0; at < size; ++at) {
                engine.set_key(keys[at].key.view());
                open_alone(*whole[first + at].first, keys[at], engine, whole[first + at].second, arena);
            }
            return true;
        });
    }

    void name_mistake(Message& message, ByteView stored, Arena& arena) const {
        if (const auto mistake = mistake_in(stored, recipe_, recipe_.encoding.value_or(Encoding::base64))) {
            message.trouble = arena.keep_reason(*mistake);
        }
    }

    const Recipe& recipe_;
    Secret secret_;
    const Job& job_;
    std::shared_ptr<const Keyed> keyed_;
    std::optional<Engines> engines_;
    Origin origin_{&format};
    Refusal lacks_magic_ = recipe_.lacks_magic();
    Refusal too_short_{Failure::data, "truncated: it ends inside its salt or IV", "check that the values store one"};
    Refusal bad_end_{Failure::data, "bad padding, or a wrong length"};
    Refusal missing_tag_ = missing_tag();
    Refusal wrong_tag_ = wrong_tag();
    Refusal iv_is_ciphertext_ = iv_is_ciphertext();
};

// Its first messages choose the secret for all.
class Column {
public:
    Column(std::shared_ptr<const Recipe> recipe, const Job& job) : recipe_(std::move(recipe)), job_(job) {}

    std::size_t open(std::span<Message> messages, Arena& arena) {
        if (!opener_) {
            const Secret secret = recipe_->choose(
                job_, [&](ByteView candidate, double cost) { return fits(candidate, cost, messages, arena); });
            opener_.emplace(*recipe_, secret.view(), job_).note_use();
        }
        opener_->open(messages, arena);
        return messages.size();
    }

private:
    // Noise passes for a byte of text about once in two times.
    bool fits(ByteView secret, double cost, std::span<const Message> messages, Arena& arena) const {
        constexpr std::size_t tried = 8;
        constexpr double enough = 10;
        const auto first = messages.first(std::min(messages.size(), tried));
        std::vector<Message> sample(first.begin(), first.end());
        Opener(*recipe_, secret, job_).open(sample, arena);
        std::erase_if(sample, std::not_fn(is_fine));
        double bits = 0;
        for (const Message& message : sample) {
            bits += static_cast<double>(message.bytes.size()) + (always_pads(recipe_->scheme.padding) ? 7 : 0);
        }
        return recipe_->has_tag() ? !sample.empty()
                                  : 2 * sample.size() >= first.size() && (cost == 0 || bits >= cost + enough);
    }

    std::shared_ptr<const Recipe> recipe_;
    const Job& job_;
    std::optional<Opener> opener_;
};

} // namespace

Many open_many(const std::shared_ptr<const Recipe>& recipe, const Job& job) {
    if (!recipe->has_tag()) {
        job.require_no_check(subject);
    } else if (recipe->has_several() && recipe->brought_iv_size == 0 && !recipe->brings_aad) {
        return {};
    }
    return {std::bind_front(&Column::open, std::make_shared<Column>(recipe, job)), recipe->stored_salt_size == 0};
}

} // namespace lanecrypt::raw
