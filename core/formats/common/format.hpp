// What a file format is given, and what it offers.
#pragma once

#include "base/settings.hpp"
#include "formats/common/many.hpp"
#include "keys/keyring.hpp"
#include "modes/mode_spec.hpp"
#include "stream/reader.hpp"
#include "stream/threads.hpp"

#include <any>
#include <variant>

namespace lanecrypt {

// The library never prints. What it has to say besides errors goes here, from any thread.
struct Notes {
    using Listener = std::function<void(const Phrase&)>;
    static void ignore(const Phrase& /*text*/) {}

    Listener warn_once = ignore; // about the run: the same text is shown once
    Listener warn = ignore;      // about this file
    Listener tell = ignore;
    Listener detail = ignore; // when verbose

    // The same listeners, for a job whose settings are on that side.
    [[nodiscard]] Notes on(Side side) const;
};

// What a format learns of a file as it works.
struct Findings {
    using Choices = lanecrypt::Choices;

    std::string cipher;
    bool checked = false;       // an integrity check has held, or was written
    bool authenticated = false; // and it is one that only the secret's holder can make
    std::string stored_name;    // shown, and never used as a path
    Choices choices{};          // the settings that a search found
    std::string secret{};       // which of several fitted, as in "known.txt:3"
    std::uint64_t values = 0;   // in a text of many
    std::uint64_t changed = 0;  // of those
    std::string left_out{};     // what the file holds besides the plaintext, as in "a signature"
    bool armored = false;       // it came as text
    std::string kdf{};          // if a passphrase opened it
    Bytes essence{};            // a digest of what the plaintext means, where it has more than one form
    std::any container{};       // what a writer of the same format must know to make the file again
};

// What a run allows and demands. The defaults are the safe ones.
struct Policy {
    bool verifying = false;
    bool removing = false; // the input will go afterwards
    bool strict = false;
    // A reader then writes all that it can read of damaged data, and still ends in a data error that says what is lost.
    bool salvaging = false;
    bool accepting = false;      // a doubt is only a warning
    bool reusing_iv = false;     // several messages may start from one key and IV
    bool excusing_noise = false; // one message is being decrypted, and nothing will be replaced
    bool reading_back = false;   // each new value must be opened again, since its file will be replaced
    std::optional<std::uint64_t> max_output{};
};

// The work on one file.
struct Job {
    static constexpr std::size_t upcoming_size = 32;

    Keyring& keys;
    ThreadBudget& threads;
    Cap cap{};
    Notes notes{};
    Policy policy{};
    Side side = Side::main;
    std::string name{};       // of the file, for prompts
    Findings* read = nullptr; // for a writer that takes what a reader gives: what that one has found
    // For a reader that gains by working ahead: the first bytes of up to so many later inputs, each shown only once.
    std::function<std::vector<Bytes>(std::size_t count)> upcoming{};
    mutable Findings found{};

    // For a result that looks wrong but may be right: an error, unless the policy makes it a warning.
    void doubt(const Phrase& what, const Phrase& fix = {}, Failure failure = Failure::data) const;
    // The same for a raw message that only looks random, as the right key makes of a random file.
    void doubt_noise(const Phrase& what, const Phrase& fix) const;
    // A reader calls this as soon as it knows that there is no check. It fails a job that relies on one.
    void require_no_check(std::string_view what) const;
    void note_kernel(const Scheme& scheme, const Kernel& kernel) const;
};

// What `inspect` shows. The names are JSON fields, so they are promised.
struct Fact {
    std::string name;
    std::variant<std::string, std::uint64_t, double, bool> value;
};
using Facts = std::vector<Fact>;

// The first bytes of a file, and its size if that is known.
struct FileStart {
    static constexpr std::size_t usual_size = 4 * kibibyte;
    static constexpr std::size_t size_if_named = 64 * kibibyte; // of text

    ByteView bytes;
    std::optional<std::uint64_t> size{};
    bool named = false;                 // the user said that it is of this format
    const Settings* settings = nullptr; // of the side that reads, if any
};

// A format's checked settings, which serve any number of files at once. A function for one message is enough to make
// it. The rest is for a format that can do better than one at a time, and each may return nothing where it can't.
template <typename Signature>
struct Crypter {
    Crypter() = default;
    template <typename One>
        requires(!std::same_as<One, Crypter> && std::convertible_to<One, std::function<Signature>>)
    Crypter(One function) : one(std::move(function)) {}

    template <typename... Arguments>
    auto operator()(Arguments&&... arguments) const {
        return one(std::forward<Arguments>(arguments)...);
    }

    std::function<Signature> one;
    std::function<Many(const Job& job)> many;
    std::function<InLanes(Cap cap)> in_lanes;
    // For a writer whose messages bring their IVs: the size to draw, and whether several may safely start from one.
    std::size_t brought_iv_size = 0;
    bool may_share_iv = false;
};

using Decrypter = Crypter<void(Reader& input, Sink& output, const Job& job)>;
// The job must outlive the stage, which takes the plaintext.
using Encrypter = Crypter<std::unique_ptr<Stage>(Sink& output, const Job& job)>;

// A text form of the format's own. Plain base64 is handled for all.
struct Armor {
    bool (*recognise)(FileStart text) = nullptr;
    std::unique_ptr<Source> (*remove)(Reader& text) = nullptr;
    std::unique_ptr<Stage> (*add)(Sink& output) = nullptr;
    std::string_view suffix{}; // if it isn't the format's
};

struct Format {
    std::string_view name;
    std::string_view suffix = ".enc";
    std::string_view other_suffixes{}; // that its files also have, with a space between them
    // A setting that some format lists here is refused by those that don't.
    std::span<const Setting* const> settings{};
    std::span<const Setting* const> implied_by{};
    bool (*recognise)(FileStart start) = nullptr;
    Armor armor{};
    // These find every usage error, and ask for no secret.
    Decrypter (*decrypter)(const Settings& settings, Keyring& keys) = nullptr;
    Encrypter (*encrypter)(const Settings& settings, Keyring& keys) = nullptr;
    Facts (*inspect)(Reader& input) = nullptr;
    // Makes the settings that a file was written with into those that read it, with no search. A usage error if these
    // secrets couldn't.
    void (*reading_back)(Settings& written, Keyring& keys) = nullptr;
    bool holds_keys = false; // a walk that converts leaves such a file alone
    // Those of its settings that only make a key of a passphrase, if it also takes a key.
    std::span<const Setting* const> deriving{};
    bool kdf_names_cipher = false;
    const Setting* hinted_by = nullptr; // as its suffixes do, this makes a weak signature count
};

} // namespace lanecrypt
