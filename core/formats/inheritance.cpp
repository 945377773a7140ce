#include "formats/inheritance.hpp"

#include "formats/dispatch.hpp"
#include "formats/presets.hpp"
#include "formats/raw/raw.hpp"

#include <algorithm>

namespace lanecrypt {

const Format* format_to_rewrite(const Format* old, const Settings& renewed) {
    if (const Format* const named = named_format(renewed)) {
        return named;
    }
    if (old == nullptr || old->encrypter != nullptr) {
        return old;
    }
    return renewed.has(setting::cipher) ? &raw::format : &format_to_write(renewed);
}

Settings settings_to_rewrite(const Origin& origin, const Terms& old, const Terms& renewed) {
    Settings settings = renewed.settings;
    const Format* const format = origin.format;
    if (format == nullptr || format != format_to_rewrite(format, settings) || !has_recipe(*format) ||
        settings.has(setting::cipher) || settings.has(setting::mode) || settings.has(setting::preset) ||
        (format->kdf_names_cipher && settings.has(setting::kdf))) {
        return settings;
    }
    const Settings known = with_choices(old.settings, origin.choices);
    const bool drops_kdf = renewed.keys.holds_key() && !old.keys.holds_key();
    // A setting comes before those that it can settle.
    std::vector<const Setting*> kept{&setting::cipher, &setting::mode, &setting::padding, &setting::charset};
    std::ranges::copy(format->settings, std::back_inserter(kept));
    for (const Setting* const setting : kept) {
        const bool is_dropped = drops_kdf && std::ranges::count(format->deriving, setting) > 0;
        if (known.has(*setting) && !settles(settings, *setting) && !is_dropped) {
            settings.add(*setting, *known.text(*setting));
        }
    }
    return settings;
}

} // namespace lanecrypt
