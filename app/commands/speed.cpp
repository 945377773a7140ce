#include "commands/commands.hpp"
#include "engine/registry.hpp"
#include "formats/common/choices.hpp"
#include "keys/hash_lanes.hpp"
#include "measure/throughput.hpp"
#include "ui/messages.hpp"
#include "ui/tables.hpp"

#include <algorithm>
#include <deque>

namespace lanecrypt::app {
namespace {

using namespace std::chrono_literals;

bool may_time(const Cipher& cipher, const Kernel& kernel, Cap cap) {
    return kernel.runs_under(cap) && (!cap.constant_time || is_constant_time(cipher, kernel));
}

std::vector<CipherSpec> ciphers_to_time(const SchemeChoice& chosen, Cap cap) {
    if (chosen.mode == ModeSpec{ModeKind::gcm}) {
        throw Error(Failure::usage, "gcm is a library's own, and isn't timed here",
                    "'openssl speed -evp aes-128-gcm' times it");
    }
    if (chosen.cipher) {
        check_kernels(*chosen.cipher, cap);
        return {*chosen.cipher};
    }
    std::vector<CipherSpec> specs;
    for (const Cipher* cipher : all_ciphers()) {
        const bool has_mode =
            !cipher->is_stream() && chosen.mode && chosen.mode->feedback_bits <= 8 * cipher->block_size;
        if ((!chosen.mode || has_mode) && can_run(*cipher, cap)) {
            specs.push_back(CipherSpec::usual(*cipher));
        }
    }
    return specs;
}

std::vector<Scheme> schemes_to_time(CipherSpec cipher, const SchemeChoice& chosen,
                                    const std::vector<std::string>& usual) {
    if (chosen.mode || cipher.cipher->is_stream()) {
        return {Scheme::checked(cipher, chosen.mode, Padding::none)};
    }
    std::vector<Scheme> schemes;
    schemes.reserve(usual.size());
    for (const std::string& mode : usual) {
        schemes.push_back(Scheme::checked(cipher, parse_mode(mode), Padding::none));
    }
    return schemes;
}

// A kernel is timed only on work that it is made for: batches, or one block after another.
bool suits(const Kernel& kernel, const Scheme& scheme, Direction direction) {
    const bool batched =
        scheme.mode.can_seek(direction) || scheme.mode.kind == ModeKind::icbc || scheme.mode.kind == ModeKind::stream;
    const bool by_block = scheme.mode.feedback_bits != 0 || kernel.chain == nullptr;
    return kernel.encrypt != nullptr ? batched || kernel.batch_blocks() == 1 : !batched && !by_block;
}

void add_workloads(std::deque<Workload>& workloads, const Scheme& scheme, Cap cap, bool all_kernels) {
    for (const Direction direction : {Direction::encrypt, Direction::decrypt}) {
        if (!all_kernels) {
            workloads.emplace_back(scheme, direction, cap);
            continue;
        }
        for (const Kernel& kernel : scheme.cipher.cipher->kernels) {
            if (may_time(*scheme.cipher.cipher, kernel, cap) && suits(kernel, scheme, direction)) {
                workloads.emplace_back(scheme, direction, kernel);
            }
        }
    }
}

int run_survey(const Invocation& call) {
    if (call.has(setting::cipher) || call.has(setting::mode) || call.has(setting::all_kernels) ||
        call.has(setting::messages) || call.has(setting::kdf)) {
        throw Error(Failure::usage, "--table has its own list of primitives",
                    "leave out -c, -m, --kdf, --all-kernels and --messages");
    }
    print(commands::survey_report(call.cap(), call.has(setting::json)));
    return 0;
}

// The inner loop of a key derivation, with every lane full.
struct HashChains final : Timed {
    explicit HashChains(const hash_lanes::HashKernel& used) : kernel(used) {}
    std::size_t run(const Byte* /*in*/, Byte* /*out*/) override { return hash_lanes::exercise(kernel); }

