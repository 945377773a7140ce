// Values in the named columns of a CSV file. Every other byte stays.
#include "codec/unicode.hpp"
#include "values/csv_heading.hpp"
#include "values/csv_rows.hpp"
#include "values/layouts.hpp"
#include "values/line_reader.hpp"
#include "values/value_text.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

// What a column of values may take from other columns.
enum Part : std::uint8_t { own, iv, aad, new_iv, new_aad, part_count };

// For each part: no name, one for all the columns of values, or one for each.
using Names = std::array<std::vector<std::string>, part_count>;

// The fields of one column of values and of its parts, or nowhere.
struct Places {
    std::array<std::size_t, part_count> of{};
    std::uint8_t column = 0; // as the user counts them
};

class CsvLayout final : public Layout {
public:
    CsvLayout(Reader& input, Shape shape, Names names)
        : saved_(input), shape_(shape), names_(std::move(names)),
          rows_(
              saved_.reader(), '\n', [this](auto text, auto most) { return csv::whole_rows(text, delimiter_, most); },
              "that is the limit for a row; look for a quote that is never closed") {}

    bool read(Batch& batch, Tally& /*tally*/) override {
        if (width_ > 0) {
            return rows_.read(batch);
        }
        // The heading is a batch of its own.
        const csv::Heading heading = find_heading();
        place_columns(heading);
        return rows_.read(batch, heading.size);
    }

    void cut(Batch& batch, Tally& tally) const override {
        csv::Record row;
        std::uint64_t line = batch.line;
        for (std::string_view rest = text_of(batch.text); batch.line > 1 && !rest.empty(); line += row.lines) {
            csv::split(rest, delimiter_, width_, row);
            const std::string_view text = rest.substr(0, row.size);
            rest.remove_prefix(row.size);
            if (row.count == width_ && row.flaw == csv::Record::Flaw::none) {
                cut_row(row, line, batch, tally);
            } else if (text.find_first_not_of(std::string{delimiter_, ' ', '\t', '\r', '\n'}) != nowhere) {
                tally.fail(batch.values.emplace_back(Value{bytes_of(text), {}, line}), flaw_of(row));
            }
        }
    }

    ByteView join(std::span<Value> part, Batch& batch, Tally& tally) const override {
        std::vector<Edit> edits;
        edits.reserve(part.size());
        for (Value& value : part) {
            if (shape_.writes_plaintext && value.is_live() &&
                (holds(value.bytes, '\0') || byte_order_mark(value.bytes).utf16 != nullptr)) {
                doubt_utf16(value, tally);
            }
            if (value.is_live()) {
                add_edits(value, edits, batch.results);
            }
        }
        if (!names_[new_iv].empty()) {
            const auto place = [](const Edit& edit) { return edit.field.data(); };
            std::ranges::sort(edits, {}, place);
            edits.erase(std::ranges::unique(edits, {}, place).begin(), edits.end());
        }
        const ByteView text = edited(batch.text_around(part), edits, batch.results);
        if (text.size() > longest_line) {
            check_sizes(text_of(batch.text_around(part)), text_of(text), batch);
        }
        return text;
    }

    [[nodiscard]] std::unique_ptr<Stage> saving(Sink& output) const override { return saved_.saving(output); }

private:
    struct Edit {
        ByteView field;
        ByteView text;
    };

    csv::Heading find_heading() {
        const std::string_view start = text_of(saved_.reader().peek(longest_line));
        if (start.empty()) {
            throw Error(Failure::data, "it is empty, so it has no heading");
        }
        refuse_utf16(bytes_of(start));
        const std::size_t whole = start.size() < longest_line ? start.size() : start.rfind('\n') + 1;
        return {start.substr(0, whole), names_[own]};
    }

    void place_columns(const csv::Heading& heading) {
        for (std::size_t column = 0; column < names_[own].size(); ++column) {
            Places& places = places_.emplace_back(Places{.column = static_cast<std::uint8_t>(column)});
            for (std::size_t part = 0; part < part_count; ++part) {
                const auto& names = names_.at(part);
                places.of.at(part) = names.empty() ? nowhere : heading.place_of(names[column % names.size()]);
                has_parts_ = has_parts_ || (part != own && !names.empty());
            }
        }
        std::ranges::sort(places_, {}, [](const Places& places) { return places.of[own]; });
        delimiter_ = heading.delimiter;
        width_ = heading.width();
    }

