// Many short messages in one text: a line each, a column of CSV, or embedded in a configuration file.
#pragma once

#include "formats/dispatch.hpp"
#include "formats/inheritance.hpp"
#include "values/layouts.hpp"

namespace lanecrypt::values {

using lanecrypt::Terms;

// Serves any number of files at once. The job of a side that is missing isn't used, and the first that is gets the
// count of values. Returns the name of the format that was read, or else written.
using Work = std::function<std::string_view(std::string_view path, Source& input, Sink& output, const Job& reading,
                                            const Job& writing)>;

// `call` says how the text is laid out. With no side to read the input is plaintext, and with none to write the output
// is. Finds every usage error that doesn't depend on the values, and asks for no secret.
Work work_for(const Settings& call, const Terms* read, const Terms* written);

} // namespace lanecrypt::values
