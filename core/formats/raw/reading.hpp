// Reading one raw message of any size.
#pragma once

#include "formats/raw/recipe.hpp"

namespace lanecrypt::raw {

void decrypt_one(const Recipe& recipe, Reader& input, Sink& output, const Job& job);

} // namespace lanecrypt::raw
