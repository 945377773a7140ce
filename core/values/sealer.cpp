#include "values/sealer.hpp"

#include "formats/common/weakness.hpp"
#include "formats/jasypt/jasypt.hpp"

#include <algorithm>

namespace lanecrypt::values {

void Sealer::seal(std::span<Value> values, Arena& arena) {
    auto first = std::ranges::find_if(values, &Value::is_live);
    while (first != values.end()) {
        const Origin* const origin = first->origin;
        const auto end = std::find_if(first, values.end(),
                                      [&](const Value& value) { return value.is_live() && value.origin != origin; });
        seal_alike({first, end}, side_.writing_for(origin != nullptr ? *origin : Origin{}), arena);
        first = end;
    }
}

void Sealer::seal_alike(std::span<Value> values, const Writing& writing, Arena& arena) {
    const bool in_lanes = writing.recipe && RawLanes::suits(*writing.recipe);
    if (in_lanes) {
        seal_in_lanes(values, writing, arena);
    }
    for (Value& value : values) {
        value.wrapped = value.wrapped && &writing.encryption.format() == &jasypt::format;
        if (!in_lanes && value.is_live()) {
            value.bytes = sealed_alone(value, writing, arena);
        }
    }
}

void Sealer::seal_in_lanes(std::span<Value> values, const Writing& writing, Arena& arena) {
    const raw::Recipe& recipe = *writing.recipe;
    RawLanes& lanes = lanes_.try_emplace(&writing, recipe, Direction::encrypt, job_).first->second;
    std::uint64_t size = 0;
    for (Value& value : values) {
        // The format has its warnings for the first message, and for a second from the same start.
        if (value.is_live() && rehearsed_ < 2) {
            ++rehearsed_;
            sealed_alone(value, writing, arena);
        }
        if (value.is_live() && recipe.scheme.padding == Padding::zero && text_of(value.bytes).ends_with('\0')) {
            tally_.doubt(value, "the plaintext ends in a zero byte, which is lost with zero padding", "use pkcs5");
        }
        size += value.is_live() ? value.bytes.size() : 0;
    }
    warn_of_volume(job_, recipe.scheme, job_.keys.count_use(size));
    for (Value* const value : lanes.run(values, arena)) {
        value->bytes = sealed_alone(*value, writing, arena);
    }
}

ByteView Sealer::sealed_alone(Value& value, const Writing& writing, Arena& arena) {
    ThreadBudget alone(1);
    const Job own{.keys = job_.keys,
                  .threads = alone,
                  .cap = job_.cap,
                  .notes = {job_.notes.warn_once, [&](const Phrase& text) { tally_.tell(text, job_.notes.warn); },
                            [&](const Phrase& text) { tally_.tell(text, job_.notes.tell); }},
                  .policy = job_.policy,
                  .side = job_.side};
    MemorySource plaintext(value.bytes);
    MemorySink ciphertext;
    try {
        writing.encryption.run(plaintext, ciphertext, own, Encoding::binary);
    } catch (const Error& error) {
        if (error.failure() != Failure::data) {
            throw;
        }
        tally_.fail(value, Refusal::of(error));
    }
    if (!own.found.cipher.empty()) {
        job_.found = own.found;
    }
    return arena.keep(ciphertext.bytes);
}

} // namespace lanecrypt::values
