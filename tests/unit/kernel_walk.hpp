#pragma once

#include "catch.hpp"
#include "engine/registry.hpp"

#include <cstdlib>

namespace lanecrypt::test {

inline bool is_under_bochs() { return std::getenv("ONLY_NEW_KERNELS") != nullptr; }

// The emulator of tests/evidence/new-cpus.sh is slow, so it takes only the kernels that many CPUs can't run.
// It gets GFNI's affine instructions wrong, so it can't judge those that need them.
inline bool is_wanted(const Kernel& kernel) {
    return !is_under_bochs() ||
           (!includes(Features::mmx | Features::sse2 | Features::aes | Features::avx2, kernel.needs) &&
            !includes(kernel.needs, Features::gfni));
}

// Visits every kernel that this CPU runs, and names the others.
template <typename Visit>
void for_each_kernel(Visit visit) {
    for (const Cipher* cipher : all_ciphers()) {
        for (const Kernel& kernel : cipher->kernels) {
            CAPTURE(cipher->name, kernel.name);
            if (!is_wanted(kernel)) {
                continue;
            }
            if (kernel.runs_under(Cap{})) {
                visit(*cipher, kernel);
            } else {
                WARN("skipped " << kernel.name << ": this CPU can't run it");
            }
        }
    }
}

} // namespace lanecrypt::test
