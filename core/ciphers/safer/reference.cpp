#include "ciphers/safer/reference.hpp"

#include "base/secret.hpp"

namespace lanecrypt::safer {
namespace {

Byte undo_substitute(const Subkeys& K, std::size_t round, std::size_t j, Byte x) {
    const Byte second = K[(2 * round) + 1][j];
    x = xor_comes_first(j) ? log45[static_cast<Byte>(x - second)] : exp45[x ^ second];
    return remove_key(j, x, K[2 * round][j]);
}

// Three levels of 2-PHT on neighbours, with a decimation by two between them.
Block diffuse(Block x) {
    for (int level = 0; level < 3; ++level) {
        if (level > 0) {
            x = {x[0], x[2], x[4], x[6], x[1], x[3], x[5], x[7]};
        }
        for (std::size_t j = 0; j < 8; j += 2) {
            x[j + 1] += x[j];
            x[j] += x[j + 1];
        }
    }
    return x;
}

Block undo_diffuse(Block x) {
    for (int level = 0; level < 3; ++level) {
        if (level > 0) {
            x = {x[0], x[4], x[1], x[5], x[2], x[6], x[3], x[7]};
        }
        for (std::size_t j = 0; j < 8; j += 2) {
            x[j] -= x[j + 1];
            x[j + 1] -= x[j];
        }
    }
    return x;
}

Block encrypt(const Subkeys& K, std::size_t rounds, Block x) {
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t j = 0; j < 8; ++j) {
            x[j] = substitute(K, round, j, x[j]);
        }
        x = diffuse(x);
    }
    for (std::size_t j = 0; j < 8; ++j) {
        x[j] = add_key(j, x[j], K[2 * rounds][j]);
    }
    return x;
}

Block decrypt(const Subkeys& K, std::size_t rounds, Block x) {
    for (std::size_t j = 0; j < 8; ++j) {
        x[j] = remove_key(j, x[j], K[2 * rounds][j]);
    }
    for (std::size_t round = rounds; round-- > 0;) {
        x = undo_diffuse(x);
        for (std::size_t j = 0; j < 8; ++j) {
            x[j] = undo_substitute(K, round, j, x[j]);
        }
    }
    return x;
}

} // namespace

void expand_key(const Key& key, KeySchedule schedule, Subkeys& K) {
    // Kb and Ka, each with a parity byte. A 64-bit key is both.
    std::array<std::array<Byte, 9>, 2> halves{};
    for (std::size_t j = 0; j < 8; ++j) {
        halves[0][8] ^= halves[0][j] = key.bytes.last(8)[j];
        halves[1][8] ^= halves[1][j] = key.bytes[j];
    }
    for (std::size_t n = 0; n <= 2 * std::size_t{key.rounds}; ++n) {
        for (std::size_t j = 0; j < 8; ++j) {
            const Byte chosen = halves[n % 2][schedule == KeySchedule::strengthened ? (j + n) % 9 : j];
            const Byte bias = n == 0 ? 0 : exp45[exp45[(9 * (n + 1)) + j + 1]];
            K[n][j] = static_cast<Byte>(std::rotl(chosen, static_cast<int>(3 * n)) + bias);
        }
    }
    wipe(halves);
}

template <KeySchedule Schedule>
void reference(const Key& key, Direction direction, MutableBytes data) {
    Subkeys K{};
    expand_key(key, Schedule, K);
    for (std::size_t at = 0; at < data.size(); at += 8) {
        Block x{};
        copy_bytes(data.subspan(at, 8), x.data());
        copy_bytes((direction == Direction::encrypt ? encrypt : decrypt)(K, key.rounds, x), &data[at]);
    }
}

template void reference<KeySchedule::original>(const Key&, Direction, MutableBytes);
template void reference<KeySchedule::strengthened>(const Key&, Direction, MutableBytes);

} // namespace lanecrypt::safer