    [[nodiscard]] Refusal flaw_of(const csv::Record& row) const {
        if (row.flaw == csv::Record::Flaw::open_quote) {
            return {Failure::data, "a quote is never closed", "the file may have been cut short"};
        }
        if (row.flaw == csv::Record::Flaw::after_quote) {
            return {Failure::data, "a field goes on after its closing quote", "double each quote inside a field"};
        }
        return {Failure::data,
                {"the row has ", counted(row.count, "field"), ", and the heading has ", width_},
                "put quotes around a field that holds a delimiter or a line end, and remove any rows that aren't data"};
    }

    void cut_row(const csv::Record& row, std::uint64_t line, Batch& batch, Tally& tally) const {
        for (const Places& places : places_) {
            const std::string_view field = row.fields[places.of[own]];
            Value value{bytes_of(field), bytes_of(csv::unquoted(field, batch.arena)), line};
            value.column = places.column;
            value.record = bytes_of(row.fields[0]).data();
            if (!shape_.reads_plaintext) {
                unwrap(value);
            }
            // Some programs quote every field, but no ciphertext looks like a null.
            if (csv::is_null(shape_.reads_plaintext ? field : text_of(value.bytes))) {
                continue;
            }
            if (!shape_.reads_plaintext && field.front() == '"') {
                value.bytes = without_line_ends(value.bytes, batch.arena);
            }
            Value& added = batch.values.emplace_back(value);
            if (has_parts_) {
                cut_parts(row, places, added, batch, tally);
            }
        }
    }

    void cut_parts(const csv::Record& row, const Places& places, Value& value, Batch& batch, Tally& tally) const {
        const auto text = [&](Part part) {
            const std::size_t place = places.of.at(part);
            return place == nowhere ? ByteView{} : bytes_of(csv::unquoted(row.fields[place], batch.arena));
        };
        const auto bytes = [&](Part part, Encoding encoding) {
            const ByteView digits = without_line_ends(bytes_of(trimmed(text_of(text(part)))), batch.arena);
            return csv::is_null(text_of(digits)) ? ByteView{} : decoded(digits, encoding, batch.arena);
        };
        const Row* const last = batch.rows.empty() ? nullptr : &batch.rows.back();
        Row& parts = batch.rows.emplace_back(Row{.aad = text(aad), .new_aad = text(new_aad)});
        value.row = &parts;
        try {
            parts.iv = bytes(iv, shape_.encoding);
            parts.held_iv = places.of[new_iv] == places.of[iv] ? parts.iv : bytes(new_iv, shape_.new_encoding);
        } catch (const Error& error) {
            tally.fail(value, {Failure::data, {"in its column of IVs: ", error.what()}});
        }
        if (places.of[new_iv] != nowhere) {
            parts.new_iv_field = bytes_of(row.fields[places.of[new_iv]]);
            const bool is_shared = last != nullptr && last->new_iv_field.data() == parts.new_iv_field.data();
            parts.new_iv = is_shared ? last->new_iv : iv_to_write(parts, batch.arena);
        }
    }

    // Another column may depend on the IV that a row has, so it stays where that is safe.
    ByteView iv_to_write(const Row& parts, Arena& arena) const {
        if (shape_.may_share_iv && parts.held_iv.size() == shape_.new_iv_size) {
            return parts.held_iv;
        }
        const MutableBytes fresh(arena.take(shape_.new_iv_size), shape_.new_iv_size);
        fill_random(fresh);
        return fresh;
    }

    void add_edits(const Value& value, std::vector<Edit>& edits, Arena& arena) const {
        ByteView text = value.bytes;
        if (value.wrapped && !shape_.writes_plaintext) {
            Joiner joiner(arena.take(text.size() + encrypted_mark.size() + 1));
            joiner.add_wrapped(text);
            text = joiner.text();
        }
        edits.push_back({value.source, text});
        const Row* const row = value.row;
        if (row == nullptr || row->new_iv.empty() ||
            (row->new_iv.data() == row->held_iv.data() && shape_.encoding == shape_.new_encoding)) {
            return;
        }
        edits.push_back({row->new_iv_field, encoded(row->new_iv, shape_.new_encoding, text_of(text), arena)});
    }

