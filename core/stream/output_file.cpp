#include "stream/output_file.hpp"

namespace lanecrypt {

OutputFile::OutputFile(OutputTarget target, Permissions permissions, bool sync)
    : target_(std::move(target)), sync_(sync) {
    if (target_.is_direct()) {
        direct_ = target_.inherited ? Descriptor::inherited(*target_.inherited, target_.name)
                                    : Descriptor::open(target_.name, Descriptor::Access::write, target_.name);
        direct_.hint_large_pipe();
        return;
    }
    const bool replaces = target_.holds_a_file();
    file_.emplace(*target_.folder, target_.leaf,
                  replaces ? permissions & (target_.existing->permissions | 0600U) : permissions, target_.name);
    // In a folder such as /tmp, anybody may have made the old file in order to be given the new one.
    constexpr Permissions open_to_all = 01002;
    if (replaces && (target_.folder->descriptor().status().permissions & open_to_all) != open_to_all) {
        std::ignore = descriptor().take_owner(*target_.existing);
    }
}

void OutputFile::write(ByteView bytes) {
    // A write that overfills a pipe keeps its lock while it copies, so the reader and the writer would take turns.
    const std::size_t piece = bytes.size() > mebibyte && !file_ ? 16 * kibibyte : bytes.size();
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
        descriptor().write_all(bytes.subspan(at, std::min(piece, bytes.size() - at)));
    }
    unflushed_ += bytes.size();
    if (unflushed_ >= 16 * mebibyte && sync_ && file_) {
        descriptor().hint_write_back();
        unflushed_ = 0;
    }
}

void OutputFile::commit() {
    if (sync_ && (file_ || (target_.existing && target_.existing->kind == FileKind::disk))) {
        descriptor().sync();
    }
    if (file_) {
        publish();
    }
    descriptor().close();
    if (sync_ && file_ && target_.folder->is_readable()) {
        target_.folder->descriptor().sync();
    }
}

void OutputFile::publish() {
    if (!file_->publish(target_.may_replace)) {
        target_.refuse_existing();
    }
}

} // namespace lanecrypt
