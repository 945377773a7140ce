#include "formats/sealed/sealed.hpp"

#include "engine/registry.hpp"
#include "formats/common/weakness.hpp"
#include "formats/sealed/payload.hpp"
#include "modes/message_cipher.hpp"
#include "stream/pipeline.hpp"

#include <algorithm>

namespace lanecrypt::sealed {
namespace {

constexpr std::array own_settings{&setting::kdf_memory, &kdf_time, &setting::offset, &setting::length};

Layout layout_of(const Settings& settings) {
    const SchemeChoice choice = SchemeChoice::of(settings);
    const Layout layout = Layout::checked(choice.cipher ? *choice.cipher : parse_cipher("aes-256"),
                                          choice.mode.value_or(ModeSpec{ModeKind::ctr}),
                                          settings.byte_count(chunk_size).value_or(64 * kibibyte));
    if (choice.padding && *choice.padding != (layout.padded() ? Padding::pkcs5 : Padding::none)) {
        throw Refusal(Failure::usage,
                      {"the sealed format doesn't take ", name_of(*choice.padding), " padding in ",
                       layout.scheme.mode.name(), " mode"},
                      {}, Cause::only_raw);
    }
    return layout;
}

Argon2Cost cost_of(const Settings& settings) {
    const Argon2Cost usual;
    return {static_cast<std::uint32_t>(settings.number(setting::kdf_memory, 1, mebibyte).value_or(usual.mebibytes)),
            static_cast<std::uint32_t>(settings.number(kdf_time, 1, Argon2Cost::most_passes).value_or(usual.passes))};
}

bool recognise(FileStart start) {
    // Half the magic is enough to call a file ours, and so to say that it is damaged.
    return text_of(start.bytes).starts_with(magic.substr(0, 4));
}

Chunking chunks_of(const Header& header, ByteView file_key, Direction direction, const Job& job) {
    const Layout& layout = header.layout();
    MessageCipher cipher(layout.scheme, direction, job.cap);
    cipher.start(Bytes(layout.scheme.usual_iv_size()));
    job.note_kernel(layout.scheme, cipher.kernel());
    job.found.checked = job.found.authenticated = true;
    return payload_chunks(layout, header.payload_key(file_key).view(), job.cap, job.policy.verifying);
}

// The settings that write the same kind of file again.
Findings::Choices choices_in(const Header& header) {
    const Layout& layout = header.layout();
    Findings::Choices choices{{&setting::cipher, layout.scheme.cipher.name()},
                              {&setting::mode, layout.scheme.mode.name()},
                              {&chunk_size, concat(layout.chunk_size)}};
    if (const auto& cost = header.cost()) {
        choices.emplace_back(&setting::kdf_memory, concat(cost->mebibytes));
        choices.emplace_back(&kdf_time, concat(cost->passes));
    }
    return choices;
}

Encrypter encrypter(const Settings& settings, Keyring& keys) {
    const Layout layout = layout_of(settings);
    check_key(keys);
    return [layout, cost = cost_of(settings)](Sink& output, const Job& job) {
        Secret file_key(32);
        fill_random(file_key.bytes());
        // Any random key of the chunks' length shows how strong theirs will be.
        warn_if_weak(job, layout.scheme, random_bytes(layout.cipher_key_size));
        const Header header = Header::wrap(layout, file_key.view(), job.keys, cost);
        if (header.cost() && cost.mebibytes > Argon2Cost::usual_memory_cap) {
            job.notes.warn_once(
                {"over 1 GiB of KDF memory: opening will need ", setting::max_kdf_memory, " ", cost.mebibytes});
        }
        output.write(header.bytes());
        return std::make_unique<Pipeline>(chunks_of(header, file_key.view(), Direction::encrypt, job).sealing_plan(),
                                          output, job.threads);
    };
}

Decrypter decrypter(const Settings& settings, Keyring& /*keys*/) {
    return [choice = SchemeChoice::of(settings), range = ByteRange::of(settings),
            cap = kdf_memory_cap(settings)](Reader& input, Sink& output, const Job& job) {
        const Header header = Header::read(input);
        choice.note_ignored(header.layout().scheme, job);
        const Secret file_key = header.unwrap(job, cap);
        job.found.container = choices_in(header);
        job.found.kdf = header.cost() ? "argon2id" : "";
        chunks_of(header, file_key.view(), Direction::decrypt, job).open(range, input, output, job);
    };
}

Facts inspect(Reader& input) {
    const Header header = Header::read(input);
    const Layout& layout = header.layout();
    Facts facts{{"version", std::uint64_t{version}},
                {"cipher", layout.scheme.cipher.name()},
                {"mode", layout.scheme.mode.name()},
                {"authenticated", true},
                {"secret", header.cost() ? "passphrase" : "key"},
                {"kdf", header.cost() ? "argon2id" : "hkdf-sha256"}};
    if (header.cost()) {
        facts.push_back({"kdf_memory_mib", std::uint64_t{header.cost()->mebibytes}});
        facts.push_back({"kdf_passes", std::uint64_t{header.cost()->passes}});
    }
    std::ranges::move(payload_chunks(layout).facts(input.remaining()), std::back_inserter(facts));
    return facts;
}

} // namespace

const Format format{.name = "sealed",
                    .suffix = ".lnc",
                    .settings = own_settings,
                    .recognise = recognise,
                    .decrypter = decrypter,
                    .encrypter = encrypter,
                    .inspect = inspect};

} // namespace lanecrypt::sealed
