// The commands that are an operation and no more.
#include "commands/commands.hpp"
#include "commands/session.hpp"

namespace lanecrypt::app {
namespace {

template <Purpose Chosen>
int run_crypting(const Invocation& call) {
    return Session(call, Chosen).run();
}

int run_verify(const Invocation& call) {
    Session session(call, Purpose::verify);
    return session.run({[&](FileTask& task) {
        session.operation->run(task);
        task.finish();
        if (!task.job.found.authenticated) {
            task.job.notes.tell("its checksum holds, but that is no proof against tampering");
        } else {
            (task.found.origin == Input::Origin::walked ? task.job.notes.detail : task.job.notes.tell)("OK");
        }
    }});
}

} // namespace

const Command commands::encrypt{
    .id = in::encrypt,
    .name = "encrypt",
    .summary = "Encrypt files, or standard input",
    .takes_files = true,
    .examples = R"(  lanecrypt encrypt report.pdf            asks for a passphrase, writes report.pdf.lnc
  lanecrypt encrypt -R team.pub report.pdf        writes report.pdf.age, for those public keys
  lanecrypt encrypt -k my.key --recursive photos --output-dir backup --preserve --skip-existing -f
  tar c photos | lanecrypt encrypt -k my.key > photos.tar.lnc
  lanecrypt encrypt --raw -c 3des -m cbc -k old.key --iv-prefix dump.sql -o dump.bin)",
    .usual = "cipher format armor key-file passphrase-file recipient recipients-file recursive remove-input output "
             "output-dir force",
    .run = run_crypting<Purpose::encrypt>};

const Command commands::decrypt{
    .id = in::decrypt,
    .name = "decrypt",
    .summary = "Decrypt files, or standard input",
    .takes_files = true,
    .examples = R"(  lanecrypt decrypt report.pdf.lnc        the file names its own cipher
  lanecrypt decrypt backup.enc            written by openssl enc; finds the cipher and the digest
  lanecrypt decrypt -i secret.key mail.gpg
  lanecrypt decrypt --raw -c 3des -m cbc -k old.key --iv-prefix dump.bin -o dump.sql
  lanecrypt decrypt --preset mysql-aes --encoding hex --column card export.csv -o plain.csv)",
    .usual = "cipher mode raw iv key-file passphrase-file identity recursive output output-dir force salvage",
    .run = run_crypting<Purpose::decrypt>};

const Command commands::verify{.id = in::verify,
                               .name = "verify",
                               .summary = "Check that files are whole, and write nothing",
                               .takes_files = true,
                               .examples = "  lanecrypt verify -k my.key --recursive backup",
                               .usual = "key-file passphrase-file passphrases identity recursive report",
                               .run = run_verify};

const Command commands::convert{.id = in::convert,
                                .name = "convert",
                                .summary = "Encrypt old files again in a modern format, with no plaintext on disk",
                                .takes_files = true,
                                .examples =
                                    R"(  lanecrypt convert letters/*.pgp         asks for the old and the new passphrase
  lanecrypt convert --recursive share --output-dir new --passphrases known.txt \
      --new-recipients-file team.pub --report moved.jsonl
  lanecrypt convert --raw -c des -m cbc -k old.key --iv-prefix --new-key-file my.key dump.enc)",
                                .usual = "key-file passphrase-file passphrases identity recursive skip-existing report "
                                         "output-dir new-format new-key-file "
                                         "new-passphrase-file new-recipients-file",
                                .run = run_crypting<Purpose::convert>};

const Command commands::passwd{
    .id = in::passwd,
    .name = "passwd",
    .summary = "Encrypt sealed files again under a new passphrase or key, in place",
    .takes_files = true,
    .examples = R"(  lanecrypt passwd report.pdf.lnc         asks for the old and the new passphrase
  lanecrypt passwd -k old.key --new-key-file new.key --recursive backup --skip-existing)",
    .usual = "key-file passphrase-file recursive skip-existing preserve new-key-file new-passphrase-file",
    .run = run_crypting<Purpose::renew>};

} // namespace lanecrypt::app
