#include "measure/selftest.hpp"

#include "base/text.hpp"
#include "engine/keyed_cipher.hpp"

namespace lanecrypt {

std::string describe(Features needs) {
    const auto extra = [&](Features feature, std::string_view name) { return includes(needs, feature) ? name : ""; };
    return concat(name_of(needs), includes(needs, Features::vaes) ? "+vaes" : extra(Features::aes, "+aes"),
                  extra(Features::gfni, "+gfni"), extra(Features::vbmi, "+vbmi"), extra(Features::sha, "+sha"));
}

void SelftestReport::add(const std::string& subject, const Fault& fault) {
    ++(fault ? failed_ : passed_);
    lines_ += fault ? concat("FAILED   ", subject, ": ", *fault, "\n") : concat("ok       ", subject, "\n");
}

void SelftestReport::skip(const std::string& subject, const std::string& reason) {
    ++skipped_;
    lines_ += concat("skipped  ", subject, ": ", reason, "\n");
}

void SelftestReport::check_cipher(const Cipher& cipher, Cap cap) {
    if (!cipher.available()) {
        skip(std::string(cipher.name), concat("the installed ", cipher.library->name, " doesn't offer it"));
        return;
    }
    add(concat(cipher.name, " reference"), check_reference(cipher));
    for (const Kernel& kernel : cipher.kernels) {
        const std::string subject = concat(cipher.name, " on ", kernel.name);
        const bool runs = kernel.runs_under(cap);
        if (runs && (!cap.constant_time || is_constant_time(cipher, kernel))) {
            add(subject, check_kernel(cipher, kernel));
        } else {
            skip(subject, runs ? "isn't constant-time" : "needs " + describe(kernel.needs));
        }
    }
}

std::string SelftestReport::text() const {
    return concat(lines_, passed_, " passed, ", failed_, " failed, ", skipped_, " skipped\n");
}

} // namespace lanecrypt
