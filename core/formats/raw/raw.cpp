#include "formats/raw/raw.hpp"

#include "formats/raw/column.hpp"
#include "formats/raw/reading.hpp"
#include "formats/raw/writing.hpp"

namespace lanecrypt::raw {
namespace {

constexpr std::array deriving{&setting::kdf, &setting::key_size, &setting::salt, &setting::salt_text, &salt_prefix};
constexpr std::array own_settings{&setting::iv,
                                  &setting::iv_text,
                                  &setting::iv_prefix,
                                  &values::iv_column,
                                  &iv_size,
                                  &aad,
                                  &values::aad_column,
                                  &magic,
                                  &setting::offset,
                                  &setting::length,
                                  &setting::kdf,
                                  &setting::key_size,
                                  &setting::salt,
                                  &setting::salt_text,
                                  &salt_prefix};

// Only the rows of a table bring their own.
const Recipe& for_one(const std::shared_ptr<const Recipe>& recipe) {
    if (recipe->brought_iv_size > 0 || recipe->brings_aad) {
        throw Refusal(Failure::usage,
                      {recipe->brings_aad ? values::aad_column : values::iv_column, " is for the columns of CSV"},
                      "leave it out");
    }
    return *recipe;
}

Encrypter encrypter(const Settings& settings, Keyring& keys) {
    const auto recipe = std::make_shared<const Recipe>(settings, keys, Direction::encrypt);
    Encrypter made = [recipe](Sink& output, const Job& job) { return encrypt_one(for_one(recipe), output, job); };
    made.many = std::bind_front(seal_many, recipe);
    if (keys.holds_key() && recipe->stored_salt_size == 0) {
        made.in_lanes = std::bind_front(encrypt_in_lanes, recipe);
    }
    made.brought_iv_size = recipe->brought_iv_size;
    made.may_share_iv = recipe->scheme.mode.needs_whole_blocks();
    return made;
}

Decrypter decrypter(const Settings& settings, Keyring& keys) {
    const auto recipe = std::make_shared<const Recipe>(settings, keys, Direction::decrypt);
    Decrypter made = [recipe](Reader& input, Sink& output, const Job& job) {
        decrypt_one(for_one(recipe), input, output, job);
    };
    made.many = std::bind_front(open_many, recipe);
    return made;
}

} // namespace

const Format format{
    .name = "raw", .settings = own_settings, .decrypter = decrypter, .encrypter = encrypter, .deriving = deriving};

} // namespace lanecrypt::raw
