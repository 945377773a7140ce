#include "commands/commands.hpp"
#include "run/opener.hpp"
#include "run/selections.hpp"
#include "values/values.hpp"

namespace lanecrypt::app {
namespace {

int run_decrypt(const Invocation& call) {
    Batch batch(call, SecretUse::open, to_decrypt(call));
    if (call.has(setting::dry_run)) {
        return batch.rehearse();
    }
    if (has_values(call)) {
        const values::Terms side{call, batch.keys()};
        const values::Work work = values::work_for(call, &side, nullptr);
        return batch.run({[&](FileTask& task) {
            task.meter(task.open_output(Content::plaintext), [&](Sink& output) {
                task.outcome.format = work(task.path(), task.input, output, task.job, task.job);
            });
        }});
    }
    Opener opener(call, batch.keys());
    const auto run = [&](FileTask& task) {
        opener.run(task, [&](const EncryptedInput&) -> Sink& { return task.open_output(Content::plaintext); });
    };
    return batch.run({run, {.input = opener.again()}});
}

int run_verify(const Invocation& call) {
    Batch batch(call, SecretUse::open, to_read(call));
    if (call.has(setting::dry_run)) {
        return batch.rehearse();
    }
    const values::Terms side{call, batch.keys()};
    const values::Work work = has_values(call) ? values::work_for(call, &side, nullptr) : nullptr;
    Opener opener(call, batch.keys());
    return batch.run({[&](FileTask& task) {
        NullSink nowhere;
        task.job.policy.verifying = true;
        if (work) {
            task.outcome.format = work(task.path(), task.input, nowhere, task.job, task.job);
        } else {
            opener.run(task, [&](const EncryptedInput&) -> Sink& { return nowhere; });
        }
        task.finish();
        if (!task.job.found.authenticated) {
            task.job.notes.tell("its checksum holds, but that is no proof against tampering");
        } else {
            (task.found.origin == Input::Origin::walked ? task.job.notes.detail : task.job.notes.tell)("OK");
        }
    }});
}

} // namespace

const Command commands::decrypt{.id = in::decrypt,
                                .name = "decrypt",
                                .summary = "Decrypt files, or standard input",
                                .takes_files = true,
                                .examples = R"(  lanecrypt decrypt report.pdf.lnc        the file names its own cipher
  lanecrypt decrypt backup.enc            written by openssl enc; finds cipher and digest
  lanecrypt decrypt -k my.key --offset 1G --length 4K disk.lnc -o -
  lanecrypt decrypt --raw -c 3des -m cbc -p pkcs5 -k old.key --iv 0011223344556677 dump.bin -o dump.sql)",
                                .run = run_decrypt};

const Command commands::verify{.id = in::verify,
                               .name = "verify",
                               .summary = "Check every tag, and write nothing",
                               .takes_files = true,
                               .examples = "  lanecrypt verify -k my.key backups/*.lnc",
                               .run = run_verify};

} // namespace lanecrypt::app
