#include "formats/encrypted_input.hpp"

#include "codec/encoding.hpp"
#include "formats/catalogue.hpp"
#include "formats/common/many_values.hpp"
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

} // namespace

EncryptedInput::EncryptedInput(Source& source, const Format* named, std::optional<Encoding> encoding)
    : format_(named), file_(source) {
    const bool may_be_armor = named == nullptr || encoding.value_or(Encoding::base64) == Encoding::base64;
    if (find_binary(named) || (may_be_armor && find_armor(named)) || find_encoded(named)) {
        return;
    }
    const ByteView start = file_.peek(FileStart::usual_size);
    const Secret text = as_utf8(start).text;
    if (const Format* const ruined = text.size() != start.size() ? recognised({text.view()}, named, false) : nullptr) {
        throw Error(Failure::data,
                    concat("this ", ruined->name, " file was handled as text, as by PowerShell's >, which ruins it"),
                    "copy it again as binary, or have it sent in armour");
    }
    if (named == nullptr) {
        values::refuse_configuration(start);
        refuse_unrecognised(start);
    }
    take_as(encoding.value_or(Encoding::binary));
}

bool EncryptedInput::find_binary(const Format* named) {
    const ByteView start = file_.peek(FileStart::usual_size);
    const auto size = start.size() < FileStart::usual_size ? std::optional<std::uint64_t>(start.size()) : file_.size();
    const Format* const found = recognised({start, size}, named, false);
    format_ = found != nullptr ? found : format_;
    return found != nullptr;
}

// A binary file is never searched for armour, and so a pipe isn't waited on.
bool EncryptedInput::find_armor(const Format* named) {
    const bool looks_far = named != nullptr && named->armor.recognise != nullptr;
    const Secret text = as_utf8(file_.peek(looks_far ? FileStart::size_if_named : FileStart::usual_size)).text;
    const Format* const found = recognised({text.view()}, named, true);
    if (found != nullptr) {
        format_ = found;
        encoding_ = Encoding::base64;
        in_armor_ = true;
        top_ = &text_.emplace(file_).reader();
        reader(); // armour that holds no message is refused now
    }
    return found != nullptr;
}

bool EncryptedInput::find_encoded(const Format* named) {
    const ByteView start = file_.peek(FileStart::usual_size);
    const Secret text = as_utf8(start).text;
    const Bytes decoded = decode_start(text.view());
    const Format* const binary = recognised({decoded}, named, false);
    const Format* const found = binary != nullptr || named != nullptr ? binary : recognised({decoded}, nullptr, true);
    if (found != nullptr) {
        format_ = found;
        in_armor_ = binary == nullptr;
        take_as(encoding_in(text.view()) == Encoding::hex ? Encoding::hex : Encoding::base64);
    }
    return found != nullptr;
}

void EncryptedInput::take_as(Encoding encoding) {
    encoding_ = encoding;
    to_decode_ = encoding != Encoding::binary;
    if (to_decode_) {
        top_ = &text_.emplace(file_).reader();
    }
    if (encoding == Encoding::base64) {
        values::refuse_column(top_->peek(FileStart::usual_size));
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
