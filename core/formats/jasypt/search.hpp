// Finds the passphrase, algorithm and form of a Jasypt value, by what the plaintext looks like.
#pragma once

#include "formats/common/passphrases.hpp"
#include "formats/jasypt/form.hpp"
#include "keys/recent.hpp"

namespace lanecrypt::jasypt {

enum class Certainty : std::uint8_t {
    none,   // only the default, tried for want of better
    likely, // valid padding after text, but too little of it to rule out luck
    clear,
};

struct Fit {
    const Method* method = nullptr;
    Secret passphrase{};
    Secret derived{};
    Form form{};
    Certainty certainty = Certainty::none;
};

// Serves any number of values at once.
class Finder {
public:
    explicit Finder(Stated stated);
    Finder(const Finder&) = delete;
    Finder& operator=(const Finder&) = delete;
    ~Finder() = default;

    // `value` starts at the salt. If nothing fits, it gives the default. Empty if the value is too short even for that.
    [[nodiscard]] std::optional<Fit> find(ByteView value, Expecting expecting, const Job& job,
                                          bool may_ask_again = true) const;
    [[nodiscard]] const Stated& stated() const { return stated_; }
    [[nodiscard]] const Method& usual() const { return methods_.front(); }

private:
    class Search;

    Stated stated_;
    std::vector<Method> methods_;
    Recent<std::size_t> fitted_;
};

} // namespace lanecrypt::jasypt
