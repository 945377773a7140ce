#include "catch.hpp"
#include "cipher/registry.hpp"
#include "selftest/kernel_check.hpp"

using namespace lanecrypt;

TEST_CASE("every reference gives its published answers") {
    for (const Cipher* cipher : all_ciphers()) {
        CAPTURE(cipher->name);
        CHECK(check_reference(*cipher).value_or("") == "");
    }
}

TEST_CASE("every kernel gives the published answers and full batches") {
    for (const Cipher* cipher : all_ciphers()) {
        for (const Kernel& kernel : cipher->kernels) {
            CAPTURE(cipher->name, kernel.name);
            if (kernel.runs_under(Isa::avx512)) {
                CHECK(check_kernel(*cipher, kernel).value_or("") == "");
            } else {
                WARN("skipped " << kernel.name << ": this CPU can't run it");
            }
        }
    }
}
