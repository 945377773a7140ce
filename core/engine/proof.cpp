#include "engine/proof.hpp"

#include "base/commands.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "engine/keyed_cipher.hpp"

#include <mutex>
#include <set>

namespace lanecrypt {
namespace {

Bytes in_every_lane(std::string_view hex, std::size_t block, std::size_t lanes) {
    const Bytes text = decode_hex(hex);
    Bytes batch;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        append(batch, ByteView(text).first(block));
    }
    return batch;
}

bool gives(const Cipher& cipher, const Kernel& kernel, const KnownAnswer& answer) {
    const auto rounds = static_cast<unsigned>(answer.rounds != 0 ? answer.rounds : cipher.rounds.usual);
    KeyedCipher keyed({&cipher, rounds}, kernel);
    keyed.set_key(decode_hex(answer.key));
    const std::size_t lanes = kernel.batch_blocks();
    const Bytes plain = in_every_lane(answer.plain, cipher.block_size, lanes);
    const Bytes encrypted = in_every_lane(answer.encrypted, cipher.block_size, lanes);
    const auto turns = [&](Direction direction, Bytes text, const Bytes& wanted) {
        keyed.crypt(direction, {text.data(), text.data(), lanes});
        return text == wanted;
    };
    if (kernel.chain != nullptr) {
        Bytes state(cipher.block_size);
        Bytes out(cipher.block_size);
        keyed.chain(plain.data(), out.data(), 1, state.data());
        if (!std::equal(out.begin(), out.end(), encrypted.begin())) {
            return false;
        }
    }
    return kernel.encrypt == nullptr ||
           (turns(Direction::encrypt, plain, encrypted) && turns(Direction::decrypt, encrypted, plain));
}

} // namespace

void prove_kernel(const Cipher& cipher, const Kernel& kernel) {
    if (kernel.needs == Features::none) {
        return;
    }
    static std::mutex mutex;
    static std::set<std::pair<const Cipher*, const Kernel*>> proven;
    const std::scoped_lock lock(mutex);
    if (proven.contains({&cipher, &kernel})) {
        return;
    }
    if (!gives(cipher, kernel, cipher.answers.front())) {
        throw Refusal(Failure::io, concat("the kernel ", kernel.name, " gives a wrong answer on this CPU"),
                      {command::selftest, " shows which kernels fail"});
    }
    proven.emplace(&cipher, &kernel);
}

} // namespace lanecrypt
