// A stream of chunks that are authenticated one by one, as in sealed and age files. Each chunk's tag also covers its
// number and whether it is the last, so chunks can't be moved or dropped, and any one can be opened alone.
#pragma once

#include "formats/common/choices.hpp"
#include "stream/plan.hpp"

namespace lanecrypt {

// One thread's.
class ChunkCipher {
public:
    static constexpr std::size_t tag_size = 16;

    ChunkCipher() = default;
    ChunkCipher(const ChunkCipher&) = delete;
    ChunkCipher& operator=(const ChunkCipher&) = delete;
    virtual ~ChunkCipher() = default;

    // Returns the size written, with the tag.
    virtual std::size_t seal(std::uint64_t index, bool last, ByteView plain, Byte* out) = 0;
    // Returns the plaintext's size if the tag holds. It may write to `out` either way.
    [[nodiscard]] virtual std::optional<std::size_t> open(std::uint64_t index, bool last, ByteView chunk,
                                                          Byte* out) = 0;
    // The size of the start of `bytes` that is a valid last chunk. Slow: for explaining a failure.
    [[nodiscard]] virtual std::optional<std::size_t> find_end(std::uint64_t index, ByteView bytes) = 0;

protected:
    static std::array<Byte, 12> nonce_of(std::uint64_t index, bool last) {
        std::array<Byte, 12> nonce{};
        store_be(&nonce[3], index);
        nonce.back() = last ? 1 : 0;
        return nonce;
    }
};

struct Chunking {
    std::size_t size;        // of a whole chunk's plaintext
    std::size_t padding = 0; // the most that the cipher adds to the last chunk, which then is never a whole one
    std::function<std::unique_ptr<ChunkCipher>(Direction)> make_cipher{};

    [[nodiscard]] Plan sealing_plan() const;
    // The input stands at chunk 0. A salvaging job gets zeros for each chunk that fails, and then the data error.
    void open(ByteRange range, Reader& input, Sink& output, const Job& job) const;
    // What the size of all the chunks tells, if it is known.
    [[nodiscard]] Facts facts(std::optional<std::uint64_t> stored) const;

    [[nodiscard]] std::size_t stored_size() const { return size + ChunkCipher::tag_size; }
};

[[noreturn]] void refuse_malformed_chunk();

} // namespace lanecrypt
