#include "formats/common/format.hpp"

#include "base/commands.hpp"

namespace lanecrypt {

Notes Notes::on(Side side) const {
    const auto moved = [side](const Listener& listener) {
        return [=](const Phrase& text) { listener(text.on(side)); };
    };
    return {moved(warn_once), moved(warn), moved(tell), moved(detail)};
}

void Job::doubt(const Phrase& what, const Phrase& fix, Failure failure) const {
    if (!policy.accepting) {
        throw Refusal(
            failure, what.on(side),
            {fix.on(side), fix.empty() ? "" : "; ", "if the result is right, give ", setting::accept_doubtful},
            Cause::doubt);
    }
    notes.warn({what, fix.empty() ? "" : "; ", fix});
}

void Job::doubt_noise(const Phrase& what, const Phrase& fix) const {
    if (policy.excusing_noise && keys.holds_key()) {
        notes.warn({what, fix.empty() ? "" : "; ", fix});
    } else {
        doubt(what, fix);
    }
}

void Job::require_no_check(std::string_view what) const {
    if (policy.removing) {
        throw Error(Failure::usage, concat(what, " has no integrity check, so nothing shows that the result is right"),
                    "keep the input until you have looked at the result");
    }
    if (policy.verifying) {
        throw Refusal(Failure::data, concat(what, " has no integrity check to verify"),
                      {command::convert, " makes a sealed file of it"});
    }
}

void Job::note_kernel(const Scheme& scheme, const Kernel& kernel) const {
    found.cipher = scheme.cipher.name();
    notes.detail(concat(scheme.name(), " on kernel ", kernel.name, " (", counted(kernel.lanes, "lane"), ")"));
}

} // namespace lanecrypt
