#include "formats/dispatch.hpp"

#include "codec/base64.hpp"
#include "codec/hex_text.hpp"
#include "formats/age/age.hpp"
#include "formats/raw/raw.hpp"
#include "formats/sealed/sealed.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

void refuse_foreign_settings(const Format& format, const Settings& settings) {
    const auto takes = [](const Format* taker, const Setting* setting) {
        return std::ranges::count(taker->settings, setting) > 0;
    };
    for (const Format* owner : all_formats()) {
        for (const Setting* setting : owner->settings) {
            if (!settings.has(*setting) || takes(&format, setting)) {
                continue;
            }
            const auto choosing = [](const Format* other) {
                return other == &raw::format ? Phrase(setting::raw) : Phrase(setting::format, " ", other->name);
            };
            Phrase fix("it goes with ", choosing(owner));
            for (const Format* other : all_formats()) {
                fix = other != owner && takes(other, setting) ? Phrase(fix, " or ", choosing(other)) : fix;
            }
            throw Refusal(Failure::usage, {*setting, " means nothing in the ", format.name, " format"}, fix,
                          takes(&raw::format, setting) ? Cause::only_raw : Cause::other);
        }
    }
}

} // namespace

Encryption::Encryption(const Format& format, const Settings& settings, Keyring& keys)
    : format_(format), side_(settings.side), encoding_(encoding_of(settings).value_or(Encoding::binary)),
      line_length_(settings.number(setting::wrap, 0, mebibyte)) {
    if (line_length_ && encoding_ == Encoding::binary) {
        throw Refusal(Failure::usage, {setting::wrap, " is for text, and this is binary"},
                      {"add ", setting::encoding, " base64 or hex"});
    }
    if (line_length_ && encoding_ == Encoding::base64 && !format.armor.suffix.empty()) {
        throw Refusal(Failure::usage, {"the armour of the ", format.name, " format has its own line length"},
                      {"leave out ", setting::wrap});
    }
    if (format.encrypter == nullptr) {
        throw Refusal(Failure::usage, {"lanecrypt reads the ", format.name, " format but doesn't write it"},
                      {"leave out ", setting::format, " to write a sealed file"});
    }
    refuse_foreign_settings(format, settings);
    encrypter_ = format.encrypter(settings, keys);
}

std::string_view suffix_for(const Format& format, std::optional<Encoding> encoding) {
    return encoding == Encoding::base64 && !format.armor.suffix.empty() ? format.armor.suffix : format.suffix;
}

const Format& format_to_write(const Settings& settings) {
    const Format* const named = named_format(settings);
    const Format& usual = settings.has(setting::identity) ? age::format : sealed::format;
    return named != nullptr ? *named : usual;
}

std::unique_ptr<Stage> Encryption::start(Sink& output, const Job& job, std::optional<Encoding> encoding) const {
    std::vector<Chain::Maker> makers;
    if (line_length_ > 0) {
        makers.emplace_back([&](Sink& next) { return std::make_unique<WrappingSink>(next, *line_length_); });
    }
    if (encoding.value_or(encoding_) == Encoding::hex) {
        makers.emplace_back([](Sink& next) { return std::make_unique<HexSink>(next); });
    } else if (encoding.value_or(encoding_) == Encoding::base64) {
        makers.emplace_back([&](Sink& next) {
            return format_.armor.add != nullptr
                       ? format_.armor.add(next)
                       : std::make_unique<Base64Sink>(next, line_length_ ? Base64Sink::one_line : 64);
        });
    }
    makers.emplace_back([&](Sink& next) {
        const SideScope scope(side_);
        return encrypter_(next, job);
    });
    return std::make_unique<Chain>(output, std::move(makers));
}

void Encryption::run(Source& input, Sink& output, const Job& job, std::optional<Encoding> encoding) const {
    const auto stage = start(output, job, encoding);
    stage->take_all(input);
    stage->finish();
}

InLanes Encryption::in_lanes(Cap cap) const {
    return encrypter_.in_lanes && encoding_ == Encoding::binary ? encrypter_.in_lanes(cap) : nullptr;
}

Decryption::Decryption(Settings settings, Keyring& keys)
    : settings_(std::move(settings)), keys_(keys), named_(named_format(settings_)) {
    if (named_ != nullptr) {
        decrypter(*named_);
    }
}

void Decryption::check() {
    if (named_ != nullptr) {
        return;
    }
    std::ignore = SchemeChoice::of(settings_, 16);
    std::ignore = encoding_of(settings_);
    std::exception_ptr nearest;
    for (const Format* format : all_formats()) {
        bool is_foreign = true;
        try {
            if (format->recognise != nullptr || format->armor.recognise != nullptr) {
                refuse_foreign_settings(*format, settings_);
                is_foreign = false;
                decrypter(*format);
                return;
            }
        } catch (const Error&) {
            nearest = !nearest || !is_foreign ? std::current_exception() : nearest;
        }
    }
    std::rethrow_exception(nearest);
}

void Decryption::run(EncryptedInput& input, Sink& output, const Job& job) {
    input.decrypt(decrypter(input.format()), output, job);
}

const Decrypter& Decryption::decrypter(const Format& format) {
    const std::scoped_lock lock(mutex_);
    if (!decrypters_.contains(&format)) {
        refuse_foreign_settings(format, settings_);
        decrypters_.emplace(&format, format.decrypter(settings_, keys_));
    }
    return decrypters_.at(&format);
}

} // namespace lanecrypt
