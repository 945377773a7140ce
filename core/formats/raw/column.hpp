// Many short raw messages. Under one key they go through the kernel's lanes side by side, but GCM opens them in turn.
// With a salt each, it is their keys that are derived in lanes.
#pragma once

#include "formats/raw/recipe.hpp"

namespace lanecrypt::raw {

// Empty where each message is better off choosing among the secrets for itself.
Many open_many(const std::shared_ptr<const Recipe>& recipe, const Job& job);
Many seal_many(const std::shared_ptr<const Recipe>& recipe, const Job& job);

} // namespace lanecrypt::raw
