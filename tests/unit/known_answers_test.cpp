#include "catch.hpp"
#include "kernel_walk.hpp"
#include "keys/lanes/kernel.hpp"
#include "measure/kernel_check.hpp"

using namespace lanecrypt;

TEST_CASE("every reference gives its published answers") {
    for (const Cipher* cipher : all_ciphers()) {
        CAPTURE(cipher->name);
        CHECK(check_reference(*cipher).value_or("no fault") == "no fault");
    }
}

TEST_CASE("every kernel gives the published answers and full batches", "[kernels]") {
    test::for_each_kernel([](const Cipher& cipher, const Kernel& kernel) {
        CHECK(check_kernel(cipher, kernel).value_or("no fault") == "no fault");
    });
}

TEST_CASE("every hash kernel agrees with libcrypto in every lane", "[kernels]") {
    for (const hash_lanes::HashKernel& kernel : hash_lanes::all_kernels()) {
        CAPTURE(kernel.name);
        if (test::is_under_bochs() && kernel.name == "sha1-sha") {
            continue; // it gets those instructions wrong
        }
        if (Cap{}.permits(kernel.needs)) {
            CHECK(hash_lanes::check_kernel(kernel).value_or("no fault") == "no fault");
        } else {
            WARN("skipped " << kernel.name << ": this CPU can't run it");
        }
    }
}
