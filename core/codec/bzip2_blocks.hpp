// Decompresses bzip2 on several threads, with a block for each. Each thread takes up to 10 MB, and about half that on
// usual data.
#pragma once

#include "codec/decompress.hpp"
#include "stream/threads.hpp"

namespace lanecrypt {

// It holds whole blocks back until there is one for each thread, so it gives less of a stream that is cut short.
std::unique_ptr<Decompressor> make_bzip2_by_blocks(Sink& next, ThreadBudget& threads);

} // namespace lanecrypt
