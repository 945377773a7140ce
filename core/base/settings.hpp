// What the user chose, as text. Whoever owns a setting reads and checks it; a bad value is a usage error.
#pragma once

#include "base/bytes.hpp"
#include "base/refusal.hpp"

#include <map>

namespace lanecrypt {

class Settings {
public:
    // A switch has an empty value.
    Settings& add(const Setting& setting, std::string value = {});
    void remove(const Setting& setting) { values_.erase(&setting); }

    [[nodiscard]] bool has(const Setting& setting) const { return values_.contains(&setting); }
    [[nodiscard]] std::vector<std::string> all(const Setting& setting) const;
    [[nodiscard]] std::optional<std::string> text(const Setting& setting) const;
    [[nodiscard]] std::optional<Bytes> hex(const Setting& setting) const;
    [[nodiscard]] std::optional<std::uint64_t> number(const Setting& setting, std::uint64_t least,
                                                      std::uint64_t most) const;
    // Takes K, M, G and T as powers of 1024.
    [[nodiscard]] std::optional<std::uint64_t> byte_count(const Setting& setting) const;

    void allow_one_of(std::initializer_list<const Setting*> rivals, const Phrase& fix = "give one") const;

    // Each setting that is given, in no order.
    [[nodiscard]] std::vector<const Setting*> given() const;

    Side side = Side::main;

private:
    std::map<const Setting*, std::vector<std::string>> values_;
};

} // namespace lanecrypt
