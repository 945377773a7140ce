// What a batch of short messages is run on, kept from one batch to the next.
#pragma once

#include "formats/common/format.hpp"
#include "modes/aead.hpp"
#include "modes/lanes.hpp"
#include "modes/short_gcm.hpp"

#include <functional>
#include <mutex>

namespace lanecrypt::raw {

// For one thread. It has lanes only if its key serves many messages.
struct Engine {
    Engine(const Scheme& scheme, Direction direction, Cap cap) {
        if (scheme.mode.kind == ModeKind::gcm) {
            gcm.emplace(AeadKind::gcm, scheme.cipher, direction, cap);
        } else {
            single.emplace(scheme, direction, cap);
        }
    }

    void set_key(ByteView key) { gcm ? gcm->set_key(key) : single->set_key(key); }
    // A last piece only reads its IV.
    void add(ByteView in, Byte* out, ByteView iv) { pieces.push_back({in, out, const_cast<Byte*>(iv.data())}); }
    void note_kernel(const Scheme& scheme, const Job& job) const {
        if (lanes) {
            job.note_kernel(scheme, lanes->kernel());
        }
    }

    std::optional<Aead> gcm;
    std::optional<MessageCipher> single;
    std::optional<LaneCipher> lanes;
    std::vector<Piece> pieces;
    std::optional<ShortGcm> short_gcm; // for sealing
    std::vector<ShortGcm::Item> items;
};

// For the results of all the messages, each of which may grow by so much.
inline Byte* room_for(std::span<const Message> messages, std::size_t growth, Arena& arena) {
    std::size_t size = 0;
    for (const Message& message : messages) {
        size += message.bytes.size() + growth;
    }
    return arena.take(size);
}

// Lends each thread an engine under one key.
class Engines {
public:
    Engines(const Scheme& scheme, ByteView key, Direction direction, Cap cap)
        : scheme_(scheme), key_(key), direction_(direction), cap_(cap) {}

    void lend(const std::function<void(Engine&)>& work) {
        std::unique_ptr<Engine> engine = take();
        work(*engine);
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(engine));
    }

private:
    std::unique_ptr<Engine> take() {
        if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
            auto engine = std::move(idle_.back());
            idle_.pop_back();
            return engine;
        }
        auto engine = std::make_unique<Engine>(scheme_, direction_, cap_);
        engine->set_key(key_.view());
        // A lane has room for an IV of the usual size only.
        if (engine->single && scheme_.mode.kind != ModeKind::icbc) {
            engine->lanes.emplace(scheme_, direction_, cap_).set_key(key_.view());
        }
        if (engine->gcm && direction_ == Direction::encrypt && ShortGcm::runs_under(cap_)) {
            engine->short_gcm.emplace(scheme_.cipher, key_.view(), cap_);
        }
        return engine;
    }

    Scheme scheme_;
    Secret key_;
    Direction direction_;
    Cap cap_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Engine>> idle_;
};

} // namespace lanecrypt::raw
