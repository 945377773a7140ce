#include "formats/sealed/sealed.hpp"

#include "digest/poly1305.hpp"
#include "engine/registry.hpp"
#include "formats/common/bare_stream.hpp"
#include "formats/common/weakness.hpp"
#include "formats/sealed/chunks.hpp"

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

Argon2Cost cost_of(const Settings& settings, Argon2Cost usual) {
    return {static_cast<std::uint32_t>(settings.number(setting::kdf_memory, 1, mebibyte).value_or(usual.mebibytes)),
            static_cast<std::uint32_t>(settings.number(kdf_time, 1, Argon2Cost::most_passes).value_or(usual.passes))};
}

bool recognise(FileStart start) {
    // Half the magic is enough to call a file ours, and so to say that it is damaged.
    return text_of(start.bytes).starts_with(magic.substr(0, 4));
}

Header write_header(const Layout& layout, ByteView file_key, Keyring& keys, Argon2Cost cost, Sink& output,
                    const Job& job) {
    const Header header = Header::wrap(layout, file_key, keys, cost);
    if (header.cost() && cost.mebibytes > Argon2Cost::usual_memory_cap) {
        job.notes.warn_once(
            {"over 1 GiB of KDF memory: opening will need ", setting::max_kdf_memory, " ", cost.mebibytes});
    }
    job.found = {layout.scheme.cipher.name(), true, true, {}};
    output.write(header.bytes());
    return header;
}

Payload payload_of(const Header& header, ByteView file_key, Direction direction, const Job& job) {
    Payload payload{header.layout(), std::make_shared<Secret>(header.payload_key(file_key)), job.cap};
    job.found.checked = job.found.authenticated = true;
    job.note_kernel(payload.layout.scheme, payload.kernel(direction));
    return payload;
}

Encrypter encrypter(const Settings& settings, Keyring& keys) {
    const Layout layout = layout_of(settings);
    check_key(keys);
    return [layout, cost = cost_of(settings, {})](Sink& output, const Job& job) {
        Secret file_key(32);
        fill_random(file_key.bytes());
        // Any random key of the chunks' length shows how strong theirs will be.
        warn_if_weak(job, layout.scheme, random_bytes(layout.cipher_key_size));
        const Header header = write_header(layout, file_key.view(), job.keys, cost, output, job);
        return std::make_unique<Pipeline>(payload_of(header, file_key.view(), Direction::encrypt, job).sealing_plan(),
                                          output, job.threads);
    };
}

Decrypter decrypter(const Settings& settings, Keyring& /*keys*/) {
    return [choice = SchemeChoice::of(settings), range = ByteRange::of(settings),
            cap = kdf_memory_cap(settings)](Reader& input, Sink& output, const Job& job) {
        const Header header = Header::read(input);
        choice.note_ignored(header.layout().scheme, job);
        const Payload payload = payload_of(header, header.unwrap(job.keys, cap).view(), Direction::decrypt, job);

        // An offset past the end lands on the last chunk, which proves where the end is.
        const Stride stride{payload.layout.chunk_size, payload.stored_chunk_size()};
        const std::uint64_t wanted = std::min(range.offset / stride.plain, unlimited / stride.stored);
        const std::uint64_t first =
            wanted > 0 ? input.skip_strides(wanted * stride.stored, stride.stored, 1) / stride.stored : 0;
        LostRanges lost;
        decrypt_range(payload.opening_plan(first, !job.policy.verifying, job.policy.salvaging ? &lost : nullptr), range,
                      stride, first, input, output, job);
        lost.report(job);
    };
}

Facts inspect(Reader& input) {
    const Header header = Header::read(input);
    const Layout& layout = header.layout();
    Facts facts{{"version", std::uint64_t{version}},
                {"cipher", layout.scheme.cipher.name()},
                {"mode", layout.scheme.mode.name()},
                {"chunk_size", std::uint64_t{layout.chunk_size}},
                {"authenticated", true},
                {"secret", header.cost() ? "passphrase" : "key"},
                {"kdf", header.cost() ? "argon2id" : "hkdf-sha256"}};
    if (header.cost()) {
        facts.push_back({"kdf_memory_mib", std::uint64_t{header.cost()->mebibytes}});
        facts.push_back({"kdf_passes", std::uint64_t{header.cost()->passes}});
    }
    if (const auto stored = input.remaining()) {
        const std::uint64_t chunks = (*stored + layout.chunk_size + tag_size - 1) / (layout.chunk_size + tag_size);
        facts.push_back({"chunks", chunks});
        facts.push_back(
            {layout.padded() ? "padded_size" : "plaintext_size", *stored - std::min(*stored, chunks * tag_size)});
    }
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

void check_secret(Reader& input, const Settings& settings, Keyring& keys) {
    std::ignore = Header::read(input).unwrap(keys, kdf_memory_cap(settings));
}

Decrypter rewrapper(const Settings& settings, Keyring& new_keys) {
    cost_of(settings, {});
    check_key(new_keys);
    return [settings, &new_keys, cap = kdf_memory_cap(settings)](Reader& input, Sink& output, const Job& job) {
        const Header old = Header::read(input);
        write_header(old.layout(), old.unwrap(job.keys, cap).view(), new_keys,
                     cost_of(settings, old.cost().value_or(Argon2Cost{})), output, job);
        output.take_all(input);
    };
}

} // namespace lanecrypt::sealed
