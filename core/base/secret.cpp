#include "base/secret.hpp"

#include <lanecrypt/error.hpp>
#include <sodium.h>
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION ASAN_POISON_MEMORY_REGION
#endif

#include <algorithm>
#include <array>
#include <mutex>
#include <new>

namespace lanecrypt {

namespace {

// A slot's last bytes are never used, so that AddressSanitizer sees an overrun before the next secret starts.
constexpr std::size_t slot_size = 256;
constexpr std::size_t most_in_a_slot = slot_size - 16;

// The block ends on a page boundary, so its size sets its alignment.
Byte* locked_block(std::size_t size) {
    start_sodium();
    auto* const block = static_cast<Byte*>(sodium_malloc(round_up(size, 64)));
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    std::memset(block, 0, round_up(size, 64));
    return block;
}

// A locked block costs ten system calls, so small secrets share pages. Free slots are wiped, but for
// the link to the next one. Pages are never given back.
std::mutex pool_mutex;
Byte* free_slots = nullptr;

void push_slot(Byte* slot) {
    std::memcpy(slot, static_cast<const void*>(&free_slots), sizeof free_slots);
    free_slots = slot;
    ASAN_POISON_MEMORY_REGION(slot, slot_size);
}

Byte* take_slot() {
    constexpr std::size_t slots_in_a_page = 15;
    const std::scoped_lock lock(pool_mutex);
    if (free_slots == nullptr) {
        Byte* const page = locked_block(slots_in_a_page * slot_size);
        for (std::size_t i = 0; i < slots_in_a_page; ++i) {
            push_slot(page + (i * slot_size));
        }
    }
    Byte* const slot = free_slots;
    ASAN_UNPOISON_MEMORY_REGION(slot, slot_size);
    std::memcpy(static_cast<void*>(&free_slots), slot, sizeof free_slots);
    std::memset(slot, 0, sizeof(void*));
    return slot;
}

// Larger blocks are kept, wiped, for the next file, which will want the same sizes.
constexpr std::size_t most_kept = 2 * mebibyte;
std::size_t kept_size = 0;

// A fixed table, since a secret may be freed when there is no memory left.
struct KeptBlock {
    Byte* bytes = nullptr;
    std::size_t capacity = 0;
};
std::array<KeptBlock, most_kept / (4 * kibibyte)> kept_blocks;
std::size_t kept_count = 0;

Byte* take_block(std::size_t capacity) {
    const std::scoped_lock lock(pool_mutex);
    const std::span kept(kept_blocks.data(), kept_count);
    const auto found = std::ranges::find(kept, capacity, &KeptBlock::capacity);
    if (found == kept.end()) {
        return locked_block(capacity);
    }
    Byte* const block = std::exchange(*found, kept[--kept_count]).bytes;
    kept_size -= capacity + (4 * kibibyte);
    ASAN_UNPOISON_MEMORY_REGION(block, capacity);
    return block;
}

} // namespace

void start_sodium() {
    static const bool started = sodium_init() >= 0;
    if (!started) {
        throw Error(Failure::io, "libsodium failed to start");
    }
}

Secret::Secret(std::size_t size)
    : bytes_(size <= most_in_a_slot ? take_slot() : take_block(round_up(size, 64)),
             Release{size <= most_in_a_slot ? slot_size : round_up(size, 64), size <= most_in_a_slot}),
      size_(size) {
    ASAN_POISON_MEMORY_REGION(data() + size, bytes_.get_deleter().capacity - size);
}

Secret::Secret(ByteView bytes) : Secret(bytes.size()) { copy_bytes(bytes, data()); }

Secret& Secret::operator=(Secret&& other) noexcept {
    bytes_ = std::move(other.bytes_);
    size_ = std::exchange(other.size_, 0);
    return *this;
}

void Secret::shrink(std::size_t size) { size_ = std::min(size, size_); }

void Secret::Release::operator()(Byte* bytes) const {
    ASAN_UNPOISON_MEMORY_REGION(bytes, capacity);
    wipe(bytes, capacity);
    const std::scoped_lock lock(pool_mutex);
    if (pooled) {
        push_slot(bytes);
    } else if (kept_size + capacity < most_kept) {
        kept_size += capacity + (4 * kibibyte);
        kept_blocks.at(kept_count++) = {bytes, capacity};
        ASAN_POISON_MEMORY_REGION(bytes, capacity);
    } else {
        sodium_free(bytes);
    }
}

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
