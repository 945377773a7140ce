// Jasypt's output is binary, base64, or base64 inside ENC(...) as in a properties file.
#pragma once

#include "codec/base64.hpp"

namespace lanecrypt::jasypt {

bool is_wrapped(ByteView start);

// The bytes of an input in any of the three forms.
class Decoded {
public:
    explicit Decoded(Reader& input);

    Reader& reader() { return decoded_ ? *decoded_ : input_; }
    [[nodiscard]] bool was_text() const { return decoded_.has_value(); }

private:
    Reader& input_;
    std::unique_ptr<Source> inside_;
    std::optional<Reader> unwrapped_;
    std::optional<Base64Source> base64_;
    std::optional<Reader> decoded_;
};

} // namespace lanecrypt::jasypt
