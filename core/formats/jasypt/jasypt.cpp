#include "formats/jasypt/jasypt.hpp"

#include "base/hex.hpp"
#include "formats/common/choices.hpp"

namespace lanecrypt::jasypt {
namespace {

Facts inspect(Reader& input) {
    return {
        {"authenticated", false}, {"secret", "passphrase"}, {"salt", encode_hex(input.take_exactly(8, "its salt"))}};
}

constexpr std::array own_settings{&setting::kdf, &setting::salt,    &setting::salt_text, &setting::no_header,
                                  &setting::iv,  &setting::iv_text, &iv_generator,       &iv_used};

} // namespace

const Format format{.name = "jasypt",
                    .settings = own_settings,
                    .armor = {is_armored, remove_armor, add_armor},
                    .decrypter = decrypter,
                    .encrypter = encrypter,
                    .inspect = inspect,
                    .kdf_names_cipher = true};

} // namespace lanecrypt::jasypt
