// Turns values' ciphertext into plaintext.
#pragma once

#include "formats/raw/recipe.hpp"
#include "values/tally.hpp"
#include "values/values.hpp"

namespace lanecrypt::values {

// The checked settings of the values that are read. Serves any number of files at once.
struct ReadSide {
    ReadSide(const Terms& side, const Format* usual);

    Settings settings;
    Keyring& keys;
    const Format* format; // null if each value is to show its own
    Encoding encoding;
    mutable Decryption decryption;
    std::optional<raw::Recipe> recipe; // of raw values
};

// For one file.
class Opener {
public:
    Opener() = default;
    Opener(const Opener&) = delete;
    Opener& operator=(const Opener&) = delete;
    virtual ~Opener() = default;

    // Takes one or more of the values, as memory allows, and returns how many.
    virtual std::size_t open(std::span<Value> values, Arena& arena) = 0;
    // Of the values that have opened; null if there are none.
    [[nodiscard]] virtual const Format* format() const = 0;
    // Whether the first values have all failed, and trying the rest would take long.
    [[nodiscard]] virtual bool has_given_up() const { return false; }
};

std::unique_ptr<Opener> lane_opener(const ReadSide& side, const Job& job, Tally& tally);
std::unique_ptr<Opener> single_opener(const ReadSide& side, const Job& job, Tally& tally);

// All that comes of opening one value as if it were a file.
struct Attempt {
    Bytes plaintext{};
    std::optional<Refusal> failure{};
    const Format* format = nullptr;
    Findings found{};
    std::vector<Phrase> warnings{};
    std::vector<Phrase> remarks{};
    std::vector<Phrase> details{};
};

// Throws any error that isn't the value's own.
Attempt open_alone(const Value& value, const Format* format, Decryption& decryption, const Job& job, bool strict);

} // namespace lanecrypt::values
