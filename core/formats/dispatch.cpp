#include "formats/dispatch.hpp"

#include "base/text.hpp"
#include "formats/jasypt/jasypt.hpp"
#include "formats/mcrypt/mcrypt.hpp"
#include "formats/openpgp/openpgp.hpp"
#include "formats/openssl/openssl.hpp"
#include "formats/raw.hpp"
#include "formats/sealed/sealed.hpp"

#include <lanecrypt/error.hpp>

#include <algorithm>
#include <array>

namespace lanecrypt {
namespace {

// Recognition goes in this order, so a weak signature comes last.
constexpr std::array formats{&sealed::format, &openssl::format, &mcrypt::format,
                             &jasypt::format, &openpgp::format, &raw::format};

const Format* recognised(FileStart start, const Format* only) {
    const auto* const found = std::ranges::find_if(formats, [&](const Format* format) {
        return (only == nullptr || format == only) && format->recognise != nullptr && format->recognise(start);
    });
    return found == formats.end() ? nullptr : *found;
}

std::vector<std::string_view> special_options(const FormatOptions& options) {
    const std::initializer_list<std::pair<bool, std::string_view>> all{
        {options.iv.has_value(), "--iv"},
        {options.iv_prefix, "--iv-prefix"},
        {options.kdf.has_value(), "--kdf"},
        {options.salt.has_value(), "--salt"},
        {options.salt_size.has_value(), "--salt-size"},
        {options.no_salt, "--no-salt"},
        {options.no_header, "--no-header"},
        {options.jasypt_iv, "--jasypt-iv"},
        {options.cost.has_value(), "--kdf-memory/--kdf-time"},
        {options.range.has_value(), "--offset/--length"}};
    std::vector<std::string_view> given;
    for (const auto& [present, name] : all) {
        if (present) {
            given.push_back(name);
        }
    }
    return given;
}

bool takes(const Format& format, std::string_view option) { return is_listed(option, format.options, " "); }

} // namespace

const Format& format_named(std::string_view name) {
    std::vector<std::string> known;
    for (const Format* format : formats) {
        if (format->name == lower_case(name)) {
            return *format;
        }
        known.emplace_back(format->name);
    }
    refuse_unknown("format", name, known);
}

void check_options(const Format& format, const FormatOptions& options, Direction direction, Keyring& keys) {
    if (direction == Direction::encrypt && format.encrypt == nullptr) {
        throw Error(Failure::usage, concat("lanecrypt reads the ", format.name, " format but doesn't write it"),
                    "leave out --format to write a sealed file");
    }
    for (const std::string_view option : special_options(options)) {
        if (takes(format, option)) {
            continue;
        }
        std::vector<std::string> takers;
        for (const Format* other : formats) {
            if (takes(*other, option)) {
                takers.push_back(other == &raw::format ? "--raw" : concat("--format ", other->name));
            }
        }
        throw Error(Failure::usage, concat(option, " means nothing in the ", format.name, " format"),
                    "it goes with " + join(takers, " or "));
    }
    if (format.check != nullptr) {
        format.check(options, direction, keys);
    }
}

void with_armor(const Format& format, bool armor, Sink& output, const std::function<void(Sink&)>& write) {
    if (!armor) {
        write(output);
        return;
    }
    Base64Sink text(output, format.armor_line_length);
    write(text);
    text.finish();
}

void encrypt_as(const Format& format, Source& input, Sink& output, const Job& job) {
    check_options(format, job.options, Direction::encrypt, job.keys);
    Reader reader(input);
    with_armor(format, job.options.armor, output, [&](Sink& sink) { format.encrypt(reader, sink, job); });
}

EncryptedInput::EncryptedInput(Source& source, const Format* format, bool armor) : format_(format), plain_(source) {
    constexpr std::size_t start_size = 4 * kibibyte;
    const ByteView start = plain_.peek(start_size);
    const auto size = start.size() < start_size ? std::optional<std::uint64_t>(start.size()) : plain_.size();
    if (const Format* const binary = recognised({start, size}, format)) {
        format_ = binary;
        return;
    }
    const Format* const encoded = recognised({decode_base64_start(start), std::nullopt}, format);
    format_ = encoded != nullptr ? encoded : format;
    if (format_ == nullptr) {
        throw Error(Failure::data,
                    start.empty() ? "it is empty, so not a lanecrypt file"
                                  : "not a lanecrypt file, nor any other format with a signature",
                    "for bare ciphertext give --raw with its cipher, mode and key; for Jasypt or unsalted openssl "
                    "data, --format");
    }
    if (encoded != nullptr || armor) {
        decoded_.emplace(base64_.emplace(plain_));
    }
}

void EncryptedInput::decrypt(Sink& output, const Job& job) {
    check_options(*format_, job.options, Direction::decrypt, job.keys);
    format_->decrypt(reader(), output, job);
}

Facts EncryptedInput::inspect() {
    Facts facts{{"format", std::string(format_->name)}, {"armored", armored()}};
    for (Fact& fact : format_->inspect != nullptr ? format_->inspect(reader()) : Facts{}) {
        // A format with an armour of its own knows better.
        if (fact.name == "armored") {
            facts[1] = fact;
        } else {
            facts.push_back(std::move(fact));
        }
    }
    return facts;
}

} // namespace lanecrypt
