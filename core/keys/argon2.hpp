// Argon2id, version 1.3 with one lane from libsodium, and with several from libgcrypt.
#pragma once

#include "base/secret.hpp"

namespace lanecrypt {

class ThreadBudget;

struct Argon2Cost {
    static constexpr std::uint32_t most_passes = 16;
    static constexpr std::uint32_t usual_memory_cap = 1024;

    std::uint32_t mebibytes = 256;
    std::uint32_t passes = 3;

    bool operator==(const Argon2Cost&) const = default;
};

inline constexpr std::size_t argon2_salt_size = 16;

// 32 bytes.
Secret argon2id(ByteView passphrase, ByteView salt, Argon2Cost cost);

struct Argon2Lanes {
    std::uint32_t kibibytes;
    std::uint32_t passes;
    std::uint32_t lanes;
};

// Up to 255 lanes, and from 16 to 64 bytes.
Secret argon2id(ByteView passphrase, ByteView salt, Argon2Lanes cost, std::size_t size, ThreadBudget& threads);

} // namespace lanecrypt
