// Many short messages in one text: a line each, or embedded in a configuration file.
#pragma once

#include "formats/common/many_values.hpp"
#include "formats/dispatch.hpp"

namespace lanecrypt::values {

inline constexpr Setting null{"null", "zero bytes as ends"};
inline constexpr Setting column{"column", "a column"};

// The settings and secrets of the values that are read, or of those that are written.
struct Terms {
    const Settings& settings;
    Keyring& keys;
};

// Serves any number of files at once. The job of a side that is missing isn't used. Returns the name of the format
// that was read, or else written.
using Work = std::function<std::string_view(std::string_view path, Source& input, Sink& output, const Job& reading,
                                            const Job& writing)>;
// The setting that says how the values are laid out. Null if the input is one message.
const Setting* layout_of(const Settings& settings);

// `call` says how the text is laid out. With no side to read the input is plaintext, and with none to write the output
// is. Finds every usage error that doesn't depend on the values.
Work work_for(const Settings& call, const Terms* read, const Terms* written);

} // namespace lanecrypt::values
