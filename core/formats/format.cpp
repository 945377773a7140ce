#include "formats/format.hpp"

#include "base/text.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt {

void Job::note_no_integrity_check(std::string_view what) const {
    if (verifying) {
        throw Error(Failure::data, concat(what, " has no integrity check to verify"),
                    "'lanecrypt convert' makes a sealed file of it");
    }
    notes.warn_once(concat(what, " has no integrity check, so damage or tampering can go unnoticed"));
}

void Job::note_ignored_scheme(const Scheme& named) const {
    if (options.cipher.value_or(named.cipher) != named.cipher || options.mode.value_or(named.mode) != named.mode) {
        notes.warn("the file names its own cipher and mode, " + named.name() + ", so the options for them are ignored");
    }
}

void Job::note_kernel(const Scheme& scheme, const Kernel& kernel) const {
    notes.detail(concat(scheme.name(), " on kernel ", kernel.name, " (", counted(kernel.lanes, "lane"), ")"));
}

} // namespace lanecrypt
