// Jasypt's and Java's password-based encryption: a salt, perhaps an IV, then ciphertext.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::jasypt {

inline constexpr Setting iv_generator{"jasypt-iv", "an IV generator"};
inline constexpr Setting iv_used{"jasypt-iv-used", "a stored IV that is used"};

extern const Format format;

// Java's, as the KDF setting takes them.
std::vector<std::string> algorithm_names();

Decrypter decrypter(const Settings& settings, Keyring& keys);
Encrypter encrypter(const Settings& settings, Keyring& keys);

// Its text is base64 or hex on one line, perhaps inside ENC(...) as in a properties file.
bool is_armored(FileStart text);
std::unique_ptr<Source> remove_armor(Reader& text);
std::unique_ptr<Stage> add_armor(Sink& output);

} // namespace lanecrypt::jasypt
