#include "codec/decompress.hpp"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lanecrypt/error.hpp>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>

namespace lanecrypt {
namespace {

// Drives a library that works from one buffer to another.
class Stepwise : public Decompressor {
public:
    void write(ByteView bytes) final {
        // A full buffer may mean that more output is waiting, even with no input left.
        for (bool full = false; !ended_ && (full || !bytes.empty());) {
            const Progress progress = step(bytes.first(std::min(bytes.size(), mebibyte)), buffer_);
            bytes = bytes.subspan(progress.consumed);
            ended_ = progress.ended;
            full = progress.produced == buffer_.size();
            next_.write({buffer_.data(), progress.produced});
            trailing_size_ += progress.read_ahead;
            if (progress.damaged) {
                refuse_damaged();
            }
        }
        trailing_size_ += bytes.size();
    }

protected:
    struct Progress {
        std::size_t consumed;
        std::size_t produced;
        bool ended;
        bool damaged;
        std::size_t read_ahead = 0; // consumed, but past the end
    };

    explicit Stepwise(Sink& next) : Decompressor(next) {}

private:
    virtual Progress step(ByteView in, MutableBytes out) = 0;

    Bytes buffer_ = Bytes(128 * kibibyte);
};

class Inflater final : public Stepwise {
public:
    // zlib takes the kind of wrapping from the sign and the high bits of the window size.
    Inflater(int window_bits, Sink& next) : Stepwise(next) {
        if (inflateInit2(&stream_, window_bits) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    ~Inflater() override { inflateEnd(&stream_); }

private:
    Progress step(ByteView in, MutableBytes out) override {
        stream_.next_in = in.data();
        stream_.avail_in = static_cast<uInt>(in.size());
        stream_.next_out = out.data();
        stream_.avail_out = static_cast<uInt>(out.size());
        const int status = inflate(&stream_, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR) {
            throw std::bad_alloc();
        }
        return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == Z_STREAM_END,
                status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR};
    }

    z_stream stream_{};
};

class FastInflater final : public Stepwise {
public:
    FastInflater(std::uint32_t wrapping, Sink& next) : Stepwise(next) {
        isal_inflate_init(&state_);
        state_.crc_flag = wrapping;
    }

private:
    Progress step(ByteView in, MutableBytes out) override {
        state_.next_in = const_cast<Byte*>(in.data()); // only read
        state_.avail_in = static_cast<std::uint32_t>(in.size());
        state_.next_out = out.data();
        state_.avail_out = static_cast<std::uint32_t>(out.size());
        const bool damaged = isal_inflate(&state_) != ISAL_DECOMP_OK;
        const bool ended = !damaged && state_.block_state == ISAL_BLOCK_FINISH;
        return {in.size() - state_.avail_in, out.size() - std::min<std::size_t>(state_.avail_out, out.size()), ended,
                damaged, ended ? static_cast<std::size_t>(state_.read_in_length) / 8 : 0};
    }

    inflate_state state_{};
};

class Bunzipper final : public Stepwise {
public:
    explicit Bunzipper(Sink& next) : Stepwise(next) {
        if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) {
            throw std::bad_alloc();
        }
    }
    ~Bunzipper() override { BZ2_bzDecompressEnd(&stream_); }

private:
    Progress step(ByteView in, MutableBytes out) override {
        stream_.next_in = const_cast<char*>(text_of(in).data()); // only read
        stream_.avail_in = static_cast<unsigned>(in.size());
        stream_.next_out = reinterpret_cast<char*>(out.data());
        stream_.avail_out = static_cast<unsigned>(out.size());
        const int status = BZ2_bzDecompress(&stream_);
        if (status == BZ_MEM_ERROR) {
            throw std::bad_alloc();
        }
        return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == BZ_STREAM_END,
                status != BZ_OK && status != BZ_STREAM_END};
    }

    bz_stream stream_{};
};

} // namespace

void Decompressor::refuse_damaged() { throw Error(Failure::data, "the compressed data is damaged", "get a good copy"); }

void Decompressor::finish() const {
    if (!ended_) {
        throw Error(Failure::data, "truncated: the compressed data stops short of its end", "get a complete copy");
    }
}

std::unique_ptr<Decompressor> make_decompressor(Compression compression, Sink& next) {
    switch (compression) {
    case Compression::deflate:
        return std::make_unique<Inflater>(-MAX_WBITS, next);
    case Compression::zlib:
        return std::make_unique<Inflater>(MAX_WBITS, next);
    case Compression::gzip:
        return std::make_unique<Inflater>(MAX_WBITS + 16, next);
    default:
        return std::make_unique<Bunzipper>(next);
    }
}

std::unique_ptr<Decompressor> make_fast_decompressor(Compression compression, Sink& next) {
    if (compression != Compression::deflate && compression != Compression::zlib) {
        return make_decompressor(compression, next);
    }
    return std::make_unique<FastInflater>(compression == Compression::zlib ? ISAL_ZLIB : ISAL_DEFLATE, next);
}

} // namespace lanecrypt
