// A file, device or pipe to read. It is never mapped, so a failing disk is an error and not a signal.
#pragma once

#include "os/file.hpp"
#include "stream/io.hpp"

#include <atomic>
#include <functional>

namespace lanecrypt {

class InputFile final : public Source {
public:
    // "-" is standard input.
    explicit InputFile(const std::string& path);
    // Positions count from where the descriptor stands now.
    explicit InputFile(Descriptor descriptor);

    std::size_t read_some(MutableBytes buffer) override;
    [[nodiscard]] std::optional<std::uint64_t> size() const override { return size_; }
    void seek(std::uint64_t position) override;
    [[nodiscard]] bool is_ready() const override;
    void cancel() override { cancelled_ = true; }

    void close() { descriptor_.close(); }
    [[nodiscard]] const FileStatus& status() const { return status_; }

    [[nodiscard]] std::uint64_t position() const { return position_; }
    // Whether a regular file has been written to since it was opened.
    [[nodiscard]] bool has_changed() const;

    // Told how far the position moved, after each read or seek.
    std::function<void(std::int64_t)> on_progress;

private:
    void move_to(std::uint64_t position);

    Descriptor descriptor_;
    FileStatus status_{};
    std::uint64_t origin_ = 0;
    std::uint64_t position_ = 0;
    std::optional<std::uint64_t> size_;
    std::atomic<bool> cancelled_ = false;
};

} // namespace lanecrypt
