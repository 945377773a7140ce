#include "formats/unknown_settings.hpp"

#include "base/failure.hpp"
#include "base/hex.hpp"
#include "codec/unicode.hpp"
#include "formats/common/many_values.hpp"
#include "formats/inventory/ending.hpp"
#include "formats/inventory/guesses.hpp"
#include "formats/inventory/probe.hpp"
#include "formats/raw/raw.hpp"
#include "keys/saved_text.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

using inventory::Guess;
using inventory::IvKind;

struct KeyReading {
    Secret bytes;
    std::string encoding;
    std::size_t index; // in the keyring
    bool lost_line_end = false;
};

std::vector<KeyReading> readings_of(Keyring& keys) {
    std::vector<KeyReading> readings;
    for (std::size_t index = 0; index < keys.count(Keyring::Kind::key); ++index) {
        const ByteView written = keys.at(Keyring::Kind::key, index).saved;
        for (const char* const encoding : {"hex", "base64"}) {
            failure_of([&] { readings.push_back({key_from(written, parse_key_encoding(encoding)), encoding, index}); });
        }
        const ByteView line = written.first(text_of(written).find_last_not_of("\r\n") + 1);
        const bool is_line = line.size() < written.size() && is_readable_text(line);
        readings.push_back({Secret(is_line ? line : written), "raw", index, is_line});
    }
    return readings;
}

// What is looked at first. Of a column, that is its longest value.
struct Start {
    Bytes bytes;
    Encoding encoding;
    bool whole;
    bool is_column = false;
};

Start start_of(Reader& blob) {
    constexpr std::size_t most = 4 * Sample::largest_size;
    const ByteView stored = blob.peek(most);
    const Secret text = as_utf8(stored.first(std::min(stored.size(), Sample::usual_size))).text;
    Start start{{stored.begin(), stored.end()}, encoding_in(text.view()), stored.size() < most};
    if (start.encoding != Encoding::binary) {
        const Secret all = as_utf8(stored).text;
        const auto lines = inventory::lines_of(text_of(all.view()), start.whole);
        start.is_column = inventory::has_line_values(lines);
        start.whole = start.whole || start.is_column;
        start.bytes =
            decode_start(start.is_column ? bytes_of(std::ranges::max(lines, {}, &std::string_view::size)) : all.view());
    }
    return start;
}

// In these modes an IV makes only the first block.
bool outlives_iv(const Guess& guess) {
    const ModeKind kind = guess.scheme.mode.kind;
    return kind == ModeKind::cbc || kind == ModeKind::cfb || kind == ModeKind::icbc;
}

// A fixed IV that is near the true one, as both being text, gives a first block that is only nearly right.
bool starts_unlike_rest(const Guess& guess) {
    constexpr std::size_t compared = 64;
    const ByteView plaintext = guess.plaintext;
    if (plaintext.size() <= guess.iv_size || has_file_signature(plaintext)) {
        return false;
    }
    const ByteView first = plaintext.first(guess.iv_size);
    const ByteView rest = plaintext.subspan(first.size(), std::min(compared, plaintext.size() - first.size()));
    return is_readable_text(rest) && (!is_readable_text(plaintext.first(first.size() + rest.size())) ||
                                      bits_saved(first) / static_cast<double>(first.size()) <
                                          0.6 * bits_saved(rest) / static_cast<double>(rest.size()));
}

bool differs_only_in_iv(const Guess& one, const Guess& other) {
    return outlives_iv(one) && one.scheme.name() == other.scheme.name() && one.key.data() == other.key.data();
}

// A wrong IV makes noise of the first block, and leaves the rest alone.
bool starts_well(const Guess& guess) {
    const ByteView start = ByteView(guess.plaintext).first(std::min(guess.plaintext.size(), 4 * guess.iv_size));
    const ByteView block = start.first(std::min(start.size(), guess.iv_size));
    const std::string after_words = "    " + std::string(text_of(start)); // so that it can't start inside a character
    return has_file_signature(guess.plaintext) || is_readable_text(bytes_of(after_words)) ||
           bits_saved(block) > static_cast<double>(guess.iv_size) + 2;
}

// What a stored IV and a fixed one give differs only by the first block, so the evidence in the rest can't choose.
const Guess& choose(const std::vector<Guess>& guesses) {
    const Guess& best = guesses.front();
    const auto stored = std::ranges::find_if(guesses, [&](const Guess& other) {
        return differs_only_in_iv(best, other) && other.iv_kind == IvKind::stored;
    });
    if (stored == guesses.end()) {
        return best;
    }
    const auto fixed = std::ranges::find_if(guesses, [&](const Guess& other) {
        return differs_only_in_iv(best, other) && other.iv_kind != IvKind::stored &&
               (starts_well(other) || other.bits > stored->bits + (2 * convincing_bits));
    });
    return fixed == guesses.end() || has_file_signature(stored->plaintext) ? *stored : *fixed;
}

