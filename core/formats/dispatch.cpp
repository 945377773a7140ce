#include "formats/dispatch.hpp"

#include "base/failure.hpp"
#include "codec/base64.hpp"
#include "codec/hex_text.hpp"
#include "codec/unicode.hpp"
#include "formats/age/age.hpp"
#include "formats/alone.hpp"
#include "formats/jasypt/jasypt.hpp"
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

std::optional<std::string> checked_charset(const Settings& settings) {
    auto charset = settings.text(setting::charset);
    if (charset) {
        const Recoder tried(*charset, "UTF-8");
    }
    return charset;
}

// A message that can't be recoded fails, unless it has already.
void recode(std::span<Message> messages, const std::string& from, const std::string& to, Arena& arena) {
    Recoder recoder(from, to);
    Bytes recoded;
    for (Message& message : messages) {
        if (message.has_failed()) {
            continue;
        }
        recoded.resize(Recoder::most_recoded(message.bytes.size()));
        const auto [used, size] = recoder.recode(message.bytes, recoded.data());
        if (used < message.bytes.size()) {
            message.fail(
                arena.keep_reason({Failure::data,
                                   {"its plaintext isn't ", printable(from), " that can be written in ", printable(to)},
                                   {"check ", setting::charset}}));
        } else {
            message.bytes = arena.keep({recoded.data(), size});
        }
    }
}

// A wrong passphrase shouldn't cost a derivation for every message.
Many impatient(Many many, const Job& job) {
    constexpr std::size_t patience = 192;
    if (many.is_light || job.policy.salvaging) {
        return many;
    }
    const auto worst_opened = job.policy.accepting ? Message::Verdict::doubted : Message::Verdict::warned;
    return {[=, left = patience, any_opened = false](std::span<Message> messages, Arena& arena) mutable {
        const auto some = any_opened ? messages : messages.first(std::min(messages.size(), left));
        const std::size_t taken = some.empty() ? 0 : many.run(some, arena);
        left -= any_opened ? 0 : taken;
        any_opened = any_opened || std::ranges::any_of(some.first(taken), [&](const Message& message) {
                         return message.verdict <= worst_opened;
                     });
        return taken;
    }};
}

} // namespace

Encryption::Encryption(const Format& format, const Settings& settings, Keyring& keys)
    : format_(format), side_(settings.side), encoding_(encoding_of(settings).value_or(Encoding::binary)),
      line_length_(settings.number(setting::wrap, 0, mebibyte)), charset_(checked_charset(settings)) {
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
                      {"leave out ", settings.has(setting::preset) ? setting::preset : setting::format,
                       " to write a sealed file"});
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

const Format& format_in_marks() { return jasypt::format; }

std::vector<std::string> algorithm_names() { return jasypt::algorithm_names(); }

bool has_recipe(const Format& format) { return std::ranges::count(format.settings, &setting::kdf) > 0; }

Settings with_choices(Settings settings, const Choices& choices) {
    for (const auto& [setting, text] : choices) {
        settings.remove(*setting);
        settings.add(*setting, text);
    }
    return settings;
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
    if (charset_) {
        makers.emplace_back([&](Sink& next) { return std::make_unique<RecodingSink>(next, "UTF-8", *charset_); });
    }
    return std::make_unique<Chain>(output, std::move(makers));
}

void Encryption::run(Source& input, Sink& output, const Job& job, std::optional<Encoding> encoding) const {
    const auto stage = start(output, job, encoding);
    stage->take_all(input);
    stage->finish();
}

Many Encryption::many(const Job& job) const {
    const SideScope scope(side_);
    const Many own = encrypter_.many ? encrypter_.many(job) : one_by_one(encrypter_, job);
    return {[this, own](std::span<Message> messages, Arena& arena) {
                const SideScope while_running(side_);
                if (!charset_) {
                    return own.run(messages, arena);
                }
                std::vector<Message> recoded(messages.begin(), messages.end());
                recode(recoded, "UTF-8", *charset_, arena);
                std::vector<Message> sealed = recoded;
                const std::size_t taken = own.run(sealed, arena);
                for (std::size_t at = 0; at < taken; ++at) {
                    messages[at] = recoded[at].has_failed() ? recoded[at] : sealed[at];
                }
                return taken;
            },
            own.is_light};
}

InLanes Encryption::in_lanes(Cap cap) const {
    return encrypter_.in_lanes && encoding_ == Encoding::binary && !charset_ ? encrypter_.in_lanes(cap) : nullptr;
}

Decryption::Decryption(Settings settings, Keyring& keys)
    : settings_(std::move(settings)), keys_(keys), named_(named_format(settings_)),
      charset_(checked_charset(settings_)) {
    if (named_ != nullptr) {
        decrypter(*named_);
    }
}

void Decryption::check() {
    if (named_ != nullptr) {
        return;
    }
    std::ignore = encoding_of(settings_);
    // A format with a recipe may have names of its own for ciphers.
    const std::exception_ptr unknown_cipher = failure_of([&] { std::ignore = SchemeChoice::of(settings_, 16); });
    std::exception_ptr nearest;
    for (const Format* format : all_formats()) {
        bool is_foreign = true;
        try {
            if ((format->recognise != nullptr || format->armor.recognise != nullptr) &&
                (!unknown_cipher || has_recipe(*format))) {
                refuse_foreign_settings(*format, settings_);
                is_foreign = false;
                decrypter(*format);
                return;
            }
        } catch (const Error&) {
            nearest = !nearest || !is_foreign ? std::current_exception() : nearest;
        }
    }
    std::rethrow_exception(unknown_cipher ? unknown_cipher : nearest);
}

void Decryption::run(EncryptedInput& input, Sink& output, const Job& job) {
    job.found.armored = input.armored();
    if (!charset_) {
        input.decrypt(decrypter(input.format()), output, job);
        return;
    }
    RecodingSink text(output, *charset_, "UTF-8");
    input.decrypt(decrypter(input.format()), text, job);
    text.finish();
}

Many Decryption::many(const Format* format, const Job& job) {
    Many own = format != nullptr && decrypter(*format).many ? decrypter(*format).many(job) : Many{};
    own = own.run ? impatient(std::move(own), job) : searching_reader(*this, format, job);
    if (charset_) {
        own.run = [this, run = std::move(own.run)](std::span<Message> messages, Arena& arena) {
            const std::size_t taken = run(messages, arena);
            recode(messages.first(taken), *charset_, "UTF-8", arena);
            return taken;
        };
    }
    return own;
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
