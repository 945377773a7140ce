// A stream of hex or base64.
#pragma once

#include "stream/filters.hpp"

namespace lanecrypt {

// Gives all that comes before a bad character, so that it can be salvaged, and then a data error.
template <typename Decoder>
class DecodingSource final : public PieceSource {
public:
    using PieceSource::PieceSource;

private:
    ByteView next_piece() override {
        for (ByteView text; !decoder_.stopped() && !(text = input_.take(32 * kibibyte)).empty();) {
            decoded_.resize(Decoder::most_decoded(text.size()));
            if (const std::size_t size = decoder_.decode(text, decoded_.data())) {
                return {decoded_.data(), size};
            }
        }
        decoder_.finish();
        return {};
    }

    Decoder decoder_;
    Bytes decoded_;
};

} // namespace lanecrypt
