// An operation on one stream of the caller's.
#pragma once

#include "operation/operation.hpp"

#include <algorithm>

namespace lanecrypt {

// 0 is one for each core.
inline ThreadBudget budget_of(unsigned threads) {
    return ThreadBudget(threads == 0 ? available_cores() : std::min(threads, 1024U));
}

class StreamTask final : public Task {
public:
    StreamTask(const Operation& operation, Source& input, Sink& output, ThreadBudget& threads, const Notes& notes = {})
        : Task(operation, "", threads, notes), input_(input), output_(output) {}

    Source& source() override { return input_; }
    Sink& open_output(Content /*content*/) override { return output_; }

private:
    Source& input_;
    Sink& output_;
};

} // namespace lanecrypt
