#include "formats/inventory/signatures.hpp"

#include "formats/common/choices.hpp"
#include "formats/common/many_values.hpp"
#include "formats/inventory/locked_files.hpp"
#include "formats/inventory/tokens.hpp"

#include <algorithm>
#include <array>
#include <bitset>

namespace lanecrypt::inventory {
namespace {

using namespace std::string_view_literals;

// A file starts with the mark, perhaps under hex or base64; or, if there is a test for values, a text has it anywhere.
struct Signature {
    const Stranger& stranger;
    std::string_view mark;
    bool (*is_value)(const Sighting&) = nullptr;
    bool (*is_locked)(Probe&) = nullptr;
    std::size_t offset = 0;
};

// A standing is that of what the program writes by default, judged as in standing.cpp.
constexpr Stranger aes_crypt{"aescrypt", "an AES Crypt file", "aescrypt", "legacy"};
constexpr Stranger vim_zip{"vim", "a file that Vim encrypted with its zip method", "vim", "broken"};
constexpr Stranger vim_blowfish{"vim", "a file that Vim encrypted with its first blowfish method", "vim", "broken"};
constexpr Stranger vim_blowfish2{"vim", "a file that Vim encrypted with blowfish2", "vim", "legacy"};
constexpr Stranger vim{"vim", "a file that Vim encrypted", "vim", "sound"};
constexpr Stranger crypt_cbc{"crypt-cbc", "a file of Perl's Crypt::CBC with a RandomIV header",
                             "Crypt::CBC 2, given -header => 'randomiv'", "unknown"};
constexpr Stranger ansible{"ansible-vault", "an Ansible Vault file", "ansible-vault", "legacy"};
constexpr Stranger luks{"luks", "a LUKS volume", "cryptsetup", "unknown"};
constexpr Stranger bitlocker{"bitlocker", "a BitLocker volume", "Windows or cryptsetup", "unknown"};
constexpr Stranger disk_image{"dmg", "an encrypted macOS disk image", "hdiutil", "unknown"};
constexpr Stranger keepass{"keepass", "a KeePass database", "KeePass", "unknown"};
constexpr Stranger password_safe{"password-safe", "a Password Safe database", "Password Safe", "unknown"};
constexpr Stranger gnome_keyring{"gnome-keyring", "a GNOME keyring", "seahorse", "legacy"};
constexpr Stranger kwallet{"kwallet", "a KDE wallet", "kwalletmanager", "unknown"};
constexpr Stranger scrypt{"scrypt", "a file of the scrypt program", "scrypt", "sound"};
constexpr Stranger git_crypt{"git-crypt", "a file of git-crypt", "git-crypt unlock", "sound"};
constexpr Stranger rclone{"rclone", "a file of an rclone crypt remote", "rclone", "sound"};
constexpr Stranger axcrypt{"axcrypt", "an AxCrypt file", "AxCrypt", "unknown"};
constexpr Stranger android{"android-backup", "an encrypted Android backup", "adb restore", "legacy"};
constexpr Stranger zipcrypto{"zip", "a zip archive with a password, under ZipCrypto", "unzip or 7z", "broken"};
constexpr Stranger zip_aes{"zip", "a zip archive with a password, under AES", "7z", "legacy"};
constexpr Stranger locked_7z{"7z", "a 7z archive with a password", "7z", "legacy"};
constexpr Stranger locked_rar{"rar", "a RAR archive with a password", "unrar", "unknown"};
constexpr Stranger opendocument{"opendocument", "an encrypted OpenDocument file", "LibreOffice", "unknown"};
constexpr Stranger office{"office", "an encrypted Microsoft Office document", "Office or LibreOffice", "unknown"};
constexpr Stranger pdf{"pdf", "an encrypted PDF", "qpdf or a PDF viewer", "unknown"};
constexpr Stranger jks{"jks", "a Java key store (JKS) with a private key", "keytool -importkeystore", "broken"};
constexpr Stranger jceks{"jceks", "a Java key store (JCEKS)", "keytool -importkeystore", "legacy"};
constexpr Stranger putty{"putty-key", "an encrypted PuTTY private key", "puttygen", "unknown"};
constexpr Stranger pgp_key{"openpgp-key", "an encrypted OpenPGP secret key", "gpg", "unknown"};
constexpr Stranger dpapi{"dpapi", "a Windows DPAPI blob, as PowerShell writes with no key",
                         "the Windows account that made it", "unknown"};
constexpr Stranger powershell{"powershell", "a PowerShell SecureString under a key",
                              "ConvertTo-SecureString and that key", "legacy"};
constexpr Stranger ssh_key{"openssh-key", "an encrypted OpenSSH private key", "ssh-keygen", "sound"};
constexpr Stranger inline_ansible{"ansible-vault", "an Ansible Vault value", "ansible-vault or a playbook", "legacy"};
constexpr Stranger fernet{"fernet", "a Fernet token", "Python's cryptography package", "sound"};
constexpr Stranger rails{"rails", "a Rails message or credentials file",
                         "rails credentials:show or ActiveSupport::MessageEncryptor", "sound"};
constexpr Stranger active_record{"rails", "a value of Rails' Active Record encryption", "the Rails application",
                                 "sound"};
constexpr Stranger sops{"sops", "a SOPS value", "sops", "sound"};
constexpr Stranger eyaml{"eyaml", "a hiera-eyaml value", "eyaml", "legacy"};
constexpr Stranger spring{"spring-cloud", "a Spring Cloud Config value", "the config server", "unknown"};
constexpr Stranger jenkins{"jenkins", "a Jenkins secret", "Jenkins' script console", "legacy"};
constexpr Stranger jwe{"jwe", "a JSON Web Encryption token", "jose or a JOSE library", "unknown"};
constexpr Stranger xml{"xml-encryption", "an XML Encryption element", "xmlsec1, or aspnet_regiis for a web.config",
                       "unknown"};
constexpr Stranger asp_net{"aspnet-data-protection", "an ASP.NET Core Data Protection payload",
                           "the application and its key ring", "sound"};
constexpr Stranger transit{"vault-transit", "a ciphertext of Vault's transit engine", "vault write transit/decrypt",
                           "sound"};
constexpr Stranger group_policy{"group-policy", "a Group Policy password, whose key is published", "gpp-decrypt",
                                "broken"};
constexpr Stranger laravel{"laravel", "a Laravel value", "", "unknown", &values::lines, true};
constexpr Stranger sql_server{"sqlserver", "a value of SQL Server's EncryptByPassPhrase", "", "unknown", &values::lines,
                              true};
constexpr Stranger jasypt{"jasypt", "a Jasypt ENC(...) value", "", "unknown", &values::embedded};
constexpr Stranger openssl{"openssl", "an openssl or CryptoJS value", "", "unknown", &values::lines};
constexpr Stranger pgcrypto{"openpgp", "an OpenPGP value, as pgcrypto writes", "", "unknown", &values::lines};
constexpr Stranger pgp_block{"openpgp", "an OpenPGP message", "", "unknown"};
constexpr Stranger age_block{"age", "an age message", "", "sound"};
constexpr Stranger pem_block{"pkcs", "an encrypted PEM private key", "", "unknown"};
constexpr Stranger signed_cms{"cms-signed", "signed but unencrypted PKCS #7 or CMS data", "openssl cms -verify", ""};
constexpr Stranger plain_zip{"zip", "a zip archive", "unzip or 7z", ""};
constexpr Stranger plain_7z{"7z", "a 7z archive", "7z", ""};
constexpr Stranger plain_rar{"rar", "a RAR archive", "unrar", ""};

bool has_digits_after(const Sighting& seen) { return !seen.after.empty() && seen.after[0] > ' '; }

constexpr std::string_view signed_data = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02";
constexpr std::string_view zip_mark = "PK\3\4";
constexpr std::string_view mark_of_7z = "7z\xbc\xaf\x27\x1c";
constexpr std::string_view rar_mark = "Rar!\x1a\x07";

// The first that fits counts.
constexpr auto signatures = std::to_array<Signature>({
    {aes_crypt, "AES\0\0"sv},
    {aes_crypt, "AES\1\0"sv},
    {aes_crypt, "AES\2\0"sv},
    {aes_crypt, "AES\3\0"sv},
    {vim_zip, "VimCrypt~01"},
    {vim_blowfish, "VimCrypt~02"},
    {vim_blowfish2, "VimCrypt~03"},
    {vim, "VimCrypt~"},
    {crypt_cbc, "RandomIV"},
    {ansible, "$ANSIBLE_VAULT;"},
    {luks, "LUKS\xba\xbe"},
    {.stranger = bitlocker, .mark = "-FVE-FS-", .offset = 3},
    {.stranger = signed_cms, .mark = signed_data, .offset = 2},
    {.stranger = signed_cms, .mark = signed_data, .offset = 4},
    {.stranger = signed_cms, .mark = signed_data, .offset = 5},
    {disk_image, "encrcdsa"},
    {keepass, "\x03\xd9\xa2\x9a"},
    {password_safe, "PWS3"},
    {gnome_keyring, "GnomeKeyring\n\r\0\n"sv},
    {kwallet, "KWALLET\n\r\0\r\n"sv},
    {scrypt, "scrypt\0"sv},
    {git_crypt, "\0GITCRYPT\0"sv},
    {rclone, "RCLONE\0\0"sv},
    {axcrypt, "\xc0\xb9\x07\x2e\x4f\x93\xf1\x46"},
    {dpapi, "\1\0\0\0\xd0\x8c\x9d\xdf\x01\x15\xd1\x11"sv},
    {powershell, "76492d1116743f0423413b16050a5345"},
    {jceks, "\xce\xce\xce\xce\0\0\0\2"sv},
    {jks, "\xfe\xed\xfe\xed", nullptr, has_jks_key},
    {android, "ANDROID BACKUP\n", nullptr, is_locked_android_backup},
    {putty, "PuTTY-User-Key-File-", nullptr, is_locked_putty_key},
    {pgp_key, "-----BEGIN PGP PRIVATE KEY BLOCK-----", nullptr, is_locked_pgp_key},
    {pdf, "%PDF-", nullptr, is_locked_pdf},
    {office, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", nullptr, is_locked_office},
    {zipcrypto, "PK", nullptr, has_zipcrypto_entry},
    {zip_aes, "PK", nullptr, has_aes_entry},
    {opendocument, zip_mark, nullptr, is_locked_opendocument},
    {plain_zip, zip_mark},
    {locked_7z, mark_of_7z, nullptr, is_locked_7z},
    {plain_7z, mark_of_7z},
    {locked_rar, rar_mark, nullptr, is_locked_rar},
    {plain_rar, rar_mark},
    {ssh_key, "b3BlbnNzaC1rZXktdjEAAAAA", is_locked_ssh_key},
    {inline_ansible, "$ANSIBLE_VAULT;", armor_follows},
    {fernet, "gAAAAA", is_fernet},
    {laravel, "eyJpdiI6I", is_laravel},
    {rails, "--", is_rails_message},
    {active_record, R"("h":{"iv":")", digits_follow},
    {active_record, R"(""h"":{""iv"":"")", digits_follow},
    {sops, ",iv:", is_sops},
    {eyaml, "ENC[PKCS7,", digits_follow},
    {jasypt, "ENC(", is_jasypt},
    {spring, "{cipher}", digits_follow},
    {jenkins, "{AQAAABAAAA", digits_follow},
    {jwe, "eyJ", is_jwe},
    {dpapi, "AQAAANCMnd8BFdERjHoAwE/Cl+s", digits_follow},
    {dpapi, "01000000d08c9ddf0115d111", digits_follow},
    {powershell, "76492d1116743f0423413b16050a5345", digits_follow},
    {xml, "CipherValue>", digits_follow},
    {asp_net, "CfDJ8", starts_word_of_digits},
    {transit, "vault:v1:", digits_follow},
    {group_policy, "cpassword=\"", digits_follow},
    {sql_server, "0x01000000", is_sql_server},
    {sql_server, "0x02000000", is_sql_server},
    {openssl, "U2FsdGVkX1", starts_word_of_digits},
    {pgcrypto, "\\xc30d040", digits_follow},
    {pgp_block, "BEGIN PGP MESSAGE-----", armor_follows},
    {age_block, "BEGIN AGE ENCRYPTED FILE-----", armor_follows},
    {pem_block, "BEGIN ENCRYPTED PRIVATE KEY-----", armor_follows},
    {pem_block, "DEK-Info: ", armor_follows},
    {signed_cms, "YJKoZIhvcNAQcC", has_digits_after},
    {signed_cms, "MIAGCSqGSIb3DQEHAq", has_digits_after},
});

bool fits_file(const Signature& signature, Probe& file) {
    const auto is_marked = [&](std::string_view start) {
        return start.substr(std::min(signature.offset, start.size())).starts_with(signature.mark);
    };
    if (signature.is_locked != nullptr) {
        return is_marked(file.text()) && signature.is_locked(file);
    }
    return signature.is_value == nullptr && (is_marked(file.text()) || is_marked(file.decoded()));
}

// What may stand before the mark in the value itself is a line of BEGIN, or the first part of a Rails message.
bool is_first_in(std::string_view text, std::size_t at, const Signature& signature) {
    const std::string_view before = text.substr(0, at);
    return text.starts_with("-----BEGIN ") || before.find_first_not_of("\r\n") == absent ||
           (signature.is_value == is_rails_message && before.find_first_of(" \t\n,;:\"") == absent);
}

std::size_t pair_at(std::string_view text, std::size_t at) {
    return load_le<std::uint16_t>(bytes_of(text).data() + at);
}

// In one pass, which stops only at the two characters that start some mark.
Sighted find_value(std::string_view text, bool goes_on) {
    static const auto starts_mark = [] {
        std::bitset<0x10000> pairs;
        for (const Signature& signature : signatures) {
            pairs[pair_at(signature.mark, 0)] = pairs[pair_at(signature.mark, 0)] || signature.is_value != nullptr;
        }
        return pairs;
    }();
    for (std::size_t at = 0; at + 2 <= text.size(); ++at) {
        if (!starts_mark[pair_at(text, at)]) {
            continue;
        }
        const std::string_view from = text.substr(at);
        for (const Signature& signature : signatures) {
            if (signature.is_value != nullptr && signature.mark[0] == from[0] && from.starts_with(signature.mark) &&
                signature.is_value({text.substr(0, at), from, from.substr(signature.mark.size()), goes_on})) {
                return {&signature.stranger, !is_first_in(text, at, signature)};
            }
        }
    }
    return {};
}

} // namespace

Phrase Stranger::opener() const {
    if (!tool.empty()) {
        return {"open it with ", tool};
    }
    if (layout == nullptr) {
        return {"save the lines from BEGIN to END as a file, and decrypt that"};
    }
    return {"give ", has_preset ? Phrase(setting::preset, " ", name, ", and ") : Phrase(), *layout,
            layout == &values::lines ? Phrase(" for a value on each line or ", values::column, " for CSV") : Phrase()};
}

Sighted find_stranger(Probe& file) {
    const auto* const whole =
        std::ranges::find_if(signatures, [&](const Signature& row) { return fits_file(row, file); });
    if (whole != signatures.end()) {
        return {&whole->stranger};
    }
    Sighted found;
    if (file.text().substr(0, kibibyte).find('\0') == absent) {
        file.search_text([&](std::string_view piece, bool goes_on) {
            found = find_value(piece, goes_on);
            found.is_part = found.is_part || piece.data() != file.text().data();
            return found.stranger != nullptr;
        });
    }
    return found;
}

} // namespace lanecrypt::inventory
