#include "commands/commands.hpp"
#include "reading.hpp"

namespace lanecrypt::app {
namespace {

int run(const Arguments& arguments) {
    Batch batch(arguments, SecretUse::open, format_options(arguments));
    const Reading reading(arguments, batch);
    return batch.run([&](FileTask& task) {
        NullSink nowhere;
        task.job.verifying = true;
        reading.open(task).decrypt(nowhere, task.job);
        task.input.close();
        task.job.notes.tell("OK");
    });
}

} // namespace

const Command commands::verify{.name = "verify",
                               .summary = "Check every tag, and write nothing",
                               .options = "--format,Secret,--max-kdf-memory",
                               .takes_files = true,
                               .examples = "  lanecrypt verify -k my.key backups/*.lnc",
                               .run = run};

} // namespace lanecrypt::app
