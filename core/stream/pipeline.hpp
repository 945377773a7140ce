// Runs a plan from a source to a sink, on as many threads as the budget and the input's size allow.
#pragma once

#include "stream/segments.hpp"
#include "stream/threads.hpp"

namespace lanecrypt {

// On a failure, everything before the failing segment has been written and nothing after it.
void run_pipeline(const Plan& plan, Source& source, Sink& sink, ThreadBudget& budget);

} // namespace lanecrypt
