// Commands that a hint points to. The program spells each as its command line; the library, which has none, in words.
#pragma once

#include "base/refusal.hpp"

#include <array>

namespace lanecrypt::command {

inline constexpr Setting convert{"convert", "converting"};
inline constexpr Setting keygen{"keygen", "a secure random generator"};
inline constexpr Setting list{"list", "the list of names"};
inline constexpr Setting selftest{"selftest", "the self-test"};

inline constexpr std::array all{&convert, &keygen, &list, &selftest};

} // namespace lanecrypt::command
