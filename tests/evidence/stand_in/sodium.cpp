#include "sodium.h"

#include <cstdlib>
#include <cstring>

int sodium_init() { return 0; }
void* sodium_malloc(std::size_t size) { return std::aligned_alloc(64, size); }
void sodium_free(void* memory) { std::free(memory); }
void sodium_memzero(void* memory, std::size_t size) { std::memset(memory, 0, size); }
int sodium_memcmp(const void* a, const void* b, std::size_t size) { return std::memcmp(a, b, size); }
void randombytes_buf(void* /*memory*/, std::size_t /*size*/) { std::abort(); }
