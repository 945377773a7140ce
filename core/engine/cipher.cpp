#include "engine/cipher.hpp"

#include "base/refusal.hpp"

#include <array>

namespace lanecrypt {
namespace {

// In bytes, or at `scale` 2 in hex digits.
std::string describe_key_sizes(const CipherSpec& spec, std::size_t scale) {
    const Range& sizes = spec.cipher->key_sizes;
    if (spec.cipher->key_fits == nullptr) {
        const std::size_t step = sizes.step == 1 ? 1 : scale * sizes.step;
        return Range{.least = scale * sizes.least, .most = scale * sizes.most, .step = step}.describe();
    }
    std::vector<std::string> fitting;
    for (std::size_t size = sizes.least; size <= sizes.most; size += sizes.step) {
        if (spec.cipher->key_fits(size, spec.rounds)) {
            fitting.push_back(concat(scale * size));
        }
    }
    return join(fitting, " or ");
}

} // namespace

std::string Range::describe() const {
    if (fixed()) {
        return concat(least);
    }
    if (least + step == most) {
        return concat(least, " or ", most);
    }
    if (step > 1 && least + (2 * step) == most) {
        return concat(least, ", ", least + step, " or ", most);
    }
    return concat(least, " to ", most, step == 1 ? "" : concat(" in steps of ", step));
}

std::string_view name_of(Standing standing) {
    constexpr std::array<std::string_view, 3> names{"sound", "legacy", "broken"};
    return names.at(static_cast<std::size_t>(standing));
}

KeyQuality Cipher::quality_of(ByteView key) const {
    return judge_key != nullptr ? judge_key(key) : KeyQuality{.bits = 8 * key.size()};
}

std::string CipherSpec::name() const {
    // RC5, which may have no rounds at all, is always written with them.
    const bool always_written = cipher->rounds.least == 0 && cipher->rounds.usual > 0;
    const bool implied = cipher->rounds.fixed() || (rounds == cipher->rounds.usual && !always_written);
    return implied ? std::string(cipher->name) : concat(cipher->name, "/", rounds);
}

void CipherSpec::check_key_size(std::size_t size) const {
    const Range& sizes = cipher->key_sizes;
    if (sizes.holds(size) && (cipher->key_fits == nullptr || cipher->key_fits(size, rounds))) {
        return;
    }
    throw Refusal(Failure::usage,
                  {"the key is ", counted(size, "byte"), ", but ", name(), " takes ", describe_key_sizes(*this, 1)},
                  {"give ", describe_key_sizes(*this, 2), " hex digits, or see ", setting::key_encoding,
                   " (keys are never filled or cut here, but PHP and mcrypt fill a short one with zero bytes and cut a "
                   "long one)"},
                  Cause::key_size);
}

} // namespace lanecrypt
