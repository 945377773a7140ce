// The ways in which a text may hold values, and the settings that choose one.
#pragma once

#include "formats/common/many_values.hpp"
#include "values/layout.hpp"

namespace lanecrypt::values {

inline constexpr Setting null{"null", "zero bytes as ends"};

// The setting that says how the values are laid out. Null if the input is one message.
const Setting* layout_of(const Settings& settings);

// Serves any number of files at once. The path only gives the file's syntax.
using LayoutMaker = std::function<std::unique_ptr<Layout>(std::string_view path, Reader& input)>;

// `call` chooses the layout. A side that is plaintext is null. Finds the layout's usage errors.
LayoutMaker layout_for(const Settings& call, const Settings* read, const Settings* written, Shape shape);

// Whether a walk has anything to do in this file. It needs no secret, and refuses only damaged UTF-16.
bool holds_values(const Settings& call, std::string_view path, Source& input, bool reads_plaintext);

// The parts of those two, for each layout.
LayoutMaker line_layout(Shape shape, bool zero_ended, const Settings* read);
LayoutMaker embedded_layout(Shape shape);
LayoutMaker csv_layout(const Settings& call, const Settings* read, const Settings* written, Shape shape);
bool holds_marks(std::string_view path, Reader& file, bool reads_plaintext);
bool holds_columns(const Settings& call, std::string_view path, Reader& input);

} // namespace lanecrypt::values
