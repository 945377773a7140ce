#include "base/hex.hpp"
#include "commands/commands.hpp"
#include "formats/age/age.hpp"
#include "formats/dispatch.hpp"
#include "stream/output_file.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {
namespace {

Secret random_key(const Cipher* cipher) {
    Secret key(cipher != nullptr ? cipher->key_sizes.usual : 32);
    do {
        fill_random(key.bytes());
        if (cipher != nullptr && cipher->tidy_key != nullptr) {
            cipher->tidy_key(key.bytes());
        }
    } while (cipher != nullptr && cipher->quality_of(key.view()).weak);
    return key;
}

void save(const Invocation& call, std::initializer_list<ByteView> parts) {
    OutputFile output(OutputTarget::checked(call.text(setting::output).value_or("-"), call.has(setting::force), {}),
                      0600, !call.has(setting::no_sync));
    // A file system such as exFAT has no permissions.
    const bool is_shared = !output.target().is_direct() && (output.descriptor().status().permissions & 077U) != 0;
    if (is_shared) {
        Keyring none;
        ThreadBudget alone(1);
        const Job job{.keys = none,
                      .threads = alone,
                      .notes = notes_for(output.target().name),
                      .policy = {.accepting = call.has(setting::accept_doubtful)}};
        job.doubt("a file there can't be made private, so other users could read the key",
                  "keep it on another file system");
    }
    for (const ByteView part : parts) {
        output.write(part);
    }
    output.commit();
}

void make_identity(const Invocation& call) {
    const auto [file, recipient] = age::new_identity(call);
    save(call, {file.view()});
    if (call.text(setting::output).value_or("-") == "-") {
        notes_for("").tell("public key: " + recipient);
    } else {
        print(recipient + "\n");
    }
}

int run_keygen(const Invocation& call) {
    const Format* const format = named_format(call);
    if (format == &age::format) {
        make_identity(call);
        return 0;
    }
    if (call.has(age::post_quantum)) {
        throw Refusal(Failure::usage, {age::post_quantum, " is for an age identity"},
                      {"give ", setting::format, " ", age::format.name, " too"});
    }
    if (format != nullptr && format->name != "sealed" && format->name != "raw") {
        throw Error(Failure::usage, concat("lanecrypt makes no keys for the ", format->name, " format"),
                    "it writes that with a passphrase, if at all");
    }
    const auto cipher = SchemeChoice::of(call).cipher;
    save(call, {encode_secret_hex(random_key(cipher ? cipher->cipher : nullptr).view()).view(), bytes_of("\n")});
    return 0;
}

} // namespace

const Command commands::keygen{.id = in::keygen,
                               .name = "keygen",
                               .summary = "Make a random key in hex, or an age identity",
                               .examples = R"(  lanecrypt keygen -o my.key                 32 bytes, for sealed files
  lanecrypt keygen -c 3des -o 3des.key       the cipher's own size, for --raw
  lanecrypt keygen --format age -o me.txt    an age identity; prints its recipient)",
                               .usual = "cipher format pq output force",
                               .run = run_keygen};

} // namespace lanecrypt::app
