// The settings that a caller of the library may give by name.
#pragma once

#include "base/settings.hpp"

namespace lanecrypt {

std::vector<const Setting*> library_settings();
// Whether it takes no value.
bool is_switch(const Setting& setting);
// A usage error for a name that is unknown, or a value that is missing, unwanted or given twice.
void set_by_name(Settings& settings, std::string_view name, const char* value);

} // namespace lanecrypt
