#include "formats/common/weakness.hpp"
#include "formats/raw/column.hpp"
#include "formats/raw/engines.hpp"
#include "stream/in_pieces.hpp"

#include <sodium.h>

#include <algorithm>

namespace lanecrypt::raw {
namespace {

class Sealer {
public:
    Sealer(std::shared_ptr<const Recipe> recipe, const Job& job)
        : recipe_(std::move(recipe)), job_(job), header_size_(recipe_->header_size()) {}

    std::size_t seal(std::span<Message> messages, Arena& arena) {
        if (!keyed_) {
            begin();
        }
        check(messages);
        const std::size_t drawn = recipe_->stored_salt_size + recipe_->stored_iv_size;
        const MutableBytes random(arena.take(messages.size() * drawn), messages.size() * drawn);
        // The kernel's generator would cost a short message more than its cipher does.
        randombytes_buf_deterministic(random.data(), random.size(), random_bytes(randombytes_SEEDBYTES).data());
        // Each message's `iv` then points into its header, or is the one that it brought.
        std::vector<Byte*> bodies;
        bodies.reserve(messages.size());
        Byte* out = room_for(messages, header_size_ + largest_block, arena);
        for (Message& message : messages) {
            copy_bytes(recipe_->magic, out);
            copy_bytes(random.subspan(bodies.size() * drawn, drawn), out + recipe_->magic.size());
            bodies.push_back(out + header_size_);
            if (recipe_->brought_iv_size == 0) {
                message.iv = ByteView(out, header_size_).last(recipe_->stored_iv_size);
            }
            out += header_size_ + message.bytes.size() + largest_block;
        }
        if (engines_) {
            engines_->lend([&](Engine& engine) { seal_alike(messages, bodies, engine, arena); });
        } else {
            seal_salted(messages, bodies, arena);
        }
        return messages.size();
    }

private:
    void begin() {
        keyed_ = recipe_->keyed(recipe_->secret(), random_bytes(recipe_->stored_salt_size), job_.cap);
        recipe_->note_use(job_);
        warn_if_weak(job_, keyed_->scheme, keyed_->key.view());
        job_.found.cipher = keyed_->scheme.cipher.name();
        job_.found.checked = job_.found.authenticated = recipe_->has_tag();
        if (recipe_->stored_salt_size == 0) {
            engines_.emplace(keyed_->scheme, keyed_->key.view(), Direction::encrypt, job_.cap)
                .lend([&](const Engine& engine) { engine.note_kernel(keyed_->scheme, job_); });
        }
    }

    void check(std::span<Message> messages) const {
        for (std::size_t at = 0; recipe_->has_fixed_start() && at < std::min<std::size_t>(2, messages.size()); ++at) {
            check_shared_start(job_, keyed_->scheme);
        }
        std::uint64_t size = 0;
        for (Message& message : messages) {
            size += message.bytes.size();
            if (keyed_->scheme.padding == Padding::zero && text_of(message.bytes).ends_with('\0')) {
                message.doubt(&loses_zero_);
            }
        }
        warn_of_volume(job_, keyed_->scheme, engines_ ? job_.keys.count_use(size) : 0);
    }

    void set_result(Message& message, const Byte* body, std::size_t size) const {
        message.bytes = {body - header_size_, header_size_ + size};
    }

    void seal_alone(Message& message, const Keyed& keyed, Engine& engine, Byte* body, Arena& arena) const {
        static_assert(Aead::tag_size <= largest_block);
        const ByteView iv = keyed.with(message.iv).iv;
        if (engine.gcm) {
            set_result(message, body, engine.gcm->seal(iv, recipe_->aad_of(message), message.bytes, body));
            return;
        }
        try {
            engine.single->start(iv);
            set_result(message, body, engine.single->finish(message.bytes, body));
        } catch (const Refusal& refusal) {
            message.fail(arena.keep_reason(refusal));
        }
    }

    void seal_in_gcm(std::span<Message> messages, std::span<Byte* const> bodies, Engine& engine, Arena& arena) const {
        engine.items.clear();
        for (std::size_t at = 0; at < messages.size(); ++at) {
            Message& message = messages[at];
            if (message.iv.size() == ShortGcm::nonce_size && message.bytes.size() <= ShortGcm::longest) {
                engine.items.push_back({message.iv.data(), recipe_->aad_of(message), message.bytes, bodies[at]});
                set_result(message, bodies[at], message.bytes.size() + Aead::tag_size);
            } else {
                seal_alone(message, *keyed_, engine, bodies[at], arena);
            }
        }
        engine.short_gcm->seal(engine.items);
    }

    void seal_alike(std::span<Message> messages, std::span<Byte* const> bodies, Engine& engine, Arena& arena) const {
        if (engine.short_gcm) {
            seal_in_gcm(messages, bodies, engine, arena);
            return;
        }
        engine.pieces.clear();
        if (engine.lanes) {
            for (std::size_t at = 0; at < messages.size(); ++at) {
                engine.add(messages[at].bytes, bodies[at], keyed_->with(messages[at].iv).iv);
            }
            engine.lanes->run(engine.pieces);
        }
        for (std::size_t at = 0; at < messages.size(); ++at) {
            if (engine.lanes && !engine.pieces[at].failed) {
                set_result(messages[at], bodies[at], engine.pieces[at].size);
            } else {
                seal_alone(messages[at], *keyed_, engine, bodies[at], arena);
            }
        }
    }

    void seal_salted(std::span<Message> messages, std::span<Byte* const> bodies, Arena& arena) const {
        std::vector<KdfInput> inputs;
        const ByteView secret = recipe_->secret();
        for (const Byte* const body : bodies) {
            inputs.push_back({secret, {body - header_size_ + recipe_->magic.size(), recipe_->stored_salt_size}});
        }
        in_pieces(job_.threads, messages.size(), Kdf::good_batch, [&](std::size_t first, std::size_t size) {
            const SideScope scope(job_.side);
            const std::vector<Keyed> keys = recipe_->keyed_many(std::span(inputs).subspan(first, size), job_.cap);
            Engine engine(keyed_->scheme, Direction::encrypt, job_.cap);
            for (std::size_t at = 0; at < size; ++at) {
                engine.set_key(keys[at].key.view());
                seal_alone(messages[first + at], keys[at], engine, bodies[first + at], arena);
            }
            return true;
        });
    }

    std::shared_ptr<const Recipe> recipe_;
    const Job& job_;
    std::size_t header_size_;
    std::shared_ptr<const Keyed> keyed_; // where each has a salt, a key of the same kind
    std::optional<Engines> engines_;
    Refusal loses_zero_{Failure::data, "the plaintext ends in a zero byte, which is lost with zero padding",
                        "use pkcs5", Cause::doubt};
};

} // namespace

Many seal_many(const std::shared_ptr<const Recipe>& recipe, const Job& job) {
    if (recipe->has_tag() && recipe->has_fixed_start()) {
        throw repeated_nonce();
    }
    return {std::bind_front(&Sealer::seal, std::make_shared<Sealer>(recipe, job)), recipe->stored_salt_size == 0};
}

} // namespace lanecrypt::raw