    ByteView edited(ByteView text, std::span<const Edit> edits, Arena& arena) const {
        std::size_t most = text.size();
        for (const Edit& edit : edits) {
            most += (2 * edit.text.size()) + 2;
        }
        Joiner joiner(arena.take(most));
        const Byte* done = text.data();
        for (const Edit& edit : edits) {
            joiner.add({done, edit.field.data()});
            csv::add_field(joiner, text_of(edit.text), delimiter_);
            done = edit.field.data() + edit.field.size();
        }
        joiner.add({done, text.data() + text.size()});
        return joiner.text();
    }

    // Nothing is written that couldn't be read again.
    void check_sizes(std::string_view rest, std::string_view written, const Batch& batch) const {
        csv::Record row;
        while (!rest.empty()) {
            csv::split(written, delimiter_, 0, row);
            if (row.size > longest_line) {
                const auto line = batch.line + count_of(text_of({batch.text.data(), bytes_of(rest).data()}), '\n');
                throw Error(Failure::data, concat("the row on line ", line, " would be over the limit of 1 MiB"),
                            "give its value a file of its own");
            }
            written.remove_prefix(row.size);
            csv::split(rest, delimiter_, 0, row);
            rest.remove_prefix(row.size);
        }
    }

    SavedText saved_;
    Shape shape_;
    Names names_;
    LineReader rows_;
    std::vector<Places> places_; // from left to right
    bool has_parts_ = false;
    char delimiter_ = ',';
    std::size_t width_ = 0;
};

std::vector<std::string> names_given(const Settings* side, const Setting& setting, std::size_t columns) {
    if (side == nullptr) {
        return {};
    }
    std::vector<std::string> names = side->all(setting);
    if (names.size() > 1 && names.size() != columns) {
        throw Refusal(Failure::usage, {Phrase(setting).on(side->side), " is given ", names.size(), " times"},
                      {"give it once, or once for each ", column});
    }
    return names;
}

// A field that is changed can't also be what another depends on.
void check_roles(const Names& names) {
    const auto count = [&](Part part, const std::string& name) {
        return std::ranges::count(names.at(part), csv::folded(name), csv::folded);
    };
    for (const Part changed : {own, new_iv}) {
        for (const std::string& name : names.at(changed)) {
            const auto others = changed == own ? count(iv, name) + count(new_iv, name) : 0;
            if (count(changed, name) + count(aad, name) + count(new_aad, name) + others > 1) {
                throw Refusal(Failure::usage, {"the column '", printable(name), "' is named twice"},
                              "name each once, for values, IVs or associated data");
            }
        }
    }
}

} // namespace

LayoutMaker csv_layout(const Settings& call, const Settings* read, const Settings* written, Shape shape) {
    constexpr std::size_t most_columns = 64;
    Names names{call.all(column)};
    const std::size_t count = names[own].size();
    if (count > most_columns) {
        throw Refusal(Failure::usage, {column, " is given over ", most_columns, " times"}, "take them in several runs");
    }
    names[iv] = names_given(read, iv_column, count);
    names[aad] = names_given(read, aad_column, count);
    if (written != nullptr) {
        names[new_aad] = names_given(written->has(aad_column) ? written : read, aad_column, count);
    }
    if (written != nullptr && shape.new_iv_size > 0) {
        names[new_iv] = names_given(written->has(iv_column) ? written : read, iv_column, count);
        if (names[new_iv].size() < count && !shape.may_share_iv) {
            throw Refusal(
                Failure::usage, "in this mode two values of a row can't share an IV",
                Phrase("give ", setting::iv_prefix, ", or ", iv_column, " once for each column").on(written->side));
        }
    }
    check_roles(names);
    return [=](std::string_view /*path*/, Reader& input) { return std::make_unique<CsvLayout>(input, shape, names); };
}

bool holds_columns(const Settings& call, std::string_view path, Reader& input) {
    const std::vector<std::string> wanted = call.all(column);
    const Recoded start = as_utf8(input.peek(64 * kibibyte));
    const csv::Heading heading(text_of(start.text.view()), wanted);
    // Prose and source code may well have the name on a line of its own, or in a list.
    const bool is_table = is_listed(suffix_of(path), ".csv .tsv", " ") || (heading.lines == 1 && heading.width() > 1);
    return is_table && !holds(start.text.view(), '\0') &&
           std::ranges::any_of(wanted, std::bind_front(&csv::Heading::has, &heading));
}

} // namespace lanecrypt::values
