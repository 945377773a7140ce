#include "operation/file_names.hpp"

#include "formats/dispatch.hpp"
#include "formats/presets.hpp"

#include <algorithm>
#include <map>

namespace lanecrypt {
namespace {

struct Meaning {
    const Format* format; // null if several have the suffix
    bool only_encrypted;
    bool is_armor;
};

// Other kinds of file have these too.
constexpr std::string_view shared_suffixes = ".asc .nc .p7m .p7e .cms .p8 .pk8 .des";
// And these say nothing of encryption at all.
constexpr std::string_view idle_suffixes = ".pem .der .key .eml";

std::map<std::string, Meaning> gathered_suffixes() {
    std::map<std::string, Meaning> all;
    std::vector<const Format*> formats(all_formats().begin(), all_formats().end());
    for (const Preset& preset : all_presets()) {
        if (preset.format != nullptr) {
            formats.push_back(preset.format);
        }
    }
    for (const Format* format : formats) {
        const std::string list = concat(format->suffix, " ", format->armor.suffix, " ", format->other_suffixes, " ");
        for (std::size_t at = list.find('.'); at != std::string::npos; at = list.find('.', at + 1)) {
            const std::string suffix = list.substr(at, list.find(' ', at) - at);
            if (is_listed(suffix, idle_suffixes, " ")) {
                continue;
            }
            const Meaning own{format, !is_listed(suffix, shared_suffixes, " "),
                              suffix == format->armor.suffix && suffix != format->suffix};
            Meaning& meaning = all.try_emplace(suffix, own).first->second;
            meaning.format = meaning.format == format ? format : nullptr;
        }
    }
    return all;
}

const std::map<std::string, Meaning>& suffixes() {
    static const auto all = gathered_suffixes();
    return all;
}

const Meaning* meaning_of(const std::string& path) {
    const std::size_t dot = path.rfind('.');
    if (dot == std::string::npos || dot == 0 || path[dot - 1] == '/') {
        return nullptr;
    }
    const auto found = suffixes().find(lower_case(path.substr(dot)));
    return found == suffixes().end() ? nullptr : &found->second;
}

} // namespace

std::optional<std::string> plaintext_name(const std::string& path) {
    const Meaning* const meaning = meaning_of(path);
    if (meaning == nullptr) {
        return std::nullopt;
    }
    return path.substr(0, path.rfind('.')) + (meaning->format != nullptr && meaning->format->holds_keys ? ".pem" : "");
}

std::string known_suffixes() {
    std::vector<std::string> names;
    for (const auto& [suffix, meaning] : suffixes()) {
        names.push_back(suffix);
    }
    return join(names, ", ");
}

bool is_named_as_encrypted(const std::string& path) {
    const Meaning* const meaning = meaning_of(path);
    return meaning != nullptr && meaning->only_encrypted;
}

bool is_named_as_armored(const std::string& path) {
    const Meaning* const meaning = meaning_of(path);
    return meaning != nullptr && meaning->is_armor;
}

const Format* format_for_name(const std::string& path, const Format* named) {
    static const Settings no_settings;
    static const Format& usual = format_to_write(no_settings);
    if (!lower_case(path).ends_with(usual.suffix)) {
        return named;
    }
    if (named != nullptr && named != &usual) {
        throw Refusal(
            Failure::usage,
            {"a name that ends in ", usual.suffix, " is only for ", usual.name, " files, not ", named->name, " data"},
            {"leave out ", named->name == setting::raw.name ? setting::raw : setting::format, ", or use another name"});
    }
    return &usual;
}

void check_output_name(const std::string& path, const Format& written, bool is_stated) {
    format_for_name(path, &written);
    const Meaning* const meaning = meaning_of(path);
    if (is_stated || meaning == nullptr || meaning->is_armor || meaning->format == nullptr ||
        meaning->format == &written) {
        return;
    }
    throw Refusal(Failure::usage,
                  {path, " would get the ", written.name, " format, though its name says ", meaning->format->name},
                  {"use a name that ends in ", written.suffix, ", or give ", setting::format, " ",
                   (meaning->format->encrypter != nullptr ? *meaning->format : written).name});
}

} // namespace lanecrypt
