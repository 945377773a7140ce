#include "base/settings.hpp"

#include "base/hex.hpp"

namespace lanecrypt {

Settings& Settings::add(const Setting& setting, std::string value) {
    values_[&setting].push_back(std::move(value));
    return *this;
}

std::vector<std::string> Settings::all(const Setting& setting) const {
    return has(setting) ? values_.at(&setting) : std::vector<std::string>{};
}

std::vector<const Setting*> Settings::given() const {
    std::vector<const Setting*> settings;
    settings.reserve(values_.size());
    for (const auto& [setting, values] : values_) {
        settings.push_back(setting);
    }
    return settings;
}

std::optional<std::string> Settings::text(const Setting& setting) const {
    return has(setting) ? std::optional(values_.at(&setting).back()) : std::nullopt;
}

std::optional<Bytes> Settings::hex(const Setting& setting) const {
    return has(setting) ? std::optional(decode_hex(*text(setting), setting.words)) : std::nullopt;
}

std::optional<std::uint64_t> Settings::number(const Setting& setting, std::uint64_t least, std::uint64_t most) const {
    const auto value = parse_number(text(setting).value_or(""));
    if (has(setting) && (!value || *value < least || *value > most)) {
        throw Refusal(Failure::usage,
                      {setting, " takes a number from ", least, " to ", most, ", not '", *text(setting), "'"});
    }
    return value;
}

std::optional<std::uint64_t> Settings::byte_count(const Setting& setting) const {
    if (!has(setting)) {
        return std::nullopt;
    }
    const std::string word = lower_case(*text(setting));
    const std::size_t shift = word.empty() ? 0 : 10 * (std::string_view("kmgt").find(word.back()) + 1);
    const auto value = parse_number(std::string_view(word).substr(0, word.size() - (shift == 0 ? 0 : 1)));
    if (!value || *value > UINT64_MAX >> shift) {
        throw Refusal(Failure::usage, {setting, " takes a number of bytes, not '", *text(setting), "'"},
                      "write it as 1048576 or 1M");
    }
    return *value << shift;
}

void Settings::allow_one_of(std::initializer_list<const Setting*> rivals, const Phrase& fix) const {
    const Setting* first = nullptr;
    for (const Setting* rival : rivals) {
        if (has(*rival) && first != nullptr) {
            throw Refusal(Failure::usage, {*first, " and ", *rival, " exclude each other"}, fix);
        }
        first = has(*rival) ? rival : first;
    }
}

} // namespace lanecrypt
