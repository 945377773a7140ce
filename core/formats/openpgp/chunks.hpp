// Data in authenticated chunks: version 2 of RFC 9580's encrypted packet (5.13.2), and GnuPG's OCB packet.
#pragma once

#include "formats/common/format.hpp"
#include "formats/openpgp/algorithms.hpp"
#include "formats/openpgp/ciphertext.hpp"

namespace lanecrypt::openpgp {

struct ChunkLayout {
    bool is_gnupgs;
    const NumberedCipher* cipher;
    const AeadMode* mode;
    std::uint64_t chunk_size;
    Bytes header; // the packet's tag and first four bytes, which every chunk authenticates
    Bytes salt;   // in GnuPG's packet, the first nonce

    // The body stands after its version.
    static ChunkLayout read(Tag tag, Byte version, Source& body);
    // Whether a chunk can wait in memory for its tag. RFC 9580 allows no longer ones, but GnuPG 2.3 wrote them.
    [[nodiscard]] bool fits_memory() const { return chunk_size <= 4 * mebibyte; }
};

// Whether the first tag holds. Where that lies too far in to look at, the key is taken to fit.
bool fits_first_chunk(const ChunkLayout& layout, ByteView key, Reader& ciphertext, Cap cap);
// Whether every tag holds. A chunk that fits memory is written only once its tag has held, unless the job is salvaging.
bool decipher_chunks(const ChunkLayout& layout, ByteView key, Ciphertext& ciphertext, Sink& packets, const Job& job);

} // namespace lanecrypt::openpgp
