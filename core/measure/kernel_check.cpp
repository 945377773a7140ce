#include "measure/kernel_check.hpp"

#include "base/hex.hpp"
#include "base/text.hpp"
#include "engine/keyed_cipher.hpp"
#include "modes/counter.hpp"

#include <random>

namespace lanecrypt {
namespace {

struct Trial {
    CipherSpec spec;
    Bytes key;
    Bytes iv;

    [[nodiscard]] Bytes by_reference(Direction direction, Bytes data) const {
        spec.cipher->reference({key, spec.rounds, iv}, direction, data);
        return data;
    }
};

Trial trial_of(const Cipher& cipher, const KnownAnswer& answer) {
    const auto rounds = static_cast<unsigned>(answer.rounds != 0 ? answer.rounds : cipher.rounds.usual);
    return {{&cipher, rounds}, decode_hex(answer.key), decode_hex(answer.iv)};
}

Bytes xored(Bytes a, const Bytes& b) {
    xor_bytes(a.data(), a.data(), b.data(), a.size());
    return a;
}

Fault check_batches(const Trial& trial, const Kernel& kernel, const Bytes& plain, const Bytes& encrypted) {
    KeyedCipher keyed(trial.spec, kernel);
    keyed.set_key(trial.key);
    const std::size_t count = plain.size() / keyed.block_size();
    const Bytes before = test_pattern(plain.size(), 1);
    const Bytes after = test_pattern(plain.size(), 2);
    for (const Direction direction : {Direction::encrypt, Direction::decrypt}) {
        const bool encrypting = direction == Direction::encrypt;
        const Bytes& given = encrypting ? plain : encrypted;
        const Bytes& wanted = encrypting ? encrypted : plain;
        Bytes out(given.size());
        keyed.restart_stream(trial.iv);
        keyed.crypt(direction, {given.data(), out.data(), count});
        bool right = out == wanted;
        if (!trial.spec.cipher->is_stream()) {
            keyed.crypt(direction, {xored(given, before).data(), out.data(), count, before.data(), after.data()});
            right = right && out == xored(wanted, after);
        }
        if (!right) {
            return encrypting ? "wrong encryption" : "wrong decryption";
        }
    }
    return std::nullopt;
}

// CBC turns each plain block, XORed with the ciphertext before it, into its ECB encryption.
Fault check_chain(const Trial& trial, const Kernel& kernel, const Bytes& plain, const Bytes& encrypted) {
    KeyedCipher keyed(trial.spec, kernel);
    keyed.set_key(trial.key);
    const std::size_t block = keyed.block_size();
    Bytes state = test_pattern(block, 3);
    Bytes previous = state;
    append(previous, encrypted);
    Bytes out(plain.size());
    keyed.chain(xored(plain, previous).data(), out.data(), plain.size() / block, state.data());
    const bool right = out == encrypted && equal_in_constant_time(state, ByteView(encrypted).last(block));
    return right ? Fault{} : "wrong chained encryption";
}

// From a counter whose low bytes soon carry.
Fault check_counter(const Trial& trial, const Kernel& kernel) {
    KeyedCipher keyed(trial.spec, kernel);
    keyed.set_key(trial.key);
    const std::size_t block = keyed.block_size();
    Bytes first = test_pattern(block, 7);
    store_be<std::uint32_t>(&first[block - 4], 0x00fffffd);
    Bytes counters;
    for (Bytes counter = first; counters.size() < 5 * kernel.batch_blocks() * block; add_to_counter(counter, 1)) {
        append(counters, counter);
    }
    const Bytes plain = test_pattern(counters.size(), 8);
    Bytes out(plain.size());
    keyed.counter(plain.data(), out.data(), 5, first.data());
    return out == xored(trial.by_reference(Direction::encrypt, counters), plain) ? Fault{} : "wrong counter mode";
}

Fault check_both(const Trial& trial, const Kernel& kernel, const Bytes& plain, const Bytes& encrypted) {
    const Fault fault = kernel.encrypt != nullptr ? check_batches(trial, kernel, plain, encrypted) : std::nullopt;
    return fault || kernel.chain == nullptr ? fault : check_chain(trial, kernel, plain, encrypted);
}

} // namespace

Bytes test_pattern(std::size_t size, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    Bytes bytes(size);
    for (Byte& byte : bytes) {
        byte = static_cast<Byte>(random());
    }
    return bytes;
}

Fault check_reference(const Cipher& cipher) {
    for (const KnownAnswer& answer : cipher.answers) {
        const Trial trial = trial_of(cipher, answer);
        const Bytes plain = decode_hex(answer.plain);
        const Bytes encrypted = decode_hex(answer.encrypted);
        if (trial.by_reference(Direction::encrypt, plain) != encrypted ||
            trial.by_reference(Direction::decrypt, encrypted) != plain) {
            return concat("differs from ", answer.source);
        }
    }
    return cipher.answers.empty() ? "has no known answer" : Fault{};
}

Fault check_kernel(const Cipher& cipher, const Kernel& kernel) {
    for (const KnownAnswer& answer : cipher.answers) {
        if (const Fault fault =
                check_both(trial_of(cipher, answer), kernel, decode_hex(answer.plain), decode_hex(answer.encrypted))) {
            return concat(*fault, " of ", answer.source);
        }
    }
    // Published answers fill a lane or two. This fills every lane of two batches, and starts a third.
    const Bytes plain =
        test_pattern(cipher.is_stream() ? 9001 : ((2 * kernel.batch_blocks()) + 3) * cipher.block_size, 4);
    for (const Bytes& key : {test_pattern(cipher.key_sizes.usual, 5), Bytes(cipher.key_sizes.most)}) {
        const Trial trial{CipherSpec::usual(cipher), key, test_pattern(cipher.stream_iv_size, 6)};
        if (const Fault fault = check_both(trial, kernel, plain, trial.by_reference(Direction::encrypt, plain))) {
            return *fault + " of full batches";
        }
        if (Fault fault = kernel.counter != nullptr ? check_counter(trial, kernel) : std::nullopt) {
            return fault;
        }
    }
    return std::nullopt;
}

} // namespace lanecrypt
