#include "formats/raw/reading.hpp"

#include "formats/common/evidence.hpp"
#include "formats/common/sample.hpp"
#include "formats/raw/mistakes.hpp"
#include "formats/raw/tagged.hpp"

#include <algorithm>

namespace lanecrypt::raw {
namespace {

Bytes take_part(Reader& input, std::size_t size, std::string_view what) {
    const ByteView part = input.take_exactly(size, what);
    return {part.begin(), part.end()};
}

void raise(const Refusal& mistake, const Job& job) {
    if (mistake.cause != Cause::doubt) {
        throw Refusal(mistake);
    }
    job.doubt(mistake.problem, mistake.fix);
}

// Leaves the input where it stands. The tag of a long pipe is out of reach, so there the start must do.
bool tag_fits(const Keying& keying, const Recipe& recipe, Reader& input, double cost, Cap cap) {
    if (input.size()) {
        const std::uint64_t start = input.position();
        NullSink nowhere;
        const bool holds = tag_holds(keying, recipe.aad, input, nowhere, cap);
        input.seek(start);
        return holds;
    }
    const ByteView buffered = Sample::peek(input);
    MemorySource source(buffered);
    MemorySink plain;
    return tag_holds(keying, recipe.aad, source, plain, cap) ||
           (buffered.size() > Sample::largest_size &&
            bits_saved(ByteView(plain.bytes).first(Sample::usual_size)) >= convincing_bits + cost);
}

bool looks_right(const Keying& keying, const Recipe& recipe, Reader& input, double cost, Cap cap) {
    constexpr double short_text = 10;
    const Trial trial = Sample(Sample::peek(input)).judge(keying, cap);
    const bool is_text = trial.ending != Ending::wrong && looks_like_text(trial.plaintext, recipe.suspects.charset);
    return trial.bits >= convincing_bits + cost || (is_text && (cost == 0 || trial.bits >= short_text + cost));
}

} // namespace

void decrypt_one(const Recipe& recipe, Reader& input, Sink& output, const Job& job) {
    if (!recipe.has_tag()) {
        job.require_no_check(subject);
    }
    if (const auto mistake =
            mistake_in(input.peek(FileStart::usual_size), recipe, recipe.encoding.value_or(Encoding::binary))) {
        raise(*mistake, job);
    }
    if (!std::ranges::equal(input.take(recipe.magic.size()), recipe.magic)) {
        throw recipe.lacks_magic();
    }
    const Bytes salt = take_part(input, recipe.stored_salt_size, "its salt");
    const Bytes iv = take_part(input, recipe.stored_iv_size, "its IV");
    const Secret secret = recipe.choose(job, [&](ByteView candidate, double cost) {
        return (recipe.has_tag() ? tag_fits : looks_right)(recipe.keyed(candidate, salt, job.cap)->with(iv), recipe,
                                                           input, cost, job.cap);
    });
    const auto keyed = recipe.keyed(secret.view(), salt, job.cap);
    recipe.note_use(job);
    if (recipe.has_tag()) {
        WindowSink window(output, 0, recipe.range.length.value_or(unlimited));
        decrypt_tagged(keyed->with(iv), recipe.aad, input, window, job);
        return;
    }
    if (!iv.empty() && is_first_block(keyed->with(iv), job.cap)) {
        raise(iv_is_ciphertext(), job);
    }
    decrypt_judged(keyed->with(iv), input, output, job, recipe.range, recipe.suspects);
}

} // namespace lanecrypt::raw
