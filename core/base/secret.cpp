#include "base/secret.hpp"

#include <lanecrypt/error.hpp>
#include <sodium.h>

#include <algorithm>
#include <new>

namespace lanecrypt {

void start_sodium() {
    static const bool started = sodium_init() >= 0;
    if (!started) {
        throw Error(Failure::io, "libsodium failed to start");
    }
}

Secret::Secret(std::size_t size) : size_(size) {
    start_sodium();
    // The block ends on a page boundary, so its size sets its alignment.
    const std::size_t aligned = round_up(std::max<std::size_t>(size, 1), 64);
    bytes_.reset(static_cast<Byte*>(sodium_malloc(aligned)));
    if (!bytes_) {
        throw std::bad_alloc();
    }
    std::memset(data(), 0, aligned);
}

Secret::Secret(ByteView bytes) : Secret(bytes.size()) { copy_bytes(bytes, data()); }

Secret& Secret::operator=(Secret&& other) noexcept {
    bytes_ = std::move(other.bytes_);
    size_ = std::exchange(other.size_, 0);
    return *this;
}

void Secret::shrink(std::size_t size) { size_ = std::min(size, size_); }

void Secret::Release::operator()(Byte* bytes) const { sodium_free(bytes); }

void wipe(void* memory, std::size_t size) { sodium_memzero(memory, size); }

bool equal_in_constant_time(ByteView a, ByteView b) {
    return a.size() == b.size() && (a.empty() || sodium_memcmp(a.data(), b.data(), a.size()) == 0);
}

void fill_random(MutableBytes bytes) {
    start_sodium();
    if (!bytes.empty()) {
        randombytes_buf(bytes.data(), bytes.size());
    }
}

Bytes random_bytes(std::size_t size) {
    Bytes bytes(size);
    fill_random(bytes);
    return bytes;
}

} // namespace lanecrypt
