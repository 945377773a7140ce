// Writing raw messages of any size: one at a time, or side by side in a kernel's lanes.
#pragma once

#include "formats/raw/recipe.hpp"

namespace lanecrypt::raw {

std::unique_ptr<Stage> encrypt_one(const Recipe& recipe, Sink& output, const Job& job);
// For a key that was given, and isn't derived. Empty where lanes gain nothing.
InLanes encrypt_in_lanes(std::shared_ptr<const Recipe> recipe, Cap cap);

} // namespace lanecrypt::raw
