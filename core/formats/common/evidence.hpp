// Bare ciphertext has no check, so its plaintext is the only witness. The start shows a wrong key, IV or mode, and the
// end a wrong padding or a cut.
#pragma once

#include "formats/common/bare_stream.hpp"

namespace lanecrypt {

// Text in UTF-8, Western text in Latin-1 or UTF-16, or text of one script in the charset if there is one.
bool looks_like_text(ByteView bytes, const std::string& charset = {});

struct Doubt {
    Phrase what;
    Phrase fix;
    bool may_be_luck; // the right key makes the same of some random files
};

// What one message shows. The start and the end may be seen on different threads.
class Evidence {
public:
    static constexpr std::size_t start_size = 4 * kibibyte;

    // A message that is one of many has no excuse for looking random.
    Evidence(const Keying& keying, const Suspects& suspects, Cap cap, bool one_of_many = false)
        : keying_(keying), suspects_(suspects), cap_(cap), block_(keying.scheme.cipher.block_size()),
          one_of_many_(one_of_many) {}

    // `whole` says that this is all of the plaintext.
    void see_start(ByteView ciphertext, ByteView plain, bool whole);
    // `padded` is the last part as it was decrypted, of which so much is `kept`.
    void see_end(ByteView padded, std::size_t kept);
    // The same where the last part has bad padding or a wrong length.
    void see_failure(const Refusal& failure, const Segment& last, ByteView readable);
    // For a range that leaves out the first block.
    void forget_first_block();

    [[nodiscard]] bool has_failed() const { return failure_.has_value(); }
    [[nodiscard]] bool looks_random() const { return look_ == Look::random || look_ == Look::short_wrong_iv; }
    // Whether the failure is just what a wrong key gives.
    [[nodiscard]] bool blames_key() const;
    [[nodiscard]] Refusal explained() const;
    [[nodiscard]] std::optional<Doubt> doubt_of_start(bool end_seen) const;
    [[nodiscard]] std::optional<Doubt> doubt_of_end() const;

private:
    enum class Look : std::uint8_t { unseen, text, real, random, wrong_iv, short_wrong_iv, wrong_mode, joined };

    // The padding that the end seems to have.
    struct SeenPadding {
        Padding padding;
        std::size_t length;
        bool after_text;
        bool may_count_data; // its last byte may say how much of the block is data, and not how much is padding
        double bits;         // of evidence, with the text before it
    };

    [[nodiscard]] bool is_text(ByteView bytes) const { return looks_like_text(bytes, suspects_.charset); }
    [[nodiscard]] Look look_of_binary(ByteView ciphertext, ByteView start);
    [[nodiscard]] std::optional<Look> look_of_iv(ByteView start) const;
    [[nodiscard]] bool goes_on_after_padding(ByteView start) const;
    [[nodiscard]] std::string mode_that_fits(ByteView ciphertext) const;
    [[nodiscard]] std::optional<Padding> stealing_that_fits(const Segment& last) const;
    void see_padding(ByteView padded);
    [[nodiscard]] std::optional<Doubt> doubt_of_padding() const;
    [[nodiscard]] Refusal explained_length() const;
    [[nodiscard]] Phrase padding_fix() const;

    const Keying& keying_;
    const Suspects& suspects_;
    Cap cap_;
    std::size_t block_;
    bool one_of_many_;
    // From the start.
    Look look_ = Look::unseen;
    double start_bits_ = 0;
    std::string other_mode_;
    // From the end.
    double padding_bits_ = 0;
    bool cut_zeros_ = false; // off something that isn't text
    bool ends_in_noise_ = false;
    std::optional<SeenPadding> seen_;
    std::optional<Padding> stolen_;
    std::optional<Refusal> failure_;
};

} // namespace lanecrypt
