// The .nc files of the mcrypt program. Read only.
#pragma once

#include "formats/format.hpp"

namespace lanecrypt::mcrypt {

extern const Format format;

} // namespace lanecrypt::mcrypt
