// The secrets of a run, shared by its files and threads. A format asks for the kind that it needs.
#pragma once

#include "keys/argon2.hpp"
#include "keys/recent.hpp"

#include <array>
#include <atomic>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

namespace lanecrypt {

class Keyring {
public:
    // An identity is the content of a file of private keys.
    enum class Kind : std::uint8_t { key, passphrase, identity };

    struct Entry {
        Kind kind;
        Secret bytes;
        std::string origin;
        Secret saved; // a passphrase's line as its file holds it, up to the LF
    };

    // Any secret, a line of a list included. The bytes last as long as the keyring.
    struct Held {
        ByteView bytes;
        ByteView saved;
    };
    // `name` is the private key that the passphrase is for. It is empty for the file that is being worked on.
    using Ask = std::function<Secret(std::string_view name)>;

    Keyring() = default;
    Keyring(Kind kind, ByteView secret) { add(kind, secret); }

    void add(Kind kind, ByteView secret, std::string origin = {}, ByteView saved = {});
    // A passphrase from a list. Only a run's first gets an Entry, and the rest are packed tight.
    void add_line(ByteView passphrase, std::string_view file, std::uint32_t number);
    // `ask` runs only when a passphrase is needed: a file that is refused costs no prompt.
    void ask_with(Ask ask, unsigned retries = 0);
    // After a wrong passphrase: whether another has been typed, which passphrase() then gives.
    bool ask_again(std::string_view name = {});

    // The secrets of a kind are numbered from 0.
    [[nodiscard]] std::size_t count(Kind kind);
    [[nodiscard]] Held at(Kind kind, std::size_t index);
    [[nodiscard]] std::string origin(Kind kind, std::size_t index);
    [[nodiscard]] const Recent<std::size_t>& fitted(Kind kind) const {
        return fitted_.at(static_cast<std::size_t>(kind));
    }
    // True just once in a run, for whoever is to say what the list costs.
    [[nodiscard]] bool cost_is_untold() { return !cost_told_.exchange(true); }

    [[nodiscard]] std::vector<const Entry*> all(Kind kind);
    [[nodiscard]] bool holds(Kind kind) { return !all(kind).empty(); }
    [[nodiscard]] bool holds_key() { return holds(Kind::key); }
    [[nodiscard]] bool will_prompt() { return ask_ && !holds(Kind::passphrase); }
    // Whether asking has failed, so that every further file would fail alike.
    [[nodiscard]] bool failed() const { return failed_; }

    // Each is a usage error if there is none. `user` is what needs it.
    ByteView key(std::string_view user);
    ByteView passphrase(std::string_view user, std::string_view name = {});

    // Argon2id. Runs one at a time and remembers recent results.
    Secret stretched(ByteView passphrase, ByteView salt, Argon2Cost cost);
    // Files written in one run share a salt, so that they share the cost.
    ByteView salt_for_writing();

    // Adds to the bytes encrypted directly under this key, and returns the total.
    std::uint64_t count_use(std::uint64_t bytes) { return used_ += bytes; }
    // The same for the messages that start from one fixed IV.
    std::uint64_t count_fixed_start() { return ++fixed_starts_; }

private:
    struct Stretched {
        Secret passphrase;
        Bytes salt;
        Argon2Cost cost;
        Secret key;
    };

    struct Line {
        const Byte* bytes;
        std::uint32_t size;
        std::uint32_t number;
    };

    Ask ask_;
    unsigned retries_ = 0;
    std::recursive_mutex mutex_;
    std::deque<Entry> entries_;
    std::deque<Line> lines_;
    std::map<std::size_t, std::string> line_files_; // by the index of each one's first line
    std::vector<Secret> line_pages_;
    MutableBytes unused_page_;
    std::array<Recent<std::size_t>, 3> fitted_;
    std::atomic<bool> cost_told_ = false;
    std::exception_ptr failure_;
    std::atomic<bool> failed_ = false;
    std::deque<Stretched> stretched_;
    Bytes salt_;
    std::atomic<std::uint64_t> used_ = 0;
    std::atomic<std::uint64_t> fixed_starts_ = 0;
};

} // namespace lanecrypt
