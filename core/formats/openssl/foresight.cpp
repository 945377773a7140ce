#include "formats/openssl/foresight.hpp"

#include "codec/base64.hpp"
#include "formats/openssl/salting.hpp"

#include <algorithm>

namespace lanecrypt::openssl {
namespace {

// Only a guess: a wrong salt wastes a lane, and its key is never asked for.
std::vector<Bytes> salts_in(std::vector<Bytes> starts, std::size_t size) {
    std::vector<Bytes> salts;
    for (Bytes& start : starts) {
        if (!text_of(start).starts_with(magic)) {
            Bytes decoded(Base64Decoder::most_decoded(start.size()));
            decoded.resize(Base64Decoder().decode(start, decoded.data()));
            start = std::move(decoded);
        }
        if (text_of(start).starts_with(magic) && start.size() >= magic.size() + size) {
            append(salts.emplace_back(), ByteView(start).subspan(magic.size(), size));
        }
    }
    return salts;
}

} // namespace

Secret Foresight::derive(const Kdf& kdf, const KdfInput& input, std::size_t size, std::size_t room, const Job& job) {
    constexpr std::size_t habit = 2;
    constexpr std::size_t most_kept = 256;
    const auto is_alike = [&](const Derived& other) {
        return other.kdf == kdf && other.bytes.size() >= size &&
               equal_in_constant_time(other.passphrase.view(), input.passphrase);
    };
    std::unique_lock held(mutex_);
    for (const Derived& other : kept_) {
        if (std::ranges::equal(other.salt, input.salt) && is_alike(other)) {
            return Secret(other.bytes.view().first(size));
        }
    }
    alike_ = !kept_.empty() && is_alike(kept_.back()) ? alike_ + 1 : 0;
    const std::vector<Bytes> salts =
        alike_ >= habit && job.upcoming ? salts_in(job.upcoming(room - 1), input.salt.size()) : std::vector<Bytes>{};
    held.unlock();

    std::vector inputs{input};
    for (const Bytes& salt : salts) {
        inputs.push_back({input.passphrase, salt});
    }
    const Secret all = kdf.derive_many(inputs, size, 0, job.cap);
    held.lock();
    for (std::size_t at = 0; at < inputs.size(); ++at) {
        kept_.push_back({kdf,
                         Secret(input.passphrase),
                         {inputs[at].salt.begin(), inputs[at].salt.end()},
                         Secret(all.view().subspan(at * size, size))});
        if (kept_.size() > most_kept) {
            kept_.pop_front();
        }
    }
    return Secret(all.view().first(size));
}

} // namespace lanecrypt::openssl
