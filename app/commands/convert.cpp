#include "commands/commands.hpp"
#include "formats/sealed/sealed.hpp"
#include "run/opener.hpp"
#include "run/selections.hpp"
#include "values/values.hpp"

namespace lanecrypt::app {
namespace {

int convert_values(const Invocation& call, Batch& batch, const Settings& old_settings, const Settings& new_settings) {
    const values::Terms read{old_settings, batch.keys()};
    const values::Terms written{new_settings, batch.new_keys()};
    const values::Work work = values::work_for(call, &read, &written);
    return batch.run({[&](FileTask& task) {
        const Job writing = task.job_for_new_file(written.keys);
        task.meter(task.open_output(Content::armored), [&](Sink& output) {
            task.outcome.format = work(task.path(), task.input, output, task.job, writing);
        });
    }});
}

// The identities open the old files, and the new ones when they are read back.
Opening reading_new_files(Batch& batch, const Format& format, const Settings& settings) {
    for (const Keyring::Entry* identity : batch.keys().all(Keyring::Kind::identity)) {
        batch.new_keys().add(identity->kind, identity->bytes.view(), identity->origin);
    }
    return for_new_file([&] { return reading_back(format, settings, batch.new_keys()); });
}

int run(const Invocation& call) {
    Settings old_settings = call;
    Settings new_settings = call.renewed;
    for (const Setting* cost : {&setting::kdf_memory, &sealed::kdf_time}) {
        if (const auto value = call.text(*cost)) {
            new_settings.add(*cost, *value);
            old_settings.remove(*cost);
        }
    }
    const Format* const named = for_new_file([&] { return named_format(new_settings); });
    const Format& format = named != nullptr ? *named : sealed::format;
    Batch batch(call, SecretUse::open, to_convert(call, format));
    if (call.has(setting::dry_run)) {
        return batch.rehearse();
    }
    if (has_values(call)) {
        return convert_values(call, batch, old_settings, new_settings);
    }
    Opener opener(old_settings, batch.keys());
    Keyring& new_keys = batch.new_keys();
    const Encryption encryption = for_new_file([&] { return Encryption(format, new_settings, new_keys); });
    const auto convert = [&](FileTask& task) {
        const Job writing = task.job_for_new_file(new_keys);
        std::unique_ptr<Stage> writer;
        opener.run(task, [&](const EncryptedInput& input) -> Sink& {
            for_new_file([&] { check_output_name(task.target->name, format, writing); });
            // --armor speaks of the input if that is base64, and otherwise can only mean the output.
            const bool armors =
                encryption.encoding() == Encoding::binary && call.has(setting::armor) && !input.armored();
            const Encoding encoding = armors ? Encoding::base64 : encryption.encoding();
            writer = encryption.start(
                task.open_output(encoding == Encoding::binary ? Content::ciphertext : Content::armored), writing,
                encoding);
            return *writer;
        });
        writer->finish();
    };
    return batch.run(
        {convert,
         {opener.again(), call.has(setting::remove_input) ? reading_new_files(batch, format, new_settings) : nullptr,
          &new_keys}});
}

} // namespace

const Command commands::convert{
    .id = in::convert,
    .name = "convert",
    .summary = "Re-encrypt any readable file, as a sealed one or any other, with no plaintext on disk",
    .takes_files = true,
    .examples =
        R"(  lanecrypt convert letters/*.pgp         asks for the old and the new passphrase
  lanecrypt convert --recursive archive --output-dir sealed --report archive.jsonl
  lanecrypt convert --raw -c des -m cbc -k old.key --iv-prefix --new-key-file my.key dump.enc)",
    .run = run};

} // namespace lanecrypt::app
