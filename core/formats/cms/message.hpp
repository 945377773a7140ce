// One message, as a header and then a source of its ciphertext.
#pragma once

#include "formats/cms/ber_reader.hpp"
#include "formats/cms/carrier.hpp"
#include "formats/cms/recipients.hpp"

namespace lanecrypt::cms {

class Message final : public Source {
public:
    enum class Kind : std::uint8_t { enveloped, authenticated, encrypted };

    // Reads up to the ciphertext. A job is told what the file holds after it.
    explicit Message(Reader& file, const Job* job = nullptr);

    // Ends only when all the rest of the file has been read and found in order.
    std::size_t read_some(MutableBytes buffer) override;
    void cancel() override { carrier_.ber().cancel(); }

    // GCM in enveloped data has its tag at the end of the ciphertext.
    [[nodiscard]] bool has_tag() const { return cipher.tag_size > 0; }

    Kind kind = Kind::enveloped;
    std::vector<Recipient> recipients;
    asn1::Object content_type;
    StoredCipher cipher;
    std::optional<PasswordScheme> password; // encrypted data may be under one, and has no recipients
    // Authenticated data has these once it has ended.
    Bytes attributes;
    Bytes tag;

private:
    void read_trailer();

    Carrier carrier_;
    BerReader ber_;
    const Job* job_;
    bool ended_ = false;
};

} // namespace lanecrypt::cms
