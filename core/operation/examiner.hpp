// Says what files are, and with secrets also what opens them.
#pragma once

#include "formats/inventory.hpp"
#include "operation/operation.hpp"

namespace lanecrypt {

struct Examined {
    Description file;
    std::optional<Choices> options{}; // that have opened it
    Phrase caveat{};                  // what the data can't show of those
    bool tried = false;               // a secret was of the right kind
    std::exception_ptr failure{};     // and why it didn't open the file
};

// Serves any number of tasks at once. It asks for no passphrase but that of a private key.
class Examiner {
public:
    Examiner(Request request, Keyring& keys) : request_(std::move(request)), keys_(keys) {}

    // Options are given only once they have opened the whole file. The task notes what was found.
    Examined examine(Task& task);
    [[nodiscard]] bool has_secrets() const;

private:
    [[nodiscard]] Request request_with(const Choices& choices) const;
    const Operation& operation_for(const Choices& way);
    void open_raw(Task& task, const std::function<Source&()>& from_start, Examined& result) const;

    Request request_;
    Keyring& keys_;
    std::mutex mutex_;
    // Files of a kind share one, which remembers what fitted their neighbours.
    std::map<Choices, Operation> operations_;
};

} // namespace lanecrypt
