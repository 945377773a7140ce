#include "api/setting_names.hpp"

#include "operation/operation.hpp"

#include <algorithm>

namespace lanecrypt {

std::vector<const Setting*> library_settings() {
    std::vector<const Setting*> all{&setting::cipher,
                                    &setting::mode,
                                    &setting::padding,
                                    &setting::format,
                                    &setting::raw,
                                    &setting::preset,
                                    &setting::armor,
                                    &setting::encoding,
                                    &setting::wrap,
                                    &setting::charset,
                                    &setting::offset,
                                    &setting::length,
                                    &setting::max_output,
                                    &setting::max_kdf_memory,
                                    &setting::salvage,
                                    &setting::strict,
                                    &setting::accept_doubtful,
                                    &setting::allow_iv_reuse,
                                    &values::lines,
                                    &values::embedded,
                                    &values::column,
                                    &values::iv_column,
                                    &values::aad_column};
    for (const Format* format : all_formats()) {
        all.insert(all.end(), format->settings.begin(), format->settings.end());
    }
    std::ranges::sort(all, {}, &Setting::name);
    all.erase(std::ranges::unique(all).begin(), all.end());
    // Secrets come as bytes, and the rest here have no option in the program either.
    std::erase_if(all, [](const Setting* setting) { return is_listed(setting->name, "identity pq chunk-size", " "); });
    return all;
}

bool is_switch(const Setting& setting) {
    return is_listed(setting.name,
                     "accept-doubtful allow-iv-reuse allow-unauthenticated armor embedded iv-prefix jasypt-iv "
                     "jasypt-iv-used lines no-header no-salt raw salvage strict",
                     " ");
}

void set_by_name(Settings& settings, std::string_view name, const char* value) {
    const std::vector<const Setting*> all = library_settings();
    const auto found = std::ranges::find(all, name, &Setting::name);
    if (found == all.end()) {
        std::vector<std::string> names;
        std::ranges::transform(all, std::back_inserter(names),
                               [](const Setting* known) { return concat(known->name); });
        refuse_unknown("setting", name, names);
    }
    if (is_switch(**found) != (value == nullptr)) {
        throw Error(Failure::usage,
                    concat(name, value == nullptr ? " needs a value" : " is a switch, and takes no value"));
    }
    if (settings.has(**found) && !is_listed(name, "recipient recipients-file column iv-column aad-column", " ")) {
        throw Error(Failure::usage, concat(name, " is given more than once"));
    }
    settings.add(**found, value == nullptr ? "" : value);
}

} // namespace lanecrypt
