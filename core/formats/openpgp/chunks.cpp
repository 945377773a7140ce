#include "formats/openpgp/chunks.hpp"

#include "base/text.hpp"
#include "keys/hmac.hpp"
#include "stream/plan.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt::openpgp {
namespace {

// A chunk's own tag, and the one that ends the message.
constexpr std::size_t both_tags = 2 * Aead::tag_size;
constexpr std::size_t longest_look = 4 * mebibyte;

void append_number(Bytes& bytes, std::uint64_t number) {
    bytes.resize(bytes.size() + sizeof number);
    store_be(&bytes[bytes.size() - sizeof number], number);
}

class Chunks {
public:
    Chunks(const ChunkLayout& layout, ByteView key, Reader& input, Cap cap)
        : layout_(layout), input_(input), left_(layout.chunk_size), first_nonce_(layout.salt) {
        Secret derived;
        if (!layout.is_gnupgs) {
            derived = hkdf_sha256(key, layout.salt, layout.header, key.size() + layout.mode->nonce_size - 8);
            first_nonce_.assign(derived.data() + key.size(), derived.data() + derived.size());
            first_nonce_.resize(layout.mode->nonce_size);
            key = derived.view().first(key.size());
        }
        aead_ = layout.mode->opener(*layout.cipher, key, cap);
    }

    // Whether a whole piece and both tags are still to come.
    bool has_whole_piece() { return ahead().size() == piece_size() + both_tags; }
    bool at_last_tag() { return left_ == layout_.chunk_size && ahead().size() == Aead::tag_size; }
    [[nodiscard]] bool has_verified() const { return index_ > 0; }

    // Writes some plaintext, unless a tag fails.
    bool step(Sink& output) {
        const ByteView bytes = ahead();
        if (bytes.size() < both_tags) {
            return false;
        }
        const ByteView piece = bytes.first(bytes.size() - both_tags);
        const bool ends_chunk = piece.size() < piece_size() || piece.size() == left_;
        prepare(piece);
        aead_->update(piece, plain_.data());
        if (ends_chunk && !aead_->finish(bytes.subspan(piece.size(), Aead::tag_size))) {
            return false;
        }
        input_.take(piece.size() + (ends_chunk ? Aead::tag_size : 0));
        left_ = ends_chunk ? layout_.chunk_size : left_ - piece.size();
        index_ += ends_chunk ? 1 : 0;
        total_ += piece.size();
        output.write(plain_);
        return true;
    }

    bool last_tag_holds() {
        start(total_);
        return aead_->finish(ahead());
    }

    // What is left before a cut has no tag.
    void write_unchecked(Sink& output) {
        const ByteView piece = ahead().first(round_down(std::min(ahead().size(), piece_size()), 16));
        prepare(piece);
        aead_->update(piece, plain_.data());
        output.write(plain_);
    }

private:
    [[nodiscard]] std::size_t piece_size() const {
        return static_cast<std::size_t>(std::min<std::uint64_t>(left_, usual_segment_size));
    }
    ByteView ahead() { return peek_up_to(input_, piece_size() + both_tags); }

    void prepare(ByteView piece) {
        plain_.resize(piece.size());
        if (left_ == layout_.chunk_size) {
            start(std::nullopt);
        }
    }

    void start(std::optional<std::uint64_t> total) {
        nonce_ = first_nonce_;
        Byte* const counter = &nonce_[nonce_.size() - sizeof index_];
        store_be(counter, load_be<std::uint64_t>(counter) ^ index_);
        associated_ = layout_.header;
        if (layout_.is_gnupgs) {
            append_number(associated_, index_);
        }
        if (total) {
            append_number(associated_, *total);
        }
        aead_->start(nonce_, associated_);
    }

    const ChunkLayout& layout_;
    Reader& input_;
    std::uint64_t left_; // of this chunk
    std::uint64_t index_ = 0;
    std::uint64_t total_ = 0;
    Bytes first_nonce_;
    Bytes nonce_;
    Bytes associated_;
    Bytes plain_;
    std::optional<Aead> aead_;
};

} // namespace

ChunkLayout ChunkLayout::read(Tag tag, Byte version, Source& body) {
    const auto fill = [&](MutableBytes fields) {
        if (read_fully(body, fields) < fields.size()) {
            refuse_truncated("at the start of its encrypted data");
        }
    };
    Bytes header{first_byte_of(tag), version, 0, 0, 0};
    fill(MutableBytes(header).last(3));
    const NumberedCipher& cipher = cipher_numbered(header[2]);
    const AeadMode& mode = aead_numbered(header[3], cipher);
    const bool is_gnupgs = tag == Tag::aead;
    if (header[4] > 56) {
        refuse_malformed(concat("it names chunks of 2^", header[4] + 6, " bytes"));
    }
    Bytes salt(is_gnupgs ? mode.nonce_size : 32);
    fill(salt);
    return {is_gnupgs, &cipher, &mode, std::uint64_t{64} << header[4], header, salt};
}

bool fits_first_chunk(const ChunkLayout& layout, ByteView key, Reader& ciphertext, Cap cap) {
    const auto look = static_cast<std::size_t>(std::min<std::uint64_t>(layout.chunk_size, longest_look));
    const ByteView start = peek_up_to(ciphertext, look + both_tags);
    if (look < layout.chunk_size && start.size() == look + both_tags) {
        return true;
    }
    MemorySource source(start);
    Reader reader(source);
    Chunks chunks(layout, key, reader, cap);
    NullSink nowhere;
    while (!chunks.has_verified() && chunks.step(nowhere)) {
    }
    return chunks.has_verified();
}

bool decipher_chunks(const ChunkLayout& layout, ByteView key, Ciphertext& ciphertext, Sink& packets, Cap cap) {
    Chunks chunks(layout, key, ciphertext.reader(), cap);
    for (;;) {
        if (!chunks.has_whole_piece() && ciphertext.is_cut()) {
            chunks.write_unchecked(packets);
            return false;
        }
        if (chunks.at_last_tag()) {
            return chunks.last_tag_holds();
        }
        if (!chunks.step(packets)) {
            return false;
        }
        packets.catch_up();
    }
}

} // namespace lanecrypt::openpgp
