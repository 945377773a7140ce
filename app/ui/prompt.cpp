#include "ui/prompt.hpp"

#include "os/terminal.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {

Secret ask_passphrase(const std::string& subject, Side side, bool twice) {
    static std::optional<std::string> last_subject;
    const auto lock = clear_screen_for_question();
    const std::string what = side == Side::renewed ? "New passphrase" : "Passphrase";
    const auto ask = [&](const std::string& question) {
        auto answer = ask_terminal(without_controls(question) + ": ");
        if (!answer) {
            throw Refusal(Failure::usage, {"no terminal to ask for the ", lower_case(what), " on"},
                          Phrase("give ", setting::passphrase_file, ", ", setting::passphrase_env, ", ",
                                 setting::passphrase_fd, " or ", setting::key_file)
                              .on(side));
        }
        return std::move(*answer);
    };
    const bool is_retry = !twice && std::exchange(last_subject, subject) == subject;
    Secret passphrase =
        ask(concat(is_retry ? "That didn't open it. " : "", what, subject.empty() ? "" : " for ", subject));
    // Other tools' files may have an empty one.
    if (passphrase.empty() && twice) {
        throw Error(Failure::usage, "the passphrase is empty");
    }
    if (twice && !equal_in_constant_time(passphrase.view(), ask(what + " again").view())) {
        throw Error(Failure::usage, "the two passphrases don't match", "try again");
    }
    return passphrase;
}

} // namespace lanecrypt::app
