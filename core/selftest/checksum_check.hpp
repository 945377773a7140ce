// Judges the digests and MACs by published answers.
#pragma once

#include "digest/digest.hpp"
#include "modes/mac.hpp"
#include "selftest/kernel_check.hpp"

namespace lanecrypt {

[[nodiscard]] Fault check_digest(const DigestAlgorithm& algorithm);
[[nodiscard]] Fault check_mac(MacKind kind, Isa cap);

} // namespace lanecrypt
