#include "formats/presets.hpp"

#include "formats/common/choices.hpp"
#include "formats/programs/programs.hpp"
#include "formats/raw/raw.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

using When = Preset::When;

// Only the kind of cipher matters here, so any size will do for a bare aes.
SchemeChoice choice_in(const Settings& settings) { return SchemeChoice::of(settings, 16); }

bool holds(When when, const Settings& settings) {
    const SchemeChoice choice = choice_in(settings);
    switch (when) {
    case When::block_cipher:
        return choice.cipher && !choice.cipher->cipher->is_stream();
    case When::stream_cipher:
        return choice.cipher && choice.cipher->cipher->is_stream();
    case When::whole_blocks:
        return choice.mode && choice.mode->needs_whole_blocks();
    case When::text:
        return encoding_of(settings) != Encoding::binary;
    default:
        return true;
    }
}

void translate(const Preset& preset, Settings& settings) {
    for (const Setting* named : {&setting::cipher, &setting::mode}) {
        const std::string name = lower_case(settings.text(*named).value_or(""));
        const auto found = std::ranges::find(preset.synonyms, name, &Preset::Synonym::theirs);
        if (found == preset.synonyms.end()) {
            continue;
        }
        settings.remove(*named);
        if (!found->ours.empty()) {
            settings.add(*named, std::string(found->ours));
        }
    }
}

} // namespace

Phrase Preset::meaning() const {
    constexpr std::array<std::string_view, 5> conditions{"", "", " (for rc4)", " (in ecb and cbc)", ""};
    Phrase words = format != nullptr ? Phrase("the layout of ", program, settings.empty() ? "" : ", with") : Phrase();
    for (const auto& [setting, value, when] : settings) {
        words = Phrase(words, words.text().empty() ? "" : " ", Brief{*setting}, value.empty() ? "" : " ", value,
                       conditions.at(static_cast<std::size_t>(when)));
    }
    return words;
}

const std::vector<Preset>& all_presets() {
    using namespace setting;
    static const std::vector<Preset::Synonym> mcrypt_names{{"rijndael-128", "aes"},
                                                           {"rc2", "rc2/1024"},
                                                           {"cast-256", "cast256-mcrypt"},
                                                           {"gost", "gost-mcrypt"},
                                                           {"loki97", "loki97-mcrypt"},
                                                           {"saferplus", "safer+-mcrypt"},
                                                           {"wake", "wake-mcrypt"},
                                                           {"enigma", "enigma-mcrypt"},
                                                           {"cfb", "cfb8"},
                                                           {"ofb", "ofb8"},
                                                           {"ncfb", "cfb"},
                                                           {"nofb", "ofb"},
                                                           {"stream", ""}};
    static const std::vector<Preset> presets{
        {"mysql-aes",
         "MySQL's and MariaDB's AES_ENCRYPT",
         {{&setting::raw}, {&cipher, "aes-128"}, {&mode, "ecb", When::block_cipher}, {&kdf, "xor-fold"}}},
        {"mysql-des",
         "MySQL's and MariaDB's DES_ENCRYPT",
         {{&setting::raw},
          {&cipher, "3des"},
          {&mode, "cbc", When::block_cipher},
          {&padding, "asterisk"},
          {&kdf, "evp-md5"},
          {&iv, "0000000000000000"},
          {&lanecrypt::raw::magic, "ff"}}},
        {"node-createcipher",
         "Node's crypto.createCipher",
         {{&setting::raw}, {&mode, "cbc", When::block_cipher}, {&kdf, "evp-md5"}}},
        {"php-openssl",
         "PHP's openssl_encrypt",
         {{&setting::raw},
          {&mode, "cbc", When::block_cipher},
          {&kdf, "php-openssl"},
          {&encoding, "base64"},
          {&wrap, "0", When::text}}},
        {"php-mcrypt",
         "PHP's mcrypt_encrypt",
         {{&setting::raw}, {&padding, "zero", When::whole_blocks}, {&kdf, "php-mcrypt"}},
         mcrypt_names},
        {"cryptojs",
         "CryptoJS with a passphrase",
         {{&format, "openssl"},
          {&cipher, "aes-256"},
          {&mode, "cbc", When::block_cipher},
          {&padding, "pkcs5", When::block_cipher},
          {&kdf, "evp-md5"},
          {&key_size, "32", When::stream_cipher},
          {&encoding, "base64"},
          {&wrap, "0", When::text}},
         {{"aes", "aes-256"}}},
        {"laravel", "Laravel's Crypt and encrypted casts, from version 4", {}, mcrypt_names, &programs::laravel},
        {"codeigniter2",
         "CodeIgniter 2's Encrypt library",
         {{&cipher, "rijndael-256"}, {&mode, "cbc", When::block_cipher}, {&padding, "zero", When::whole_blocks}},
         mcrypt_names,
         &programs::codeigniter2},
        {"sqlserver", "SQL Server's EncryptByPassPhrase", {}, {}, &programs::sqlserver},
        {"dcpcrypt",
         "DCPcrypt's InitStr, in Delphi or Lazarus",
         {},
         {{"rijndael", "aes"}, {"rc2", "rc2/1024"}, {"cast128", "cast5"}, {"cfb8bit", "cfb8"}, {"cfbblock", "cfb"}},
         &programs::dcpcrypt},
        {"sunos-des", "SunOS's des command, and des -e of libdes", {}, {}, &programs::sunos_des},
        {"libdes", "des -E of libdes and SSLeay", {}, {}, &programs::libdes},
    };
    return presets;
}

bool settles(const Settings& settings, const Setting& setting) {
    static const std::vector<std::vector<const Setting*>> rivals{
        {&setting::raw, &setting::format},
        {&setting::armor, &setting::encoding},
        {&setting::iv, &setting::iv_text, &setting::iv_prefix},
        {&setting::salt, &setting::salt_text, &raw::salt_prefix}};
    const auto given = [&](const Setting* rival) { return settings.has(*rival); };
    const auto given_otherwise = [&](const std::vector<const Setting*>& group) {
        return std::ranges::count(group, &setting) > 0 && std::ranges::any_of(group, given);
    };
    return given(&setting) || std::ranges::any_of(rivals, given_otherwise) ||
           (&setting == &setting::mode && choice_in(settings).mode) ||
           (&setting == &setting::padding && choice_in(settings).padding);
}

const Preset* apply_preset(Settings& settings) {
    const auto name = settings.text(setting::preset);
    if (!name) {
        return nullptr;
    }
    const Preset& preset = find_named(all_presets(), "preset", *name);
    translate(preset, settings);
    for (const auto& [setting, value, when] : preset.settings) {
        if (!settles(settings, *setting) && holds(when, settings)) {
            settings.add(*setting, std::string(value));
        }
    }
    return &preset;
}

} // namespace lanecrypt
