#include "formats/catalogue.hpp"

#include "formats/age/age.hpp"
#include "formats/cms/cms.hpp"
#include "formats/common/choices.hpp"
#include "formats/jasypt/jasypt.hpp"
#include "formats/mcrypt/mcrypt.hpp"
#include "formats/openpgp/openpgp.hpp"
#include "formats/openssl/openssl.hpp"
#include "formats/pkcs/pkcs.hpp"
#include "formats/presets.hpp"
#include "formats/raw/raw.hpp"
#include "formats/sealed/sealed.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt {
namespace {

// Recognition goes in this order, so a weak signature comes last.
constexpr std::array known_formats{&sealed::format, &age::format,    &openssl::format, &mcrypt::format, &cms::format,
                                   &pkcs::format,   &jasypt::format, &openpgp::format, &raw::format};

} // namespace

std::span<const Format* const> all_formats() { return known_formats; }

const Format& format_named(std::string_view name) {
    std::vector<std::string> known;
    for (const Format* format : known_formats) {
        if (format->name == lower_case(name)) {
            return *format;
        }
        known.emplace_back(format->name);
    }
    refuse_unknown("format", name, known);
}

const Format* named_format(const Settings& settings) {
    if (const auto name = settings.text(setting::preset)) {
        if (const Format* const own = find_named(all_presets(), "preset", *name).format) {
            return own;
        }
    }
    const Format* const named =
        settings.has(setting::format) ? &format_named(*settings.text(setting::format)) : nullptr;
    if (named != &raw::format) {
        settings.allow_one_of({&setting::raw, &setting::format});
    }
    for (const Format* format : known_formats) {
        const auto given = [&](const Setting* setting) { return settings.has(*setting); };
        if (named == nullptr && !settings.has(setting::raw) && std::ranges::any_of(format->implied_by, given)) {
            return format;
        }
    }
    return settings.has(setting::raw) ? &raw::format : named;
}

const Format* likely_format(std::string_view file_name, const Settings& settings) {
    const std::string suffix = lower_case(file_name.substr(std::min(file_name.rfind('.'), file_name.size())));
    const auto* const found = std::ranges::find_if(known_formats, [&](const Format* format) {
        return format->hinted_by != nullptr && (settings.has(*format->hinted_by) || suffix == format->suffix ||
                                                is_listed(suffix, format->other_suffixes, " "));
    });
    return found == known_formats.end() ? nullptr : *found;
}

} // namespace lanecrypt
