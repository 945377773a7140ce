#include "values/sides.hpp"

namespace lanecrypt::values {
namespace {

// A format words its hints by the encoding that a message was read in.
Settings with_encoding(Settings settings) {
    return encoding_of(settings) ? settings : settings.add(setting::encoding, "base64");
}

} // namespace

ReadSide::ReadSide(const Settings& given, Keyring& keys, const Format* usual)
    : settings(with_encoding(given)), format(named_format(settings) != nullptr ? named_format(settings) : usual),
      encoding(*encoding_of(settings)), decryption(settings, keys) {
    if (format != nullptr) {
        decryption.decrypter(*format);
    } else {
        decryption.check();
    }
}

WrittenSide::WrittenSide(const Terms& side, const Terms* read, const Format* old)
    : settings(side.settings), keys(side.keys), format(format_to_rewrite(old, settings)),
      encoding(encoding_of(settings)), old_(read != nullptr ? read->settings : Settings{}),
      old_keys_(read != nullptr ? &read->keys : nullptr) {
    settings.remove(setting::wrap);
}

const Writing& WrittenSide::writing_for(const Origin& origin) const {
    const Format* const chosen = format != nullptr ? format : format_to_rewrite(origin.format, settings);
    const std::scoped_lock lock(mutex_);
    if (!writings_.contains(origin)) {
        const SideScope scope(settings.side);
        writings_.try_emplace(origin, *chosen,
                              old_keys_ != nullptr ? settings_to_rewrite(origin, {old_, *old_keys_}, {settings, keys})
                                                   : with_choices(settings, origin.choices),
                              keys);
    }
    return writings_.at(origin);
}

std::unique_ptr<ReadSide> WrittenSide::reader_of(const Settings& written, const Format* its_format) const {
    const SideScope scope(settings.side);
    Settings reading = written;
    reading.add(setting::max_kdf_memory, concat(UINT32_MAX));
    if (its_format != nullptr && its_format->reading_back != nullptr) {
        // The identities open the old values, and the new ones when they are read back.
        const std::scoped_lock lock(mutex_);
        if (old_keys_ != nullptr && !keys.holds(Keyring::Kind::identity)) {
            for (const Keyring::Entry* const identity : old_keys_->all(Keyring::Kind::identity)) {
                keys.add(identity->kind, identity->bytes.view(), identity->origin);
            }
        }
        its_format->reading_back(reading, keys);
    }
    return std::make_unique<ReadSide>(reading, keys, its_format);
}

} // namespace lanecrypt::values