// Another guess with other bytes and nearly as much evidence.
const Guess* rival_of(const Guess& chosen, const std::vector<Guess>& guesses) {
    constexpr double margin = 10;
    const auto rival = std::ranges::find_if(guesses, [&](const Guess& other) {
        const bool adds_nothing =
            differs_only_in_iv(chosen, other) && (chosen.iv_kind == IvKind::stored || other.iv_kind == IvKind::stored);
        return other.bits + other.cost + margin > chosen.bits + chosen.cost && other.plaintext != chosen.plaintext &&
               !adds_nothing;
    });
    return rival == guesses.end() ? nullptr : &*rival;
}

void add_caveat(FoundSettings& found, const Phrase& caveat) {
    found.caveat = {found.caveat, found.caveat.empty() ? "" : "; ", caveat};
}

void add_iv(FoundSettings& found, const Guess& guess) {
    if (guess.iv_kind == IvKind::stored) {
        found.choices.emplace_back(&setting::iv_prefix, "");
        if (guess.iv_size != guess.scheme.usual_iv_size()) {
            found.choices.emplace_back(&raw::iv_size, concat(guess.iv_size));
        }
    } else if (guess.iv_kind != IvKind::none) {
        found.choices.emplace_back(&setting::iv,
                                   guess.iv_kind == IvKind::key ? "key" : encode_hex(Bytes(guess.iv_size)));
    }
    if (!outlives_iv(guess) || has_file_signature(guess.plaintext)) {
        return;
    }
    if (guess.iv_kind == IvKind::stored) {
        add_caveat(found, {"a stored IV can't be told from an unknown one: if the plaintext lacks its first ",
                           guess.iv_size, " bytes, the IV was kept elsewhere, so give it with ", setting::iv});
    } else if (starts_unlike_rest(guess)) {
        add_caveat(found, {"the first ", guess.iv_size, " bytes are unlike the rest, so the IV may be another"});
    }
}

void add_padding(FoundSettings& found, const Guess& guess, const Start& start, Reader& blob, Cap cap) {
    MemorySource memory(start.bytes);
    std::optional<SavedText> text;
    std::unique_ptr<Source> decoded;
    Source* source = &memory;
    if (!start.whole) {
        decoded = start.encoding == Encoding::binary ? nullptr : decoding(start.encoding, text.emplace(blob).reader());
        source = decoded ? decoded.get() : &blob;
    }
    Reader ciphertext(*source);
    ciphertext.take(guess.stored_size());
    const auto [padding, is_shown] =
        inventory::find_padding({guess.scheme, guess.key, guess.iv(start.bytes).view()}, ciphertext, cap);
    if (padding != Padding::none || guess.scheme.mode.needs_whole_blocks()) {
        found.choices.emplace_back(&setting::padding, name_of(padding));
    }
    if (!is_shown) {
        add_caveat(found, "its end doesn't show which padding it has, or whether it is whole, so check the last bytes");
    }
}

} // namespace

std::optional<FoundSettings> find_raw_settings(Reader& blob, const Job& job) {
    const Start start = start_of(blob);
    const ByteView head = ByteView(start.bytes).first(std::min<std::size_t>(start.bytes.size(), 64));
    if (has_file_signature(head) || (head.size() > 16 && is_readable_text(head))) {
        return std::nullopt;
    }
    const std::vector<KeyReading> readings = readings_of(job.keys);
    std::vector<ByteView> keys;
    std::ranges::transform(readings, std::back_inserter(keys), [](const KeyReading& key) { return key.bytes.view(); });
    const std::vector<Guess> guesses = inventory::best_guesses(start.bytes, start.whole, keys, job.cap);
    if (guesses.empty() || guesses.front().bits < convincing_bits) {
        return std::nullopt;
    }
    const Guess& guess = choose(guesses);
    const Scheme& scheme = guess.scheme;
    const KeyReading& key =
        *std::ranges::find(readings, guess.key.data(), [](const KeyReading& reading) { return reading.bytes.data(); });
    if (key.lost_line_end) {
        throw Error(Failure::usage, concat("the key fits ", scheme.name(), " as text, but only without its line end"),
                    "save it with printf %s, and inspect the file again");
    }
    job.found.secret = job.keys.origin(Keyring::Kind::key, key.index);
    FoundSettings found{{{&setting::raw, ""}, {&setting::cipher, scheme.cipher.name()}}, Secret(guess.key)};
    if (scheme.mode.kind != ModeKind::stream) {
        found.choices.emplace_back(&setting::mode, scheme.mode.name());
    }
    if (scheme.mode.kind != ModeKind::stream && scheme.mode.kind != ModeKind::gcm) {
        add_padding(found, guess, start, blob, job.cap);
    }
    add_iv(found, guess);
    if (start.encoding != Encoding::binary) {
        found.choices.emplace_back(&setting::encoding, start.encoding == Encoding::hex ? "hex" : "base64");
    }
    if (start.is_column) {
        found.choices.emplace_back(&values::lines, "");
    }
    if (key.encoding != "hex") {
        found.choices.emplace_back(&setting::key_encoding, key.encoding);
    }
    if (const Guess* const rival = rival_of(guess, guesses)) {
        add_caveat(found, {rival->scheme.name(), rival->scheme.name() == scheme.name() ? " with another IV" : "",
                           " fits nearly as well, and gives other bytes"});
    }
    return found;
}

} // namespace lanecrypt
