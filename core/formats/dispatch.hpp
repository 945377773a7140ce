// What is done alike for every format that is read or written: refusing others' settings, armour and charsets.
#pragma once

#include "formats/catalogue.hpp"
#include "formats/encrypted_input.hpp"

namespace lanecrypt {

std::string_view suffix_for(const Format& format, std::optional<Encoding> encoding);
// The one that the settings name, or else the default.
const Format& format_to_write(const Settings& settings);
// The one whose values stand in ENC(...).
const Format& format_in_marks();
// Its names for a cipher and a KDF together, which the KDF setting takes.
std::vector<std::string> algorithm_names();
// Whether its messages leave their cipher and KDF unsaid, so that those must be stated or searched for.
bool has_recipe(const Format& format);
Settings with_choices(Settings settings, const Choices& choices);

// Making one finds every usage error, and asks for no secret.
class Encryption {
public:
    Encryption(const Format& format, const Settings& settings, Keyring& keys);

    // Nothing is written, and no secret asked for, until the stage is used. The encoding overrides the settings'.
    [[nodiscard]] std::unique_ptr<Stage> start(Sink& output, const Job& job,
                                               std::optional<Encoding> encoding = {}) const;
    void run(Source& input, Sink& output, const Job& job, std::optional<Encoding> encoding = {}) const;
    // The job must outlive the result.
    [[nodiscard]] Many many(const Job& job) const;
    // Empty where lanes gain nothing.
    [[nodiscard]] InLanes in_lanes(Cap cap) const;

    [[nodiscard]] const Format& format() const { return format_; }
    [[nodiscard]] Encoding encoding() const { return encoding_; }
    [[nodiscard]] const Encrypter& encrypter() const { return encrypter_; }

private:
    const Format& format_;
    Side side_;
    Encoding encoding_;
    std::optional<std::size_t> line_length_;
    std::optional<std::string> charset_;
    Encrypter encrypter_;
};

// Checks the settings once for each format that it meets, and at once for a format that they name.
class Decryption {
public:
    Decryption(Settings settings, Keyring& keys);

    [[nodiscard]] const Format* named() const { return named_; }
    // A usage error unless some format takes the settings. It asks for no secret.
    void check();
    void run(EncryptedInput& input, Sink& output, const Job& job);
    // With no format, each message is to show its own. The job must outlive the result.
    [[nodiscard]] Many many(const Format* format, const Job& job);

    [[nodiscard]] const Settings& settings() const { return settings_; }
    // It leaves the plaintext in its own charset.
    const Decrypter& decrypter(const Format& format);

private:
    Settings settings_;
    Keyring& keys_;
    const Format* named_;
    std::optional<std::string> charset_;
    std::mutex mutex_;
    std::map<const Format*, Decrypter> decrypters_;
};

} // namespace lanecrypt
