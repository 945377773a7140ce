#include "stream/spool.hpp"

#include "base/text.hpp"
#include "os/new_file.hpp"
#include "os/process.hpp"

namespace lanecrypt {
namespace {

constexpr std::size_t most_in_memory = mebibyte;

Descriptor unnamed_file() {
    const std::string folder = temporary_folder();
    const std::string name = concat("a temporary copy of the ciphertext in ", folder, " ($TMPDIR)");
    return NewFile::scratch(Folder(folder, name), name);
}

} // namespace

void Spool::write(ByteView bytes) {
    if (!file_.is_open() && memory_.size() + bytes.size() <= most_in_memory) {
        append(memory_, bytes);
        return;
    }
    if (!file_.is_open()) {
        file_ = unnamed_file();
        file_.write_all(std::exchange(memory_, {}));
    }
    file_.write_all(bytes);
}

void Spool::rewind() {
    if (file_.is_open()) {
        file_.seek(0);
    } else {
        from_memory_.emplace(memory_);
    }
}

std::size_t Spool::read_some(MutableBytes buffer) {
    return from_memory_ ? from_memory_->read_some(buffer) : file_.read_some(buffer);
}

} // namespace lanecrypt
