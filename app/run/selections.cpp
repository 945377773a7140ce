#include "run/selections.hpp"
#include "values/values.hpp"

#include "formats/sealed/sealed.hpp"
#include "run/file_names.hpp"
#include "values/values.hpp"

namespace lanecrypt::app {
namespace {

// Null if no signature shows. A format that lanecrypt can only name is an error.
const Format* format_shown_by(const Input& input) {
    InputFile file(open_input(input));
    try {
        return &EncryptedInput(file, nullptr).format();
    } catch (const Refusal& refusal) {
        if (refusal.cause != Cause::unrecognised) {
            throw;
        }
        return nullptr;
    }
}

// The same, for a command that has no use for the others.
bool shows(const Input& input, const Format& format) {
    try {
        return format_shown_by(input) == &format;
    } catch (const Error& error) {
        if (error.failure() == Failure::io) {
            throw;
        }
        return false;
    }
}

// A configuration file is of use only under its own name.
bool keeps_names(const Invocation& call) { return call.has(values::embedded) && call.has(setting::output_dir); }

std::string values_name(const Invocation& call, const std::string& leaf) {
    return keeps_names(call) ? leaf : leaf + ".enc";
}

} // namespace

bool has_values(const Invocation& call) { return values::layout_of(call) != nullptr; }

Selection to_encrypt(const Invocation& call, const Format& format) {
    const std::string_view suffix = has_values(call) ? ".enc" : suffix_for(format, encoding_of(call));
    const bool has_signature = format.recognise != nullptr && !has_values(call) && format.suffix != ".enc";
    return {
        .screen =
            [suffix, has_signature, &format](const Input& input) {
                return input.outputs_in_tree && input.path.ends_with(suffix) && (!has_signature || shows(input, format))
                           ? "already encrypted"
                           : "";
            },
        .naming = [&call, suffix](const std::string& leaf) { return keeps_names(call) ? leaf : concat(leaf, suffix); }};
}

Selection to_read(const Invocation& call) {
    if (call.has(values::embedded)) {
        return {};
    }
    return {.screen = [by_name = has_values(call)](const Input& input) {
        return is_named_as_encrypted(input.path) || (!by_name && format_shown_by(input) != nullptr) ? ""
                                                                                                    : not_encrypted;
    }};
}

Selection to_decrypt(const Invocation& call) {
    return {.screen = to_read(call).screen, .naming = [&call](const std::string& leaf) {
                const auto stem = without_suffix(leaf);
                if (!stem && !keeps_names(call) && !(is_tree(call) && call.has(setting::output_dir))) {
                    throw Error(Failure::usage, "its name doesn't end in .lnc, .enc, .gpg, .pgp, .asc, .age or .nc",
                                is_tree(call) ? "give --output-dir, where it keeps its name"
                                              : "name the output with -o");
                }
                return stem.value_or(leaf);
            }};
}

Selection to_convert(const Invocation& call, const Format& format) {
    const std::string_view suffix = suffix_for(format, encoding_of(call.renewed));
    return {.screen = to_read(call).screen,
            .naming =
                [&call, suffix](const std::string& leaf) {
                    return has_values(call) ? values_name(call, leaf)
                                            : concat(without_suffix(leaf).value_or(leaf), suffix);
                },
            .in_place = InPlace::when_removing};
}

Selection to_rewrap() {
    return {.screen =
                [](const Input& input) {
                    return lower_case(input.path).ends_with(".lnc") || shows(input, sealed::format) ? "" : "not sealed";
                },
            .naming = [](const std::string& leaf) { return leaf; },
            .in_place = InPlace::always};
}

} // namespace lanecrypt::app
