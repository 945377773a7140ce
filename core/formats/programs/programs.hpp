// The presets whose messages have a layout that no setting describes. Each is a format that only reads.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::programs {

extern const Format laravel;
extern const Format codeigniter2;
extern const Format sqlserver;
extern const Format dcpcrypt;
extern const Format sunos_des;
extern const Format libdes;

} // namespace lanecrypt::programs
