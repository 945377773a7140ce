#include "cipher/cipher.hpp"
#include "ciphers/idea/portable.hpp"
#include "ciphers/idea/reference.hpp"

namespace lanecrypt::idea {
namespace {

constexpr std::array kernels{
    portable_kernel<Portable<LaneMultiplier>, 32>("idea-portable-x32", Timing::constant, 1100),
    portable_kernel<Portable<FractionMultiplier>, 1>("idea-portable", Timing::constant, 200),
};

constexpr std::array<KnownAnswer, 2> answers{{
    {"Crypto++'s and Botan's tests", "00010002000300040005000600070008", "0000000100020003", "11fbed2b01986de5"},
    {"NESSIE, the all-zero key", "00000000000000000000000000000000", "0000000000000000", "0001000100000000"},
}};

constexpr std::array<Cipher, 1> family{{
    {.name = "idea",
     .key_sizes = Range::exactly(16),
     .remark = "64-bit blocks",
     .evidence = "NESSIE, and the tests of Crypto++ and Botan",
     .answers = answers,
     .reference = reference,
     .kernels = kernels},
}};

} // namespace

std::span<const Cipher> ciphers() { return family; }

} // namespace lanecrypt::idea
