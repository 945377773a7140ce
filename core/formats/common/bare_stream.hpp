// Ciphertext with nothing around it: all of raw data, and the body of most other tools' files.
#pragma once

#include "formats/common/choices.hpp"
#include "stream/pipeline.hpp"

namespace lanecrypt {

// Sizes have been checked.
struct Keying {
    Scheme scheme;
    ByteView key;
    ByteView iv;
};

// Copies the key and the IV. `first_offset` is where in the ciphertext the input starts.
Plan bare_plan(const Keying& keying, Direction direction, Cap cap, std::uint64_t first_offset = 0);

// Warns of weak choices, and doubts zero padding that would lose a byte.
std::unique_ptr<Stage> encrypt_bare(const Keying& keying, Sink& output, const Job& job);

enum class IvSource : std::uint8_t {
    derived, // with the key, so it is right if that is
    stored,
    given,
};

// What is to blame if the result looks wrong, and what to try then.
struct Suspects {
    Phrase cause = "a wrong key, cipher or mode";
    Phrase fix{};
    bool padding_stated = false; // the user named the padding
    bool padding_fixed = false;  // the format has only one, so no other is suggested
    bool key_proven = false;     // by other evidence, so a result that looks random is no doubt
    bool was_text = false;       // and so may have been a value on each line
    IvSource iv = IvSource::stored;
    std::string charset{};
};

// For data with no integrity check. What looks wrong is a doubt, and bad padding is explained. A salvaging job gets
// all that can be read before the data error.
void decrypt_judged(const Keying& keying, Reader& input, Sink& output, const Job& job, ByteRange range,
                    const Suspects& suspects);

// Puts another transform around each thread's.
using Wrapper = std::function<std::unique_ptr<Transform>(std::unique_ptr<Transform> cipher)>;
void decrypt_wrapped(const Keying& keying, Reader& input, Sink& output, const Job& job, ByteRange range,
                     const Wrapper& wrap);

// For a salvaging job, ends the input where its base64 or hex is damaged, and throws that error after `read` is done.
void read_up_to_damage(Reader& input, const Job& job, const std::function<void(Reader&)>& read);

// How plaintext maps to the input: each `plain` bytes of it take up `stored` bytes.
struct Stride {
    std::size_t plain;
    std::size_t stored;
};

// Runs the plan as far as the range needs, and keeps only the range. The input stands at the start of stride `first`.
void decrypt_range(Plan plan, ByteRange range, Stride stride, std::uint64_t first, Reader& input, Sink& output,
                   const Job& job);

} // namespace lanecrypt
