// Data in authenticated chunks: version 2 of RFC 9580's encrypted packet (5.13.2), and GnuPG's OCB packet.
#pragma once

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
};

// Whether the first tag holds. Where that lies too far in to look at, the key is taken to fit.
bool fits_first_chunk(const ChunkLayout& layout, ByteView key, Reader& ciphertext, Cap cap);
// Whether every tag holds. A long chunk is written before its tag is reached.
bool decipher_chunks(const ChunkLayout& layout, ByteView key, Ciphertext& ciphertext, Sink& packets, Cap cap);

} // namespace lanecrypt::openpgp
