// Turns a command line into the checked parts of a run.
#pragma once

#include "cli/parse.hpp"
#include "run/batch.hpp"

namespace lanecrypt::app {

RunOptions run_options(const Invocation& call);

class Session {
public:
    Session(const Invocation& call, Purpose purpose) : Session(call, purpose, call, run_options(call)) {}
    // For a command that gives the operation only some of its settings, or finds its files in its own way.
    Session(const Invocation& call, Purpose purpose, Settings settings, RunOptions run);

    int run(const Work& work = {}) { return Batch(options, *operation, protected_files).run(work); }

    RunOptions options;
    ProtectedFiles protected_files;
    Keyring keys;
    Keyring new_keys;
    std::optional<Operation> operation;
};

} // namespace lanecrypt::app
