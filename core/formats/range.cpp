#include "formats/range.hpp"

#include "base/text.hpp"
#include "stream/pipeline.hpp"

#include <algorithm>

namespace lanecrypt {

void decrypt_range(Plan plan, Stride stride, std::uint64_t first, Reader& input, Sink& output, const Job& job) {
    constexpr std::uint64_t beyond_any_file = unlimited / 8;
    const ByteRange range = job.options.range.value_or(ByteRange{});
    const std::uint64_t skip = range.offset - (first * stride.plain);
    if (range.length && *range.length < beyond_any_file && skip < beyond_any_file) {
        plan.limit =
            std::max<std::uint64_t>(1, (skip + *range.length + stride.plain - 1) / stride.plain) * stride.stored;
    }
    WindowSink window(output, skip, range.length.value_or(unlimited));
    run_pipeline(plan, input, window, job.threads);
    if (!window.reached()) {
        job.notes.warn("the offset is past the end of the plaintext, so the output is empty");
    } else if (range.length && window.passed() < *range.length) {
        job.notes.warn(
            concat("the plaintext ends after ", window.passed(), " of the ", *range.length, " bytes asked for"));
    }
}

} // namespace lanecrypt
