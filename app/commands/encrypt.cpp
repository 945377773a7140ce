#include "commands/commands.hpp"
#include "formats/age/age.hpp"
#include "formats/dispatch.hpp"
#include "formats/raw/raw.hpp"
#include "formats/sealed/sealed.hpp"
#include "run/file_names.hpp"
#include "run/lanes.hpp"
#include "run/selections.hpp"
#include "ui/messages.hpp"
#include "values/values.hpp"

#include <filesystem>

namespace lanecrypt::app {
namespace {

std::string same_command_with_raw(const Invocation& call) {
    std::string command = "lanecrypt";
    bool placed = false;
    for (std::size_t i = 0; i < call.words.size(); ++i) {
        const std::string& word = call.words[i];
        if (word == "--format" || word.starts_with("--format=")) {
            i += word == "--format" ? 1U : 0U;
            continue;
        }
        command += concat(" ", shell_word(word));
        command += word == "encrypt" && !std::exchange(placed, true) ? " --raw" : "";
    }
    return command;
}

// A command is shown only if raw data takes it as it stands.
Phrase way_to_raw(const Invocation& call, Keyring& keys) {
    Keyring never_asks;
    never_asks.add(Keyring::Kind::passphrase, bytes_of("any"));
    try {
        const Encryption tried(raw::format, call, keys.will_prompt() ? never_asks : keys);
    } catch (const Refusal& next) {
        return {setting::raw, " writes bare ciphertext with no integrity check, but ", next.problem,
                next.fix.text().empty() ? "" : ": ", next.fix};
    }
    return {"for bare ciphertext with no integrity check: ", same_command_with_raw(call)};
}

Encryption checked_encryption(const Invocation& call, const Format& format, Keyring& keys) {
    try {
        return {format, call, keys};
    } catch (const Refusal& refusal) {
        if (&format != &sealed::format || refusal.cause != Cause::only_raw) {
            throw;
        }
        throw Refusal(refusal.failure(), refusal.problem,
                      {refusal.fix, refusal.fix.text().empty() ? "" : "; or ", way_to_raw(call, keys)});
    }
}

// Most tools spell --recursive as -r or -R.
void refuse_folder_as_recipient(const Invocation& call) {
    for (const Setting* option : {&age::recipient, &age::recipients_file}) {
        for (const std::string& value : call.all(*option)) {
            if (std::error_code error; std::filesystem::is_directory(value, error)) {
                throw Refusal(Failure::usage, {Brief{*option}, " names age recipients, but ", value, " is a folder"},
                              {"to walk it, give ", setting::recursive});
            }
        }
    }
}

int run(const Invocation& call) {
    refuse_folder_as_recipient(call);
    const Format* const named = named_format(call);
    const Format& usual = call.has(setting::identity) ? age::format : sealed::format;
    const Format& format = named != nullptr ? *named : usual;
    if (call.has(setting::identity) && &format != &age::format) {
        throw Error(Failure::usage, "lanecrypt encrypts to an identity only in the age format", "leave out --identity");
    }
    Batch batch(call, SecretUse::seal, to_encrypt(call, format));
    if (call.has(setting::dry_run)) {
        return batch.rehearse();
    }
    if (has_values(call)) {
        const values::Terms side{call, batch.keys()};
        const values::Work work = values::work_for(call, nullptr, &side);
        return batch.run({[&](FileTask& task) {
            task.meter_input();
            task.outcome.format = work(task.path(), task.input, task.open_output(Content::armored), task.job, task.job);
        }});
    }
    const Encryption encryption = checked_encryption(call, format, batch.keys());
    const auto open = [&](FileTask& task) -> Sink& {
        task.outcome.format = format.name;
        check_output_name(task.target->name, format, task.job);
        task.meter_input();
        return task.open_output(encryption.encoding() == Encoding::binary ? Content::ciphertext : Content::armored);
    };
    return batch.run(
        {.run = [&](FileTask& task) { encryption.run(task.input, open(task), task.job); },
         .sides = {.output = call.has(setting::remove_input) ? reading_back(format, call, batch.keys()) : nullptr,
                   .output_keys = &batch.keys()},
         .run_together = in_lanes(call, encryption, batch.keys(), open)});
}

} // namespace

const Command commands::encrypt{
    .id = in::encrypt,
    .name = "encrypt",
    .summary = "Encrypt files, or standard input",
    .takes_files = true,
    .examples = R"(  lanecrypt encrypt report.pdf            asks for a passphrase, writes report.pdf.lnc
  lanecrypt encrypt -c idea report.pdf    the same, with IDEA in place of AES-256
  lanecrypt encrypt --recursive photos --output-dir backup -k my.key --preserve --skip-existing
  tar c photos | lanecrypt encrypt -k my.key > photos.tar.lnc
  lanecrypt encrypt --raw -c 3des -m cbc -p pkcs5 -k old.key --iv 0011223344556677 dump.sql -o dump.bin)",
    .run = run};

} // namespace lanecrypt::app
