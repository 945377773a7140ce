// A value doesn't say whether an IV follows its salt, nor whether Java's provider made use of it. Its plaintext does.
#pragma once

#include "formats/common/sample.hpp"
#include "formats/jasypt/algorithms.hpp"

namespace lanecrypt::jasypt {

// What is known of the plaintext beforehand. Jasypt's encryptor of strings writes base64 or hex.
enum class Expecting : std::uint8_t { anything, likely_text, text };

struct Form {
    StoredIv iv = StoredIv::none;
    Trial trial{};
    bool is_ambiguous = false; // it may as well have an IV that Bouncy Castle used
};

// A value, or as much of one as Sample::peek gives, taken as one algorithm's.
class Stored {
public:
    Stored(ByteView bytes, const Method& method);

    [[nodiscard]] bool is_cut() const { return bytes_.size() < header_size(method_->usual_iv()); }
    [[nodiscard]] ByteView salt() const;
    [[nodiscard]] bool stores_salt() const { return salt_size_ > 0; }
    [[nodiscard]] std::size_t header_size(StoredIv iv) const;
    [[nodiscard]] ByteView ciphertext(StoredIv iv) const { return bytes_.subspan(header_size(iv)); }
    [[nodiscard]] Keying keying(ByteView derived, StoredIv iv) const;

    [[nodiscard]] Form form(ByteView derived, MessageCipher& cipher, Expecting expecting) const;

private:
    [[nodiscard]] Form tried(ByteView derived, MessageCipher& cipher, StoredIv iv) const;
    [[nodiscard]] Form form_if_unstated(ByteView derived, MessageCipher& cipher, Expecting expecting) const;
    [[nodiscard]] Form form_with_iv(ByteView derived, MessageCipher& cipher) const;

    ByteView bytes_;
    const Method* method_;
    std::size_t salt_size_;
};

Refusal ambiguous_form();
Refusal cut_header();

} // namespace lanecrypt::jasypt
