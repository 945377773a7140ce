#include "commands/commands.hpp"
#include "engine/keyed_cipher.hpp"
#include "engine/registry.hpp"
#include "formats/dispatch.hpp"
#include "formats/presets.hpp"
#include "measure/selftest.hpp"
#include "modes/mode_spec.hpp"
#include "ui/messages.hpp"
#include "ui/tables.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace lanecrypt::app {
namespace {

using Json = nlohmann::ordered_json;

Json range_json(const Range& range) {
    return {{"min", range.least}, {"max", range.most}, {"step", range.step}, {"default", range.usual}};
}

Words format_names() {
    Words names;
    for (const Format* format : all_formats()) {
        names.emplace_back(format->name);
    }
    return names;
}

Json lists_as_json(Cap cap) {
    Json all{{"isa", cap.name()}, {"modes", mode_names()}, {"paddings", padding_names()}};
    for (const Cipher* cipher : all_ciphers()) {
        all["ciphers"].push_back({{"name", cipher->name},
                                  {"block_bits", cipher->is_stream() ? 0 : 8 * cipher->block_size},
                                  {"key_bytes", range_json(cipher->key_sizes)},
                                  {"available", cipher->available()},
                                  {"standing", name_of(cipher->standing)},
                                  {"remark", cipher->remark},
                                  {"known_answers", cipher->evidence}});
        if (!cipher->rounds.fixed()) {
            all["ciphers"].back()["rounds"] = range_json(cipher->rounds);
        }
        for (const Kernel& kernel : cipher->kernels) {
            all["kernels"].push_back({{"cipher", cipher->name},
                                      {"name", kernel.name},
                                      {"isa", name_of(kernel.needs)},
                                      {"lanes", kernel.lanes},
                                      {"available", cipher->available() && kernel.runs_under(cap)},
                                      {"constant_time", is_constant_time(*cipher, kernel)},
                                      {"comparison_only", kernel.comparison_only}});
        }
    }
    all["formats"] = format_names();
    all["presets"] = names_in(all_presets());
    all["jasypt_algorithms"] = algorithm_names();
    return all;
}

std::vector<const Cipher*> ciphers_under(Cap cap, bool sound) {
    std::vector<const Cipher*> chosen;
    for (const Cipher* cipher : all_ciphers()) {
        if ((cipher->standing == Standing::sound) == sound && can_run(*cipher, cap)) {
            chosen.push_back(cipher);
        }
    }
    return chosen;
}

std::string block_of(const Cipher& cipher) { return cipher.is_stream() ? "stream" : concat(8 * cipher.block_size); }

// The key sizes of one cipher share a line.
std::string for_new_data(Cap cap) {
    std::vector<Row> rows{{"For new data", "block bits", "key bytes", ""}};
    for (const Cipher* cipher : ciphers_under(cap, true)) {
        const std::size_t dash = cipher->name.find('-');
        if (dash != std::string_view::npos &&
            rows.back()[0].starts_with(concat("  ", cipher->name.substr(0, dash + 1)))) {
            rows.back()[0] += concat(" ", cipher->name);
            rows.back()[2] += ", " + cipher->key_sizes.describe();
        } else {
            rows.push_back({concat("  ", cipher->name), block_of(*cipher), cipher->key_sizes.describe(),
                            std::string(cipher->remark)});
        }
    }
    return in_columns("<>><", rows);
}

std::string for_old_data(Cap cap) {
    std::vector<Row> rows{{"For reading old data", "block bits", "key bytes", "standing"}};
    for (const Cipher* cipher : ciphers_under(cap, false)) {
        rows.push_back({concat("  ", CipherSpec::usual(*cipher).name()), block_of(*cipher),
                        cipher->key_sizes.describe(),
                        concat(name_of(cipher->standing), cipher->remark.empty() ? "" : ": ", cipher->remark)});
    }
    return in_columns("<>><", rows);
}

std::string other_choices() {
    std::vector<Row> presets;
    for (const Preset& preset : all_presets()) {
        presets.push_back({concat("  ", preset.name), preset.meaning().text(spell)});
    }
    std::vector<Row> algorithms;
    for (const std::string& name : algorithm_names()) {
        if (algorithms.empty() || algorithms.back().size() == 3) {
            algorithms.emplace_back();
        }
        algorithms.back().push_back("  " + name);
    }
    return in_columns("<<", {{"Modes", join(mode_names(), " ") + " cfbN ofbN, and gcm for raw AES"},
                             {"Paddings", join(padding_names(), " ")},
                             {"Formats", join(format_names(), " ")}}) +
           "Presets\n" + in_columns("<<", presets) + "Jasypt's algorithms, for --kdf\n" + in_columns("<<<", algorithms);
}

std::string evidence_table() {
    std::vector<Row> rows{{"cipher", "its known answers rest on"}};
    for (const Cipher* cipher : all_ciphers()) {
        rows.push_back({std::string(cipher->name), std::string(cipher->evidence)});
    }
    return in_columns("<<", rows);
}

std::string unavailable_ciphers() {
    std::string lines;
    for (const Cipher* cipher : all_ciphers()) {
        if (!cipher->available()) {
            lines +=
                concat(cipher->name, " is unavailable: the installed ", cipher->library->name, " doesn't offer it\n");
        }
    }
    return lines.empty() ? lines : lines + "\n";
}

// Ciphers of one family share their kernels, which are shown once.
std::string kernel_table(Cap cap) {
    std::vector<Row> rows{{"kernel", "needs", "lanes", "runs here", "constant-time", ""}};
    std::set<std::string_view> shown;
    for (const Cipher* cipher : all_ciphers()) {
        for (const Kernel& kernel : cipher->kernels) {
            const bool constant = is_constant_time(*cipher, kernel);
            if ((constant || !cap.constant_time) && shown.insert(kernel.name).second) {
                rows.push_back({std::string(kernel.name), describe(kernel.needs), concat(kernel.lanes),
                                cipher->available() && kernel.runs_under(cap) ? "yes" : "no", constant ? "yes" : "no",
                                kernel.comparison_only ? "for comparison" : ""});
            }
        }
    }
    return in_columns("<<><<<", rows);
}

int run_list(const Invocation& call) {
    const Cap cap = call.cap();
    if (call.has(setting::json)) {
        print(lists_as_json(cap).dump(2) + "\n");
        return 0;
    }
    print(concat("With no options, encrypt writes a sealed file under aes-256, which is the best choice.\n\n",
                 for_new_data(cap), "\n", other_choices(), "\n", for_old_data(cap), "\n", unavailable_ciphers(),
                 call.has(setting::verbose) ? concat(evidence_table(), "\n", kernel_table(cap))
                                            : "-v adds the kernels, and each cipher's known answers.\n"));
    return 0;
}

} // namespace

const Command commands::list{.id = in::list,
                             .name = "list",
                             .summary = "Show the ciphers, modes, formats and presets",
                             .examples =
                                 "  lanecrypt list\n  lanecrypt list -v --isa avx2\n  lanecrypt list --constant-time",
                             .usual = "json verbose isa constant-time",
                             .run = run_list};

} // namespace lanecrypt::app
