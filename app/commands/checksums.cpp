// The mac and digest commands.
#include "base/hex.hpp"
#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "digest/digest_sink.hpp"
#include "engine/registry.hpp"
#include "modes/mac.hpp"
#include "os/terminal.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {
namespace {

class MacSink final : public Sink {
public:
    explicit MacSink(Mac& mac) : mac_(mac) {}

    void write(ByteView bytes) override { mac_.update(bytes); }

private:
    Mac& mac_;
};

// Closes the input too, so that no result is shown for a file that fails.
void read_into(FileTask& task, Sink& checksum) {
    checksum.take_all(task.input);
    task.finish();
}

Session session_for(const Invocation& call) { return {call, Purpose::examine, {}, run_options(call)}; }

// As in sha256sum, a line whose name needed escapes starts with a backslash. Only a terminal gets less than the exact
// name.
std::string checksum_line(ByteView checksum, const std::string& path) {
    std::string name;
    for (const char letter : path) {
        const std::size_t special = std::string_view("\\\n\r").find(letter);
        name += special == std::string::npos ? std::string{letter} : std::string{'\\', "\\nr"[special]};
    }
    return concat(name == path ? "" : "\\", encode_hex(checksum), "  ",
                  is_terminal(standard_output) ? without_controls(name) : name, "\n");
}

int run_digest(const Invocation& call) {
    if (!call.has(setting::algorithm)) {
        throw Error(Failure::usage, "no digest is named", "give --algorithm with one of " + join(digest_names(), ", "));
    }
    const DigestAlgorithm& algorithm = digest_named(*call.text(setting::algorithm));
    const auto hash = [&](FileTask& task) {
        DigestSink digest(algorithm);
        read_into(task, digest);
        print(checksum_line(digest.finish(), task.path()));
    };
    return session_for(call).run({.run = hash, .in_turn = true});
}

MacSpec named_mac(const Invocation& call) {
    if (!call.has(setting::algorithm)) {
        throw Error(Failure::usage, "no MAC is named", "give --algorithm with one of " + join(mac_names(), ", "));
    }
    const MacKind kind = parse_mac(*call.text(setting::algorithm));
    if (!call.has(setting::cipher)) {
        throw Error(Failure::usage, concat(name_of(kind), " needs a cipher"),
                    "give --cipher; 'lanecrypt list' shows them");
    }
    const auto padding =
        call.has(setting::padding) ? std::optional(parse_mac_padding(*call.text(setting::padding))) : std::nullopt;
    return MacSpec::checked(kind, parse_cipher(*call.text(setting::cipher)), padding);
}

int run_mac(const Invocation& call) {
    const MacSpec spec = named_mac(call);
    const Cap cap = call.cap();
    const auto expected = call.hex(setting::check);
    if (expected) {
        spec.check_tag_size(expected->size());
    }
    Session session = session_for(call);
    const ByteView key = session.keys.key(name_of(spec.kind));
    spec.check_key_size(key.size());

    const auto compute = [&](FileTask& task) {
        const Notes& notes = task.job.notes;
        Mac mac(spec, key, cap);
        notes.detail(concat(name_of(spec.kind), " with ", spec.cipher.name(), " on kernel ", mac.kernel().name));
        MacSink sink(mac);
        read_into(task, sink);
        const Bytes tag = mac.finish();
        // A check never shows the right tag: whoever sent the wrong one could use it.
        if (!expected) {
            print(checksum_line(tag, task.path()));
        } else if (tag_matches(tag, *expected)) {
            notes.tell("OK");
        } else {
            throw Error(Failure::data, "the tag doesn't match",
                        "the data has changed, or the key, cipher or padding is wrong");
        }
    };
    return session.run({.run = compute, .in_turn = true});
}

} // namespace

const Command commands::mac{
    .id = in::mac,
    .name = "mac",
    .summary = "Print or check each file's CBC-MAC, retail MAC or CMAC",
    .takes_files = true,
    .examples = "  lanecrypt mac --algorithm cmac -c aes-256 -k my.key report.pdf\n"
                "  lanecrypt mac --algorithm retail-mac -c des -p iso7816 -k card.key --check fa855a5d message.bin",
    .usual = "cipher padding key-file algorithm check",
    .run = run_mac};

const Command commands::digest{.id = in::digest,
                               .name = "digest",
                               .summary = "Print each file's hash, as sha256sum does",
                               .takes_files = true,
                               .examples = "  lanecrypt digest --algorithm tiger *.iso\n"
                                           "  lanecrypt digest --algorithm md2 < certificate.der",
                               .usual = "algorithm",
                               .run = run_digest};

} // namespace lanecrypt::app
