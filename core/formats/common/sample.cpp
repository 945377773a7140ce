#include "formats/common/sample.hpp"

#include "modes/padding.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt {
namespace {

constexpr std::size_t word_size = 8;

std::vector<std::size_t> repeated_words(ByteView bytes) {
    std::vector<std::pair<std::uint64_t, std::size_t>> words;
    words.reserve(bytes.size() / word_size);
    for (std::size_t at = 0; at + word_size <= bytes.size(); at += word_size) {
        words.emplace_back(load_le<std::uint64_t>(&bytes[at]), at);
    }
    std::ranges::sort(words);
    std::vector<std::size_t> places;
    for (std::size_t i = 1; i < words.size(); ++i) {
        if (words[i].first == words[i - 1].first) {
            places.push_back(words[i].second);
        }
    }
    std::ranges::sort(places);
    return places;
}

} // namespace

ByteView Sample::peek(Reader& ciphertext) {
    // A short value shouldn't pay for a long buffer.
    const ByteView start = ciphertext.peek(FileStart::usual_size);
    return start.size() < FileStart::usual_size ? start : ciphertext.peek(largest_size + 1);
}

Sample::Sample(ByteView buffered, std::size_t size, bool whole)
    : buffered_(buffered), whole_(whole && buffered.size() <= largest_size),
      start_(buffered.first(std::min(size, buffered.size()))), repeated_(repeated_words(start_)) {}

Trial Sample::judge(const Keying& keying, MessageCipher& cipher) const {
    const Scheme& scheme = keying.scheme;
    const bool in_blocks = scheme.mode.needs_whole_blocks();
    const ByteView ciphertext =
        start_.first(in_blocks ? round_down(start_.size(), scheme.cipher.block_size()) : start_.size());
    Trial trial{Bytes(ciphertext.size())};
    cipher.set_key(keying.key);
    cipher.start(keying.iv);
    cipher.update(ciphertext, trial.plaintext.data());
    if (whole_ && always_pads(scheme.padding) && (in_blocks || is_everything())) {
        const std::size_t block = scheme.cipher.block_size();
        std::size_t padding = 0;
        if (!buffered_.empty() && buffered_.size() % block == 0) {
            padding = is_everything() ? padding_length(scheme.padding, ByteView(trial.plaintext).last(block))
                                      : padding_size(keying, cipher);
        }
        trial.ending = padding == 0 ? Ending::wrong : Ending::right;
        trial.bits = bits_in_padding(scheme.padding, padding);
        trial.plaintext.resize(std::min(trial.plaintext.size(), buffered_.size() - padding));
    }
    trial.bits += bits_in(trial.plaintext, is_everything());
    return trial;
}

Trial Sample::judge(const Keying& keying, Cap cap) const {
    MessageCipher cipher(keying.scheme, Direction::decrypt, cap);
    return judge(keying, cipher);
}

std::size_t Sample::padding_size(const Keying& keying, MessageCipher& cipher) const {
    const std::size_t block = keying.scheme.cipher.block_size();
    const std::size_t offset = buffered_.size() - block;
    const ByteView history = buffered_.first(offset).last(std::min(offset, keying.iv.size()));
    std::array<Byte, largest_block> last{};
    cipher.start(iv_at(keying.scheme.mode, keying.iv, offset, history));
    cipher.update(buffered_.last(block), last.data());
    return padding_length(keying.scheme.padding, {last.data(), block});
}

// Equal blocks of ECB decrypt alike under any key, which would pass for low entropy.
double Sample::bits_in(ByteView plaintext, bool whole) const {
    if (repeated_.empty()) {
        return bits_saved(plaintext, whole);
    }
    Bytes kept;
    kept.reserve(plaintext.size());
    for (std::size_t at = 0; at < plaintext.size(); at += word_size) {
        if (!std::ranges::binary_search(repeated_, at)) {
            append(kept, plaintext.subspan(at, std::min(word_size, plaintext.size() - at)));
        }
    }
    return bits_saved(kept, whole);
}

bool may_run(const Scheme& scheme, Cap cap) {
    try {
        check_kernels(scheme.cipher, cap);
        return true;
    } catch (const Refusal&) {
        return false;
    }
}

// One bit of each byte goes to saying how long the padding is.
double bits_in_padding(Padding padding, std::size_t length) {
    return always_pads(padding) && padding != Padding::iso10126 ? 7 * static_cast<double>(length) : 0;
}

bool is_noise_then_text(ByteView plaintext, std::size_t block) {
    constexpr std::size_t enough = 16;
    constexpr double lucky_bits = 6;
    return plaintext.size() >= block + enough && !is_readable_text(plaintext.first(block)) &&
           is_plain_text(plaintext.subspan(block)) && !is_readable_text(plaintext) &&
           bits_saved(plaintext.first(block)) < lucky_bits;
}

} // namespace lanecrypt
