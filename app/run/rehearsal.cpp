// A dry run: all the checks on names, with nothing read, written or removed.
#include "run/batch.hpp"
#include "stream/syncing.hpp"

namespace lanecrypt::app {
namespace {

std::string described(const Input& input, const Outcome& outcome) {
    if (!outcome.skipped.empty()) {
        return concat("skip ", input.path, ": ", outcome.skipped);
    }
    return concat("read ", shown_name(input.path),
                  outcome.output.empty() ? ""
                                         : ", write " + (outcome.output == "-" ? "standard output" : outcome.output),
                  outcome.removed ? ", remove " + input.path : "");
}

} // namespace

int Batch::rehearse() {
    plan();
    for (std::size_t index = 0; index < inputs_.files.size(); ++index) {
        const Input& input = inputs_.files[index];
        Outcome outcome{.skipped = input.skipped, .failure = input.failure};
        const auto look = [&] {
            // Opening a pipe would wait for its writer.
            if (input.identity && !input.is_regular) {
                outcome.output = outputs_ ? outputs_->name_for(input) : "";
                return;
            }
            const auto task = open(index);
            outcome = task->outcome;
            outcome.removed = task->job.policy.removing && !task->replaces_input;
        };
        outcome.failure = input.is_due() ? failure_of(look) : input.failure;
        if (!outcome.failure) {
            print(without_controls(described(input, outcome)) + "\n");
        }
        ledger_->record(index, outcome);
    }
    return ledger_->finish(wants_summary());
}

} // namespace lanecrypt::app