    const hash_lanes::HashKernel& kernel;
};

std::deque<HashChains> chains_to_time(const Invocation& call) {
    std::vector digests{&digest_named("md5"), &digest_named("sha1"), &digest_named("sha256"), &digest_named("sha512")};
    if (const auto kdf = call.text(setting::kdf)) {
        digests = {Kdf::parse(*kdf, 1).digest};
    }
    std::deque<HashChains> chains;
    for (const DigestAlgorithm* const digest : digests) {
        if (digest == nullptr || HashLanes(*digest, call.cap()).kernels().empty()) {
            throw Error(Failure::usage, "that KDF has no kernel to time", "give md5, sha1, sha256 or sha512");
        }
        const HashLanes lanes(*digest, call.cap());
        for (const auto* const kernel : call.has(setting::all_kernels) ? lanes.kernels() : lanes.kernels().first(1)) {
            chains.emplace_back(*kernel);
        }
    }
    return chains;
}

struct Results {
    std::optional<std::uint64_t> messages;
    std::vector<Facts> objects{};
    std::vector<Row> rows{{"cipher", "mode", "direction", "MB/s", "Mbit/s", "kernel", "lanes"}};

    template <typename Work>
    void time_and_add(std::deque<Work>& workloads, std::chrono::milliseconds duration) {
        std::vector<Timed*> timed;
        std::ranges::transform(workloads, std::back_inserter(timed), [](Work& workload) { return &workload; });
        time_in_turns(timed, duration);
        for (const Work& workload : workloads) {
            add(workload);
        }
    }

    void add(const auto& workload) {
        add(workload.scheme().cipher.name(), workload.scheme().mode.name(),
            workload.direction() == Direction::encrypt ? "encrypt" : "decrypt", workload.kernel(), workload.mb_per_s());
    }

    void add(const HashChains& chains) {
        add(std::string(chains.kernel.digest), "chain", "derive", chains.kernel, chains.mb_per_s());
    }

    void add(const std::string& cipher, const std::string& mode, const char* direction, const auto& kernel,
             double rate) {
        objects.push_back({{"cipher", cipher},
                           {"mode", mode},
                           {"direction", direction},
                           {"kernel", std::string(kernel.name)},
                           {"lanes", std::uint64_t{kernel.lanes}},
                           {"mb_per_s", rate}});
        if (messages) {
            objects.back().push_back({"messages", *messages});
        }
        rows.push_back({cipher, mode, direction, decimal(rate, 1), decimal(8 * rate, 0), std::string(kernel.name),
                        concat(kernel.lanes)});
    }
};

int run_ciphers(const Invocation& call) {
    call.allow_one_of({&setting::all_kernels, &setting::messages});
    for (const Setting* const other : {&setting::cipher, &setting::mode, &setting::messages}) {
        call.allow_one_of({&setting::kdf, other});
    }
    const SchemeChoice chosen = SchemeChoice::of(call);
    const Cap cap = call.cap();
    const std::vector<std::string> modes =
        call.has(setting::all_kernels) ? std::vector<std::string>{"ecb", "cbc"} : mode_names();
    const std::vector<CipherSpec> ciphers =
        call.has(setting::kdf) ? std::vector<CipherSpec>{} : ciphers_to_time(chosen, cap);
    const std::chrono::milliseconds duration = ciphers.size() == 1 ? 500ms : 120ms;

    Results results{call.number(setting::messages, 1, ManyMessages::most)};
    for (const CipherSpec cipher : ciphers) {
        std::deque<Workload> single;
        std::deque<ManyMessages> many;
        for (const Scheme& scheme : schemes_to_time(cipher, chosen, modes)) {
            if (results.messages) {
                many.emplace_back(scheme, Direction::encrypt, cap, *results.messages);
                many.emplace_back(scheme, Direction::decrypt, cap, *results.messages);
            } else {
                add_workloads(single, scheme, cap, call.has(setting::all_kernels));
            }
        }
        results.messages ? results.time_and_add(many, duration) : results.time_and_add(single, duration);
    }
    if (!chosen.cipher && !chosen.mode && !results.messages) {
        std::deque<HashChains> chains = chains_to_time(call);
        results.time_and_add(chains, 500ms);
    }
    print(call.has(setting::json) ? as_json(results.objects) : in_columns("<<<>><>", results.rows));
    return 0;
}

int run_speed(const Invocation& call) { return call.has(setting::table) ? run_survey(call) : run_ciphers(call); }

} // namespace

const Command commands::speed{.id = in::speed,
                              .name = "speed",
                              .summary = "Measure throughput in memory, on one core",
                              .examples = R"(  lanecrypt speed -c 3des
  lanecrypt speed -c idea -m ecb --all-kernels
  lanecrypt speed -c des -m cbc --messages 2048
  lanecrypt speed --kdf pbkdf2-sha512 --all-kernels)",
                              .usual = "cipher mode kdf json all-kernels messages table isa",
                              .run = run_speed};

} // namespace lanecrypt::app
