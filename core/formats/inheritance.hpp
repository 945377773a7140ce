// The program that reads a converted value still expects its recipe, so all of it stays unless a new one is begun.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

// The settings and secrets of what is read, or of what is written.
struct Terms {
    const Settings& settings;
    Keyring& keys;
};

// Null if it depends on a format that is still unknown.
const Format* format_to_rewrite(const Format* old, const Settings& renewed);
Settings settings_to_rewrite(const Origin& origin, const Terms& old, const Terms& renewed);

} // namespace lanecrypt
