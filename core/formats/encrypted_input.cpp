#include "formats/encrypted_input.hpp"

#include "codec/encoding.hpp"
#include "formats/catalogue.hpp"
#include "formats/common/many_values.hpp"
#include "formats/common/plausibility.hpp"
#include "formats/sealed/sealed.hpp"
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

struct Recognition {
    const Format* format = nullptr;
    Encoding encoding = Encoding::binary; // of a layer over the format or its armour
    bool in_armor = false;
};

// Only peeks, and no further than it must, so that a pipe isn't waited on.
Recognition recognition_of(Reader& file, const Format* named, const Format* likely, bool may_be_armor) {
    const ByteView start = file.peek(FileStart::usual_size);
    const auto size = start.size() < FileStart::usual_size ? std::optional<std::uint64_t>(start.size()) : file.size();
    if (const Format* const binary = recognised({start, size}, named, false)) {
        return {binary};
    }
    if (named == nullptr && likely != nullptr && recognised({start, size}, likely, false) != nullptr) {
        return {likely};
    }
    const Secret text = as_utf8(start).text;
    if (const Format* const armored = may_be_armor ? recognised({text.view()}, named, true) : nullptr) {
        return {armored, Encoding::binary, true};
    }
    const Bytes decoded = decode_start(text.view());
    const Encoding encoding = encoding_in(text.view()) == Encoding::hex ? Encoding::hex : Encoding::base64;
    if (const Format* const encoded = recognised({decoded}, named, false)) {
        return {encoded, encoding};
    }
    if (const Format* const twice = named == nullptr ? recognised({decoded}, nullptr, true) : nullptr) {
        return {twice, encoding, true};
    }
    // A mail's headers, or certificates, may come before the armour.
    const bool may_hold_armor =
        named != nullptr ? named->armor.recognise != nullptr : is_readable_text(text.view().first(text.size() / 16));
    if (may_be_armor && may_hold_armor && start.size() == FileStart::usual_size) {
        const Secret more = as_utf8(file.peek(FileStart::size_if_named)).text;
        const Format* const armored = recognised({more.view()}, named, true);
        return {armored, Encoding::binary, armored != nullptr};
    }
    return {};
}

void refuse_if_saved_as_text(ByteView start, const Format* named) {
    const Secret text = as_utf8(start).text;
    const Format* const ruined = text.size() != start.size() ? recognised({text.view()}, named, false) : nullptr;
    // Accented letters can pass for a weak signature.
    if (ruined != nullptr && is_plain_text(text.view().first(1))) {
        throw Error(Failure::data,
                    concat("this ", ruined->name, " file was handled as text, as by PowerShell's >, which ruins it"),
                    "copy it again as binary, or have it sent in armour");
    }
}

} // namespace

bool EncryptedInput::has_signature(Reader& file, const Format* likely) {
    return recognition_of(file, nullptr, likely, true).format != nullptr;
}

EncryptedInput::EncryptedInput(Source& source, const Format* named, std::optional<Encoding> encoding,
                               const Format* likely)
    : file_(source) {
    Recognition found = recognition_of(file_, named, likely,
                                       named == nullptr || encoding.value_or(Encoding::base64) == Encoding::base64);
    const bool is_signed = found.format != nullptr;
    if (!is_signed) {
        refuse_if_saved_as_text(file_.peek(FileStart::usual_size), named);
        if (named == nullptr) {
            refuse_unrecognised(file_);
        }
        found = {named, encoding.value_or(Encoding::binary)};
    }
    format_ = found.format;
    to_decode_ = found.encoding != Encoding::binary;
    in_armor_ = found.in_armor;
    encoding_ = in_armor_ && !to_decode_ ? Encoding::base64 : found.encoding;
    if (armored()) {
        top_ = &text_.emplace(file_).reader();
    }
    if (found.encoding == Encoding::base64) {
        values::refuse_column(top_->peek(FileStart::usual_size));
    }
    if (is_signed && to_decode_) {
        values::refuse_second_message(top_->peek(FileStart::usual_size));
    }
    if (in_armor_) {
        reader(); // armour that holds no message is refused now
    }
}

void EncryptedInput::add_layer(std::unique_ptr<Source> layer) {
    top_ = readers_.emplace_back(std::make_unique<Reader>(*layers_.emplace_back(std::move(layer)))).get();
}

Reader& EncryptedInput::reader() {
    if (std::exchange(to_decode_, false)) {
        add_layer(decoding(encoding_, *top_));
    }
    if (std::exchange(in_armor_, false)) {
        add_layer(format_->armor.remove(*top_));
    }
    return *top_;
}

void EncryptedInput::decrypt(const Decrypter& decrypter, Sink& output, const Job& job) {
    const MendedBase64* mender = nullptr;
    // Mending makes up digits, which only a check on each chunk can tell from the real ones.
    if (job.policy.salvaging && to_decode_ && encoding_ == Encoding::base64 && format_ == &sealed::format) {
        auto layer = std::make_unique<MendedBase64>(*top_);
        mender = layer.get();
        add_layer(std::move(layer));
    }
    decrypter(reader(), output, job);
    if (mender != nullptr && mender->first_bad_line() != 0) {
        throw Error(Failure::data,
                    concat("damaged: its base64 has a stray character at line ", mender->first_bad_line()),
                    "nothing is lost, and all bytes are verified");
    }
    for (const auto& layer : layers_) {
        if (const auto* const armor = dynamic_cast<const Unwrapper*>(layer.get());
            armor != nullptr && job.found.left_out.empty()) {
            job.found.left_out = armor->left_out;
        }
    }
}

Facts EncryptedInput::inspect() {
    Facts facts{{"format", std::string(format_->name)}, {"armored", armored()}};
    Reader& input = reader();
    if (format_->inspect != nullptr) {
        std::ranges::move(format_->inspect(input), std::back_inserter(facts));
    }
    return facts;
}

} // namespace lanecrypt
