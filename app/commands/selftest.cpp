#include "measure/selftest.hpp"
#include "commands/commands.hpp"
#include "engine/registry.hpp"
#include "keys/lanes/kernel.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {
namespace {

int run_selftest(const Invocation& call) {
    SelftestReport report;
    for (const Cipher* cipher : all_ciphers()) {
        report.check_cipher(*cipher, call.cap());
    }
    for (const DigestAlgorithm& algorithm : all_digests()) {
        if (algorithm.available()) {
            report.add(std::string(algorithm.name), check_digest(algorithm));
        } else {
            report.skip(std::string(algorithm.name), "the installed libcrypto doesn't offer it");
        }
    }
    for (const hash_lanes::HashKernel& kernel : hash_lanes::all_kernels()) {
        const std::string subject = concat(kernel.digest, " chains on ", kernel.name);
        if (call.cap().permits(kernel.needs)) {
            report.add(subject, hash_lanes::check_kernel(kernel));
        } else {
            report.skip(subject, "needs " + describe(kernel.needs));
        }
    }
    for (const std::string& name : mac_names()) {
        report.add(name, check_mac(parse_mac(name), {call.cap().allowed}));
    }
    if (!call.has(setting::quiet) || !report.passed()) {
        print(report.text());
    }
    if (!report.passed()) {
        throw Error(Failure::data, "the self-test failed", "don't trust this build on this machine");
    }
    return 0;
}

} // namespace

const Command commands::selftest{.id = in::selftest,
                                 .name = "selftest",
                                 .summary = "Check known answers on every kernel that this CPU runs",
                                 .examples = "  lanecrypt selftest",
                                 .usual = "isa quiet",
                                 .run = run_selftest};

} // namespace lanecrypt::app
