#include "batch.hpp"
#include "commands/commands.hpp"
#include "formats/dispatch.hpp"
#include "formats/sealed/sealed.hpp"
#include "settings.hpp"
#include "stream/output_file.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt::app {
namespace {

int run(const Arguments& arguments) {
    if (arguments.files.empty()) {
        throw Error(Failure::usage, "passwd needs a file to change", "name one");
    }
    Batch batch(arguments, SecretUse::open, format_options(arguments));
    Keyring& new_keys = batch.new_keys();
    return batch.run([&](FileTask& task) {
        const struct stat original = task.input.status();
        if (task.path == "-" || !S_ISREG(original.st_mode)) {
            throw Error(Failure::usage, "passwd works only on regular files", "use convert for a pipe");
        }
        EncryptedInput input(task.input, &sealed::format, false);
        OutputFile output(OutputTarget::checked(task.path, true, batch.secret_files()), 0600, !arguments.no_sync);
        with_armor(sealed::format, input.armored(), output, [&](Sink& encoded) {
            sealed::rewrap(input.reader(), encoded, task.job, new_keys,
                           [&](Argon2Cost old) { return kdf_cost(arguments, old); });
        });
        task.input.close();
        output.imitate(original);
        output.commit();
        if (original.st_nlink > 1) {
            task.job.notes.warn("its other hard links still open with the old secret");
        }
    });
}

} // namespace

const Command commands::passwd{.name = "passwd",
                               .summary = "Give sealed files a new passphrase or key, without re-encrypting",
                               .options = "Secret,New secret,Passphrase cost,--no-sync",
                               .takes_files = true,
                               .examples =
                                   R"(  lanecrypt passwd report.pdf.lnc         asks for the old and the new passphrase
  lanecrypt passwd -k old.key --new-key-file new.key backups/*.lnc)",
                               .run = run};

} // namespace lanecrypt::app
