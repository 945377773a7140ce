// The sealed payload. The input chooses a layout and a range, and then either edits an honest file or, holding the
// key, tags a last chunk of its own. That reaches the code behind the tag check.
#include "engine/registry.hpp"
#include "formats/sealed/payload.hpp"
#include "formats/sealed/sealed.hpp"
#include "stream/pipeline.hpp"
#include "support/fuzz.hpp"

#include <sodium.h>

using namespace lanecrypt;
using namespace lanecrypt::fuzz;

namespace {

constexpr std::size_t chunk_size = kibibyte;
constexpr std::size_t stored_size = chunk_size + crypto_onetimeauth_poly1305_BYTES;

// One honest file, and the means to open variants of it. Its keys are fixed, so that a finding can be replayed.
class Trial {
public:
    explicit Trial(Picks& choices) {
        constexpr std::array ciphers{"aes-256", "idea", "3des", "rc5-64/24"};
        constexpr std::array modes{"ctr", "cbc", "icbc", "cfb", "ofb"};
        const CipherSpec cipher = parse_cipher(ciphers.at(choices.below(ciphers.size())));
        layout = sealed::Layout::checked(cipher, parse_mode(modes.at(choices.below(modes.size()))), chunk_size);
        plain.resize(choices.below((4 * chunk_size) + 1));
        for (std::size_t i = 0; i < plain.size(); ++i) {
            plain[i] = static_cast<Byte>(i % 251);
        }
        const Bytes file_key(32, 2);
        const sealed::Header header = sealed::Header::wrap(layout, file_key, keys_, {});
        append(header_, header.bytes());
        payload_key_ = header.payload_key(file_key);
        MemorySink chunks;
        ThreadBudget threads(1);
        Pipeline sealer(sealed::payload_chunks(layout, payload_key_.view()).sealing_plan(), chunks, threads);
        sealer.write(plain);
        sealer.finish();
        payload = chunks.bytes;
    }

    // `piece` is 0 for a file that can seek.
    std::optional<Failure> open(ByteView chunks, std::optional<ByteRange> range, std::size_t piece, Sink& output) {
        Bytes file = header_;
        append(file, chunks);
        MemorySource seekable(file);
        PipeSource pipe(file, piece);
        Reader reader(piece == 0 ? static_cast<Source&>(seekable) : pipe);
        Settings settings;
        settings.add(setting::offset, concat(range ? range->offset : 0));
        if (range && range->length) {
            settings.add(setting::length, concat(*range->length));
        }
        ThreadBudget threads(1);
        return failure_of([&] { sealed::format.decrypter(settings, keys_)(reader, output, Job{keys_, threads}); });
    }

    // By libsodium, from docs/format.md.
    void append_last_chunk(Bytes& chunks, ByteView encrypted) const {
        std::array<Byte, crypto_stream_chacha20_ietf_NONCEBYTES> nonce{};
        store_be(&nonce[3], std::uint64_t{chunks.size() / stored_size});
        nonce.back() = 1;
        std::array<Byte, crypto_onetimeauth_poly1305_KEYBYTES> key{};
        crypto_stream_chacha20_ietf(key.data(), key.size(), nonce.data(), payload_key_.data());
        std::array<Byte, crypto_onetimeauth_poly1305_BYTES> tag{};
        crypto_onetimeauth_poly1305(tag.data(), encrypted.data(), encrypted.size(), key.data());
        append(chunks, encrypted);
        append(chunks, tag);
    }

    sealed::Layout layout;
    Bytes plain;
    Bytes payload;

private:
    Keyring keys_{Keyring::Kind::key, Bytes(32, 1)};
    Bytes header_;
    Secret payload_key_;
};

Bytes edited(const Bytes& honest, Picks& choices) {
    Bytes bytes = honest;
    for (int edits = 0; edits < 8 && !choices.rest().empty(); ++edits) {
        const std::size_t edit = choices.below(5);
        const std::size_t at = choices.below(8 * chunk_size) % (bytes.size() + 1);
        const auto chunk = bytes.begin() + static_cast<std::ptrdiff_t>(round_down(at, stored_size));
        if (edit == 0 && at < bytes.size()) {
            bytes[at] ^= static_cast<Byte>(choices.below(256));
        } else if (edit == 1) {
            bytes.resize(at);
        } else if (edit == 2) {
            append(bytes, choices.bytes(choices.below(64)));
        } else if (edit == 3) {
            bytes.erase(chunk, chunk + std::min<std::ptrdiff_t>(stored_size, bytes.end() - chunk));
        } else {
            ByteView copy = ByteView(honest).subspan(round_down(choices.below(honest.size()), stored_size));
            copy = copy.first(std::min(stored_size, copy.size()));
            bytes.insert(chunk, copy.begin(), copy.end());
        }
    }
    return bytes;
}

void try_edits(Trial& trial, std::optional<ByteRange> range, std::size_t piece, Picks& choices) {
    const Bytes chunks = edited(trial.payload, choices);
    MemorySink output;
    const auto failure = trial.open(chunks, range, piece, output);
    const ByteRange asked = range.value_or(ByteRange{});
    ByteView wanted = ByteView(trial.plain).subspan(std::min<std::size_t>(asked.offset, trial.plain.size()));
    wanted = wanted.first(std::min<std::size_t>(asked.length.value_or(wanted.size()), wanted.size()));
    require(text_of(wanted).starts_with(text_of(output.bytes)), "only true plaintext is released");
    require(failure || output.bytes.size() == wanted.size(), "success means all of it");
    if (chunks == trial.payload) {
        require(!failure || asked.offset > trial.plain.size(), "an honest file opens");
    } else if (!range) {
        require(failure == Failure::data, "any change is a data error");
    }
}

void try_own_last_chunk(Trial& trial, std::size_t piece, Picks& choices) {
    const std::size_t kept = (trial.payload.size() - 1) / stored_size;
    Bytes chunks(trial.payload.begin(), trial.payload.begin() + static_cast<std::ptrdiff_t>(kept * stored_size));
    const ByteView encrypted = choices.bytes(chunk_size);
    trial.append_last_chunk(chunks, encrypted);
    MemorySink output;
    const auto failure = trial.open(chunks, std::nullopt, piece, output);

    const std::size_t stored = (kept * chunk_size) + encrypted.size();
    const std::size_t block = trial.layout.scheme.cipher.block_size();
    require(failure.value_or(Failure::data) == Failure::data, "a malformed chunk is a data error");
    if (!trial.layout.padded()) {
        require(failure.has_value() == (encrypted.empty() && kept > 0), "only an empty file has an empty chunk");
        require(failure || output.bytes.size() == stored, "the size is kept");
    } else if (!failure) {
        require(!encrypted.empty() && encrypted.size() % block == 0, "a padded chunk is whole blocks");
        require(output.bytes.size() < stored && output.bytes.size() + block >= stored, "padding is 1 byte to a block");
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Picks choices(data, size);
    Trial trial(choices);
    const std::size_t piece = 7 * choices.below(256);
    const std::size_t kind = choices.below(4);
    if (kind == 3) {
        try_own_last_chunk(trial, piece, choices);
        return 0;
    }
    std::optional<ByteRange> range;
    if (kind >= 1) {
        range.emplace().offset = choices.below(5 * chunk_size);
    }
    if (kind == 2) {
        range->length = choices.below(5 * chunk_size);
    }
    try_edits(trial, range, piece, choices);
    return 0;
}
