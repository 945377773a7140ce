#include "operation/read_side.hpp"

#include "base/failure.hpp"
#include "operation/file_names.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

bool takes(const Format& format, const Setting* setting) { return std::ranges::count(format.settings, setting) > 0; }

bool has_signature(const Format& format) { return format.recognise != nullptr || format.armor.recognise != nullptr; }

bool is_of_some_formats(const Setting* setting) {
    return std::ranges::any_of(all_formats(), [&](const Format* format) { return takes(*format, setting); });
}

} // namespace

ReadSide::ReadSide(const Settings& settings, Keyring& keys, bool mixed)
    : settings_(settings), keys_(keys), common_(settings, keys), encoding_(encoding_of(settings)),
      mixed_(mixed && named() == nullptr) {
    const auto is_of_use = [&](const Setting* setting) {
        return !is_of_some_formats(setting) || std::ranges::any_of(all_formats(), [&](const Format* format) {
            return has_signature(*format) && takes(*format, setting) && !objection_of(*format);
        });
    };
    if (mixed_ && std::ranges::all_of(settings.given(), is_of_use)) {
        std::ignore = SchemeChoice::of(settings, 16);
    } else {
        common_.check();
    }
}

// A range says what the output is to be, so no file may ignore it.
Settings ReadSide::usable_by(const Format& format) const {
    Settings usable = settings_;
    for (const Setting* setting : settings_.given()) {
        const bool is_scheme = setting == &setting::cipher || setting == &setting::mode || setting == &setting::padding;
        const bool is_range = setting == &setting::offset || setting == &setting::length;
        const bool names_its_own = !takes(format, &setting::kdf) || format.kdf_names_cipher;
        if (is_scheme ? names_its_own : !is_range && is_of_some_formats(setting) && !takes(format, setting)) {
            usable.remove(*setting);
        }
    }
    return usable;
}

std::exception_ptr ReadSide::objection_of(const Format& format) const {
    return failure_of([&] { format.decrypter(usable_by(format), keys_); });
}

Decryption& ReadSide::decryption_for(const Format& format) {
    const std::scoped_lock lock(mutex_);
    if (!by_format_.contains(&format)) {
        Settings usable = usable_by(format);
        // The formats have different KDFs, and another has accepted this one.
        if (objection_of(format)) {
            usable.remove(setting::kdf);
        }
        by_format_.try_emplace(&format, std::move(usable), keys_);
    }
    return by_format_.at(&format);
}

EncryptedInput ReadSide::recognise(const std::string& name, Source& file) const {
    return {file, format_for_name(name, named()), encoding_, likely_format(name, settings_)};
}

void ReadSide::run(EncryptedInput& input, Sink& plaintext, const Job& job) {
    (mixed_ ? decryption_for(input.format()) : common_).run(input, plaintext, job);
}

} // namespace lanecrypt
