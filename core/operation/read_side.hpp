// How a run opens its files.
#pragma once

#include "formats/dispatch.hpp"

namespace lanecrypt {

class ReadSide {
public:
    // Finds every usage error. Where the files are `mixed`, a setting speaks only for those that can use it.
    ReadSide(const Settings& settings, Keyring& keys, bool mixed);

    [[nodiscard]] const Format* named() const { return common_.named(); }
    // Settles the format, by the settings, the name and the first bytes.
    [[nodiscard]] EncryptedInput recognise(const std::string& name, Source& file) const;
    void run(EncryptedInput& input, Sink& plaintext, const Job& job);
    [[nodiscard]] Many many(const Job& job) { return common_.many(named(), job); }

private:
    [[nodiscard]] Settings usable_by(const Format& format) const;
    [[nodiscard]] std::exception_ptr objection_of(const Format& format) const;
    Decryption& decryption_for(const Format& format);

    Settings settings_;
    Keyring& keys_;
    Decryption common_;
    std::optional<Encoding> encoding_;
    bool mixed_;
    std::mutex mutex_;
    std::map<const Format*, Decryption> by_format_;
};

} // namespace lanecrypt
