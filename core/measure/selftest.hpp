// The outcome of a self-test, a line for each check.
#pragma once

#include "digest/digest.hpp"
#include "measure/kernel_check.hpp"
#include "modes/mac.hpp"

namespace lanecrypt {

// The instruction set with its extensions, as in avx512+vbmi.
std::string describe(Features needs);

class SelftestReport {
public:
    void add(const std::string& subject, const Fault& fault);
    void skip(const std::string& subject, const std::string& reason);
    // The reference and every kernel. Those that can't run under `cap` are named as skipped.
    void check_cipher(const Cipher& cipher, Cap cap);

    [[nodiscard]] bool passed() const { return failed_ == 0 && passed_ > 0; }
    [[nodiscard]] std::string text() const;

private:
    std::string lines_;
    std::size_t passed_ = 0;
    std::size_t failed_ = 0;
    std::size_t skipped_ = 0;
};

[[nodiscard]] Fault check_digest(const DigestAlgorithm& algorithm);
[[nodiscard]] Fault check_mac(MacKind kind, Cap cap);

} // namespace lanecrypt
