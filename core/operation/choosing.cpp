// Which of a folder's files an operation takes, and what it calls their outputs.
#include "base/failure.hpp"
#include "formats/common/plausibility.hpp"
#include "formats/common/sample.hpp"
#include "formats/inventory.hpp"
#include "operation/file_names.hpp"
#include "operation/operation.hpp"

namespace lanecrypt {
namespace {

// Null if no signature shows. A format that lanecrypt can only name is an error.
const Format* format_shown_by(Source& file) {
    try {
        return &EncryptedInput(file, nullptr).format();
    } catch (const Refusal& refusal) {
        if (refusal.cause != Cause::unrecognised) {
            throw;
        }
        return nullptr;
    }
}

// By its signature, or where its writer leaves none, by looking like noise.
bool is_ciphertext_of(Source& file, const Format& format, Encoding encoding, bool is_signed) {
    try {
        if (is_signed) {
            return format_shown_by(file) == &format;
        }
        EncryptedInput input(file, &format, encoding);
        const ByteView start = input.reader().peek(FileStart::usual_size);
        return start.empty() || (Sample(start).bits_in(start, false) < convincing_bits && !is_plain_text(start));
    } catch (const Error& error) {
        if (error.failure() == Failure::io) {
            throw;
        }
        return false;
    }
}

} // namespace

std::string_view Operation::screen(const std::string& name, const std::function<Source&()>& open,
                                   bool among_outputs) const {
    if (values_) {
        if (!settings_.has(values::lines)) {
            return values::holds_values(settings_, name, open(), purpose_ == Purpose::encrypt) ? "" : no_values;
        }
        return purpose_ == Purpose::encrypt || is_named_as_encrypted(name) ? "" : not_encrypted;
    }
    if (purpose_ == Purpose::encrypt) {
        const Format& format = writer_->format();
        const bool is_signed = format.suffix != Format{}.suffix;
        return among_outputs && name.ends_with(suffix_for(format, writer_->encoding())) &&
                       is_ciphertext_of(open(), format, writer_->encoding(), is_signed)
                   ? "already encrypted"
                   : "";
    }
    if (purpose_ == Purpose::renew) {
        return format_for_name(name, nullptr) != nullptr || is_ciphertext_of(open(), writer_->format(), {}, true)
                   ? ""
                   : not_sealed;
    }
    return purpose_ == Purpose::examine || purpose_ == Purpose::compare ? "" : screen_to_open(name, open);
}

std::string_view Operation::screen_to_open(const std::string& name, const std::function<Source&()>& open) const {
    const Format* shown = nullptr;
    if (!is_named_as_encrypted(name)) {
        shown = format_shown_by(open());
    } else if (writer_) {
        // Whatever is wrong with it will show when it is read.
        failure_of([&] { shown = format_shown_by(open()); });
    }
    // Programs find a key store under its name, and read it themselves.
    if (writer_ && shown != nullptr && shown->holds_keys && shown != &writer_->format()) {
        return "a key store";
    }
    if (writer_ && writer_->format().holds_keys && shown != &writer_->format()) {
        return "not a key store";
    }
    // With no signature to show, the suffix of the format that was named must do.
    const Format* const named = reader_->named();
    const bool has_its_suffix = named != nullptr && named->recognise == nullptr &&
                                is_listed(values::suffix_of(name), named->other_suffixes, " ");
    if (shown != nullptr || is_named_as_encrypted(name) || has_its_suffix) {
        return "";
    }
    Reader file(open());
    const Description::Kind kind = describe(file, name).kind;
    if (kind == Description::Kind::plain) {
        return not_encrypted;
    }
    return kind == Description::Kind::random ? looks_random : holds_values;
}

// The two sides of a comparison differ, so a format that is named isn't for a file that shows another.
ReadSide& Operation::reader_for(Source& file) const {
    if (purpose_ != Purpose::compare || reader_->named() == nullptr || !file.size()) {
        return *reader_;
    }
    const Format* shown = nullptr;
    failure_of([&] { shown = format_shown_by(file); });
    file.seek(0);
    return shown == nullptr || shown == reader_->named() ? *reader_ : *own_reader_;
}

bool Operation::is_encrypted(const std::string& name, Source& file) const {
    try {
        if (is_named_as_encrypted(name) || format_shown_by(file) != nullptr) {
            return true;
        }
    } catch (const Refusal&) { // another tool's, which can only be taken as it is
        return false;
    }
    if (reader_->named() == nullptr || !file.size()) {
        return false;
    }
    file.seek(0);
    Reader reader(file);
    const Encoding shown = encoding_in(as_utf8(reader.peek(FileStart::usual_size)).text.view());
    return is_ciphertext_of(reader, *reader_->named(), encoding_of(settings_).value_or(shown), false);
}

std::optional<std::string> Operation::output_name_for(const std::string& name, bool elsewhere) const {
    // A configuration file or a key store is of use only under its own name.
    if (replaces_inputs() || (elsewhere && settings_.has(values::embedded)) ||
        (renews() && writer_ && writer_->format().holds_keys)) {
        return name;
    }
    if (purpose_ == Purpose::decrypt) {
        return plaintext_name(name);
    }
    if (values_) {
        return concat(name, Format{}.suffix);
    }
    return concat(renews() ? plaintext_name(name).value_or(name) : name,
                  suffix_for(writer_->format(), writer_->encoding()));
}

void Operation::check_output_name(const std::string& name) const {
    if (writer_ && purpose_ != Purpose::renew) {
        const SideScope scope(written_settings().side);
        lanecrypt::check_output_name(name, writer_->format(),
                                     written_settings().has(setting::format) || written_settings().has(setting::raw));
    }
}

} // namespace lanecrypt
