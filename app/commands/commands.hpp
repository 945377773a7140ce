// The commands.
#pragma once

#include "cli/parse.hpp"

#include <array>

namespace lanecrypt::app::commands {

extern const Command encrypt, decrypt, verify, inspect, convert, compare, passwd, keygen, keycheck, mac, digest, list,
    selftest, speed;

inline constexpr std::array all{&encrypt, &decrypt,  &verify, &inspect, &convert, &compare,  &passwd,
                                &keygen,  &keycheck, &mac,    &digest,  &list,    &selftest, &speed};

std::string survey_report(Cap cap, bool json);

} // namespace lanecrypt::app::commands
