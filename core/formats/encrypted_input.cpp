#include "formats/encrypted_input.hpp"

#include "codec/base64.hpp"
#include "codec/hex_text.hpp"
#include "codec/unicode.hpp"
#include "formats/catalogue.hpp"
#include "formats/common/many_values.hpp"
#include "formats/strangers.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

const Format* recognised(FileStart start, const Format* named, bool in_armor) {
    start.named = named != nullptr;
    const auto formats = all_formats();
    const auto found = std::ranges::find_if(formats, [&](const Format* format) {
        const auto recognise = in_armor ? format->armor.recognise : format->recognise;
        return (named == nullptr || format == named) && recognise != nullptr && recognise(start);
    });
    return found == formats.end() ? nullptr : *found;
}

template <typename Layer>
std::unique_ptr<Source> make(Reader& text) {
    return std::make_unique<Layer>(text);
}

} // namespace

EncryptedInput::EncryptedInput(Source& source, const Format* named, std::optional<Encoding> encoding) : format_(named) {
    readers_.emplace_back(source);
    if (find_format(named, encoding)) {
        return;
    }
    const ByteView start = reader().peek(FileStart::usual_size);
    const Secret text = as_utf8(start).text;
    for (const Encoding tried : {Encoding::hex, Encoding::base64}) {
        const Bytes decoded = tried == Encoding::hex ? decode_hex_start(text.view()) : decode_base64_start(text.view());
        const Format* const binary = recognised({decoded}, named, false);
        const Format* const found =
            binary != nullptr || named != nullptr ? binary : recognised({decoded}, nullptr, true);
        if (found != nullptr) {
            format_ = found;
            decode(tried);
            if (binary == nullptr) {
                add_layer(found->armor.remove);
            }
            return;
        }
    }
    if (named == nullptr) {
        values::refuse_configuration(start);
        refuse_unrecognised(start);
    }
    decode(encoding.value_or(Encoding::binary));
}

void EncryptedInput::decode(Encoding encoding) {
    encoding_ = encoding;
    if (encoding == Encoding::base64) {
        values::refuse_column(reader().peek(FileStart::usual_size));
    }
    if (encoding != Encoding::binary) {
        add_layer(encoding == Encoding::hex ? make<HexSource> : make<Base64Source>);
    }
}

// By its signature or its own armour. A binary file is never searched for armour, and so a pipe isn't waited on.
bool EncryptedInput::find_format(const Format* named, std::optional<Encoding> encoding) {
    ByteView start = reader().peek(FileStart::usual_size);
    const auto size =
        start.size() < FileStart::usual_size ? std::optional<std::uint64_t>(start.size()) : reader().size();
    if (const Format* const binary = recognised({start, size}, named, false)) {
        format_ = binary;
        return true;
    }
    if (named != nullptr && encoding.value_or(Encoding::base64) != Encoding::base64) {
        return false;
    }
    start = named != nullptr && named->armor.recognise != nullptr ? reader().peek(FileStart::size_if_named) : start;
    const Format* const text = recognised({as_utf8(start).text.view()}, named, true);
    if (text != nullptr) {
        format_ = text;
        encoding_ = Encoding::base64;
        add_layer(text->armor.remove);
    }
    return text != nullptr;
}

void EncryptedInput::add_layer(std::unique_ptr<Source> (*make_layer)(Reader&)) {
    if (byte_order_mark(reader().peek(3)).size > 0) {
        readers_.emplace_back(*layers_.emplace_back(make<Utf8Source>(reader())));
    }
    readers_.emplace_back(*layers_.emplace_back(make_layer(reader())));
}

Facts EncryptedInput::inspect() {
    Facts facts{{"format", std::string(format_->name)}, {"armored", armored()}};
    if (format_->inspect != nullptr) {
        std::ranges::move(format_->inspect(reader()), std::back_inserter(facts));
    }
    return facts;
}

} // namespace lanecrypt
