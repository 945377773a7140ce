// An output whose name holds the old file until commit(), and the whole new one after it.
#pragma once

#include "os/new_file.hpp"
#include "stream/io.hpp"
#include "stream/output_target.hpp"

namespace lanecrypt {

class OutputFile final : public Sink {
public:
    // A replacement is never open to more people than the file it replaces.
    OutputFile(OutputTarget target, Permissions permissions, bool sync);

    void write(ByteView bytes) override;
    [[nodiscard]] bool is_provisional() const override { return !target_.is_direct(); }
    // Syncs, names and closes the file.
    void commit();

    // The steps of commit(), for a caller that syncs many files together: sync the descriptor, publish, close it, sync
    // the folder.
    [[nodiscard]] Descriptor& descriptor() { return file_ ? file_->descriptor() : direct_; }
    void publish();

    [[nodiscard]] const OutputTarget& target() const { return target_; }

private:
    OutputTarget target_;
    bool sync_;
    std::optional<NewFile> file_;
    Descriptor direct_;
    std::size_t unflushed_ = 0;
};

} // namespace lanecrypt
