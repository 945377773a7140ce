#include "stream/input_file.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt {

InputFile::InputFile(const std::string& path) : InputFile(Descriptor::input(path, "the input")) {}

InputFile::InputFile(Descriptor descriptor) : descriptor_(std::move(descriptor)), status_(descriptor_.status()) {
    if (status_.kind == FileKind::folder) {
        throw Error(Failure::io, "can't read the input: Is a directory", "name a file");
    }
    if (status_.kind == FileKind::pipe) {
        descriptor_.hint_large_pipe();
    }
    // Files in /proc claim to be empty and aren't, so a size of 0 is no size.
    if (const auto extent = descriptor_.extent(); extent && extent->second > extent->first) {
        origin_ = extent->first;
        size_ = extent->second - origin_;
    }
}

std::size_t InputFile::read_some(MutableBytes buffer) {
    while (!size_ && !descriptor_.await_input(std::chrono::milliseconds(50))) {
        if (cancelled_) {
            throw Error(Failure::io, "reading was cancelled");
        }
    }
    const std::size_t size = descriptor_.read_some(buffer);
    move_to(position_ + size);
    return size;
}

bool InputFile::is_ready() const { return size_ || descriptor_.await_input({}); }

void InputFile::seek(std::uint64_t position) {
    descriptor_.seek(origin_ + position);
    move_to(position);
}

bool InputFile::has_changed() const { return status_.is_regular() && !status_.is_unchanged_in(descriptor_.status()); }

void InputFile::move_to(std::uint64_t position) {
    if (on_progress) {
        on_progress(static_cast<std::int64_t>(position - position_));
    }
    position_ = position;
}

} // namespace lanecrypt
