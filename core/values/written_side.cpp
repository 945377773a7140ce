#include "values/written_side.hpp"

#include "formats/jasypt/jasypt.hpp"
#include "formats/openssl/openssl.hpp"
#include "formats/presets.hpp"
#include "formats/raw/raw.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

// In each list a setting comes before those that it can settle.
constexpr std::array cipher_settings{&setting::cipher, &setting::mode,    &setting::padding,
                                     &setting::iv,     &setting::iv_text, &setting::iv_prefix,
                                     &raw::aad,        &raw::magic,       &jasypt::iv_generator};
constexpr std::array kdf_settings{&setting::kdf,     &setting::key_size,  &setting::salt,    &setting::salt_text,
                                  &raw::salt_prefix, &openssl::salt_size, &openssl::no_salt, &setting::no_header};

} // namespace

Writing::Writing(const Format& format, const Settings& settings, Keyring& keys) : encryption(format, settings, keys) {
    if (&format == &raw::format && recipe.emplace(settings, keys).has_tag() && recipe->has_fixed_start()) {
        throw raw::Recipe::repeated_nonce();
    }
}

WrittenSide::WrittenSide(const Terms& side, const Terms* read, const Format* usual)
    : settings_(side.settings), keys_(side.keys), old_(read != nullptr ? read->settings : Settings{}),
      old_has_key_(read != nullptr && read->keys.holds_key()) {
    format_ = named_format(settings_);
    encoding_ = encoding_of(settings_);
    settings_.remove(setting::wrap);
    if (read == nullptr) {
        format_ = format_ != nullptr ? format_ : usual;
        std::ignore = writing_for({});
    } else if (format_ != nullptr || usual != nullptr) {
        std::ignore = writing_for({usual});
    }
}

// The program that reads the values still expects its recipe, so all of it stays unless a new one is begun.
Settings WrittenSide::inherited(const Origin& origin) const {
    Settings settings = settings_;
    const bool has_recipe = std::ranges::count(origin.format->settings, &setting::kdf) > 0;
    if (!has_recipe || settings.has(setting::cipher) || settings.has(setting::mode) || settings.has(setting::preset) ||
        (origin.format == &jasypt::format && settings.has(setting::kdf))) {
        return settings;
    }
    Settings old = old_;
    for (const auto& [setting, text] : origin.choices) {
        old.add(*setting, text);
    }
    const auto inherit = [&](std::span<const Setting* const> list) {
        for (const Setting* setting : list) {
            if (old.has(*setting) && !settles(settings, *setting)) {
                settings.add(*setting, *old.text(*setting));
            }
        }
    };
    inherit(cipher_settings);
    if (old_has_key_ || !keys_.holds_key()) {
        inherit(kdf_settings);
    }
    return settings;
}

const Writing& WrittenSide::writing_for(const Origin& origin) const {
    const bool format_stays = origin.format != nullptr && (format_ == nullptr || format_ == origin.format);
    const Origin key = format_stays ? origin : Origin{};
    const std::scoped_lock lock(mutex_);
    if (!writings_.contains(key)) {
        const SideScope scope(settings_.side);
        writings_.try_emplace(key, format_stays ? *origin.format : *format_,
                              format_stays ? inherited(origin) : settings_, keys_);
    }
    return writings_.at(key);
}

} // namespace lanecrypt::values
