// age, version 1.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::age {

inline constexpr Setting recipient{"recipient", "a recipient"};
inline constexpr Setting recipients_file{"recipients-file", "a file of recipients"};
inline constexpr Setting post_quantum{"pq", "a post-quantum key"};

extern const Format format;

struct NewIdentity {
    Secret file; // its text
    std::string recipient;
};

NewIdentity new_identity(const Settings& settings);

} // namespace lanecrypt::age
