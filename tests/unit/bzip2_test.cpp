#include "catch.hpp"
#include "codec/bzip2_blocks.hpp"

#include <bzlib.h>
#include <lanecrypt/error.hpp>

using namespace lanecrypt;
using test::Random;

namespace {

// In blocks of 100 kB.
Bytes bzipped(Bytes plain) {
    Bytes packed((2 * plain.size()) + 600);
    plain.reserve(1); // libbz2 refuses a null pointer
    auto size = static_cast<unsigned>(packed.size());
    REQUIRE(BZ2_bzBuffToBuffCompress(reinterpret_cast<char*>(packed.data()), &size,
                                     reinterpret_cast<char*>(plain.data()), static_cast<unsigned>(plain.size()), 1, 0,
                                     0) == BZ_OK);
    packed.resize(size);
    return packed;
}

// The plaintext and the size of what follows the stream, or nothing for a refusal. With no threads, it is libbz2 alone.
std::optional<std::pair<Bytes, std::uint64_t>> bunzipped(ByteView packed, unsigned threads, std::size_t piece) {
    MemorySink sink;
    ThreadBudget budget(threads);
    const auto decompressor =
        threads == 0 ? make_decompressor(Compression::bzip2, sink) : make_bzip2_by_blocks(sink, budget);
    try {
        for (std::size_t at = 0; at < packed.size(); at += piece) {
            decompressor->write(packed.subspan(at, std::min(piece, packed.size() - at)));
        }
        decompressor->finish();
    } catch (const Error&) {
        return std::nullopt;
    }
    return std::pair(sink.bytes, decompressor->trailing_size());
}

// Each block has a map of the byte values in it, and with just these values the map spells `mark`.
Bytes spelling(std::uint64_t mark, std::size_t size) {
    Bytes values;
    for (unsigned bit = 0; bit < 48; ++bit) {
        if (((mark >> (47 - bit)) & 1) != 0) {
            values.push_back(static_cast<Byte>(bit));
        }
    }
    Bytes plain(size);
    Random random(3);
    for (std::size_t at = 0, index = 0; at < size; ++at) {
        index = (index + 1 + random.below(values.size() - 1)) % values.size(); // a run would add its length
        plain[at] = values[index];
    }
    return plain;
}

} // namespace

TEST_CASE("bzip2 by blocks gives the same bytes on any number of threads") {
    Bytes long_runs(11 * mebibyte);
    append(long_runs, Random(1).bytes(150'000));
    for (const Bytes& plain : {Bytes(), Bytes{7}, Bytes(mebibyte), Random(2).bytes(450'000), long_runs,
                               spelling(0x314159265359, 350'000), spelling(0x177245385090, 350'000)}) {
        Bytes packed = bzipped(plain);
        for (const auto& [threads, piece] : {std::pair{1U, mebibyte}, {2U, 7}, {5U, 65'521}}) {
            CAPTURE(plain.size(), threads);
            REQUIRE((bunzipped(packed, threads, piece) == std::pair(plain, std::uint64_t{threads / 2})));
            packed.push_back(0);
        }
    }
}

TEST_CASE("bzip2 by blocks refuses the cuts and changes that libbz2 does") {
    Bytes plain;
    for (int line = 0; line < 9'000; ++line) {
        append(plain, bytes_of("two blocks\r\n"));
    }
    const Bytes packed = bzipped(plain);
    for (std::size_t at = 0; at < packed.size(); ++at) {
        CAPTURE(at);
        REQUIRE_FALSE(bunzipped(ByteView(packed).first(at), 2, mebibyte).has_value());
        Bytes changed = packed;
        changed[at] ^= static_cast<Byte>(1U << (at % 8));
        REQUIRE((bunzipped(changed, 2, mebibyte) == bunzipped(changed, 0, mebibyte)));
    }
}

TEST_CASE("bzip2 by blocks refuses an endless block, and one full of marks, without waiting for the end") {
    const Bytes start = bzipped(Random(4).bytes(90'000));
    for (const Bytes& filler : {Bytes(6), Bytes{0x31, 0x41, 0x59, 0x26, 0x53, 0x59}}) {
        Bytes stream(start.begin(), start.begin() + 20'000);
        while (stream.size() < (filler[0] == 0 ? 4 * mebibyte : 21'000)) {
            append(stream, filler);
        }
        NullSink nowhere;
        ThreadBudget budget(2);
        REQUIRE_THROWS_AS(make_bzip2_by_blocks(nowhere, budget)->write(stream), Error);
    }
}
