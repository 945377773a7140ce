#include "formats/openpgp/ciphertext.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt::openpgp {

std::size_t Ciphertext::read_some(MutableBytes buffer) {
    try {
        // A reader fills as much as it was once asked to look at. Without this, each short part costs two system calls.
        if (framed_.position() == 0 && framed_.size() && body_.left().kind == Length::Kind::partial) {
            peek_up_to(framed_, 128 * kibibyte);
        }
        return is_cut() ? 0 : body_.read_some(buffer);
    } catch (const Error&) {
        failure_ = std::current_exception();
        return 0;
    }
}

void Ciphertext::refuse_if_cut() const {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void Ciphertext::finish() {
    refuse_if_cut();
    skip_rest(body_);
    for (std::size_t count = 0; !framed_.peek(1).empty(); ++count) {
        const ByteView start = framed_.peek(longest_header);
        const auto header = starts_packet(start[0]) ? parse_header(start) : std::nullopt;
        if (!header || !is_ignored(header->tag) || count == most_packets) {
            throw Error(Failure::data, "trailing data after the encrypted message",
                        "it is damaged, or several files were joined");
        }
        framed_.take(header->length.encoded_size);
        BodySource ignored(framed_, header->length);
        skip_rest(ignored);
    }
}

} // namespace lanecrypt::openpgp
