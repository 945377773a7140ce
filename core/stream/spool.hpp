// Keeps a stream so that it can be read again: a short one in memory, a long one in a file with no name
// under $TMPDIR. For ciphertext only.
#pragma once

#include "os/file.hpp"
#include "stream/io.hpp"

namespace lanecrypt {

// NOLINTNEXTLINE(misc-multiple-inheritance): both are interfaces, with a default or two
class Spool final : public Sink, public Source {
public:
    void write(ByteView bytes) override;
    // Ends the writing.
    void rewind();
    std::size_t read_some(MutableBytes buffer) override;

private:
    Bytes memory_;
    std::optional<MemorySource> from_memory_;
    Descriptor file_;
};

} // namespace lanecrypt
