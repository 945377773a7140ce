// age's armour: strict PEM, in which a file has one spelling but for line ends and the white space around it.
// It is also read where a reply quotes it.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::age {

bool is_armored(FileStart text);
std::unique_ptr<Source> remove_armor(Reader& text);
std::unique_ptr<Stage> add_armor(Sink& output);

} // namespace lanecrypt::age
