#include "commands/commands.hpp"
#include "outputs.hpp"
#include "reading.hpp"

namespace lanecrypt::app {
namespace {

int run(const Arguments& arguments) {
    Batch batch(arguments, SecretUse::open, format_options(arguments));
    const Reading reading(arguments, batch);
    const Outputs outputs(arguments, batch, decrypted_name);
    return batch.run([&](FileTask& task) {
        outputs.write(task, Content::plaintext, [&](Sink& output) { reading.open(task).decrypt(output, task.job); });
    });
}

} // namespace

const Command commands::decrypt{.name = "decrypt",
                                .summary = "Decrypt files, or standard input",
                                .options = "Cipher,Format,Secret,--max-kdf-memory,Other tools' formats,Output,Range",
                                .takes_files = true,
                                .examples = R"(  lanecrypt decrypt report.pdf.lnc        the file names its own cipher
  lanecrypt decrypt backup.enc            written by openssl enc; finds cipher and digest
  lanecrypt decrypt -k my.key --offset 1G --length 4K disk.lnc -o -
  lanecrypt decrypt --raw -c 3des -m cbc -p pkcs5 -k old.key --iv 0011223344556677 dump.bin -o dump.sql)",
                                .run = run};

} // namespace lanecrypt::app
