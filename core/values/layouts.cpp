#include "values/layouts.hpp"

namespace lanecrypt::values {

const Setting* layout_of(const Settings& settings) {
    for (const Setting* layout : {&lines, &embedded, &column}) {
        if (settings.has(*layout)) {
            return layout;
        }
    }
    return nullptr;
}

LayoutMaker layout_for(const Settings& call, const Settings* read, const Settings* written, Shape shape) {
    call.allow_one_of({&lines, &embedded, &column});
    if (call.has(column)) {
        return csv_layout(call, read, written, shape);
    }
    return call.has(embedded) ? embedded_layout(shape) : line_layout(shape, call.has(null), read);
}

bool holds_values(const Settings& call, std::string_view path, Source& input, bool reads_plaintext) {
    Reader reader(input);
    if (call.has(embedded)) {
        return holds_marks(path, reader, reads_plaintext);
    }
    return !call.has(column) || holds_columns(call, path, reader);
}

} // namespace lanecrypt::values
