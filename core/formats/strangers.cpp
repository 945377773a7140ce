#include "formats/strangers.hpp"

#include "formats/catalogue.hpp"
#include "formats/inventory/signatures.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

using inventory::Probe;

[[noreturn]] void refuse(const inventory::Sighted& found) {
    const inventory::Stranger& stranger = *found.stranger;
    Cause cause = found.is_part ? Cause::unrecognised : Cause::other;
    cause = stranger.standing.empty() ? Cause::unrecognised : cause;
    throw Refusal(Failure::data,
                  {found.is_part ? "it is text that holds " : "it is ", stranger.what,
                   stranger.tool.empty() ? "" : ", which lanecrypt doesn't read"},
                  stranger.opener(), cause);
}

} // namespace

void refuse_stranger(ByteView text, const Format* reading) {
    MemorySource source(text);
    Reader reader(source);
    Probe probe(reader, Probe::Effort::glance);
    const inventory::Sighted found = inventory::find_stranger(probe);
    if (found.stranger == nullptr || (reading != nullptr && reading->name == found.stranger->name)) {
        return;
    }
    // Such a value has been read in its own format, whose error stands.
    if (std::ranges::count(all_formats(), found.stranger->name, &Format::name) == 0) {
        refuse(found);
    }
}

void refuse_unrecognised(Reader& file) {
    Probe probe(file, Probe::Effort::glance);
    if (const inventory::Sighted found = inventory::find_stranger(probe); found.stranger != nullptr) {
        refuse(found);
    }
    throw Refusal(Failure::data,
                  probe.start().empty() ? "it is empty, so not a lanecrypt file"
                                        : "not a lanecrypt file, nor any other format with a signature",
                  {"for bare ciphertext give ", setting::raw,
                   " with its cipher, mode and key; for Jasypt or unsalted openssl data, ", setting::format},
                  Cause::unrecognised);
}

} // namespace lanecrypt
