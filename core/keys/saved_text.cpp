#include "keys/saved_text.hpp"

#include "base/commands.hpp"
#include "base/hex.hpp"
#include "base/refusal.hpp"
#include "codec/base64.hpp"
#include "codec/unicode.hpp"

#include <array>

namespace lanecrypt {
namespace {

Secret decode_key(ByteView written, KeyEncoding encoding) {
    if (encoding == KeyEncoding::raw) {
        return Secret(written);
    }
    try {
        Secret text = decode_saved_text(written);
        return encoding == KeyEncoding::hex ? decode_secret_hex(text_of(text.view()), "the key")
                                            : decode_secret_base64(text.view());
    } catch (const Error& error) {
        throw Refusal(Failure::usage, error.what(),
                      {"correct it, or give ", setting::key_encoding, " hex, base64 or raw"});
    }
}

} // namespace

Secret decode_saved_text(ByteView file) {
    Recoded result = as_utf8(file);
    if (result.used < file.size()) {
        throw Error(Failure::usage, "the file starts as UTF-16 but isn't", "save it as UTF-8");
    }
    return std::move(result.text);
}

Secret passphrase_from(ByteView file) {
    Secret text = decode_saved_text(file);
    const std::string_view line = text_of(text.view()).substr(0, text_of(text.view()).find('\n'));
    text.shrink(line.size() - (line.ends_with('\r') ? 1 : 0));
    return text;
}

KeyEncoding parse_key_encoding(std::string_view name) {
    struct Named {
        std::string_view name;
        KeyEncoding encoding;
    };
    static constexpr std::array<Named, 3> encodings{
        {{"hex", KeyEncoding::hex}, {"base64", KeyEncoding::base64}, {"raw", KeyEncoding::raw}}};
    return find_named(encodings, "key encoding", name).encoding;
}

Secret key_from(ByteView written, KeyEncoding encoding) {
    Secret key = decode_key(written, encoding);
    if (key.empty()) {
        throw Refusal(Failure::usage, "the key is empty", {"make one with ", command::keygen});
    }
    return key;
}

} // namespace lanecrypt
