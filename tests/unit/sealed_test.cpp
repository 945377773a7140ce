#include "digest/digest.hpp"
#include "engine/registry.hpp"
#include "formats/sealed/header.hpp"
#include "formats/sealed/sealed.hpp"
#include "streams.hpp"

#include <algorithm>

using namespace lanecrypt;
using namespace lanecrypt::test;

namespace {

constexpr std::size_t chunk = 1024;
constexpr std::size_t stored = chunk + 16;
constexpr std::size_t header = sealed::header_size;

TwoWays small_chunks(std::string_view mode, std::string_view cipher = "idea") {
    TwoWays crypter;
    crypter.settings.add(setting::cipher, concat(cipher))
        .add(setting::mode, concat(mode))
        .add(sealed::chunk_size, concat(chunk));
    return crypter;
}

// Refused as damage, having released at most the chunks that lie wholly before the first changed byte.
bool is_refused(const TwoWays& crypter, const Bytes& changed, const Bytes& original, const Bytes& plain) {
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(changed, original).in1 - changed.begin());
    const std::size_t verifiable = same < header ? 0 : (same - header) / stored * chunk;
    MemorySink released;
    return fails_with(Failure::data, "", [&] { crypter.crypt(Direction::decrypt, changed, released); }) &&
           released.bytes.size() <= verifiable && released.bytes == part_of(plain, 0, released.bytes.size());
}

Bytes with_chunks(const Bytes& file, const std::vector<std::size_t>& order) {
    Bytes result = part_of(file, 0, header);
    for (const std::size_t index : order) {
        append(result, part_of(file, header + (index * stored), stored));
    }
    return result;
}

Bytes with_header_byte(Bytes file, std::size_t at, Byte value) {
    file[at] = value;
    copy_bytes(part_of(digest_named("sha256").of(part_of(file, 0, 144)), 0, 16), &file[144]);
    return file;
}

class CountingSource final : public Source {
public:
    explicit CountingSource(ByteView bytes) : source_(bytes) {}

    std::size_t read_some(MutableBytes buffer) override {
        const std::size_t size = source_.read_some(buffer);
        total += size;
        return size;
    }
    [[nodiscard]] std::optional<std::uint64_t> size() const override { return source_.size(); }
    void seek(std::uint64_t position) override { source_.seek(position); }

    std::size_t total = 0;

private:
    MemorySource source_;
};

} // namespace

TEST_CASE("every single-byte change and every truncation is refused") {
    Random random(1);
    for (const char* mode : {"ctr", "cbc"}) {
        const TwoWays crypter = small_chunks(mode);
        const Bytes plain = random.bytes((2 * chunk) + 21);
        const Bytes file = crypter.encrypt(plain);
        REQUIRE((crypter.decrypt(file) == plain));
        for (std::size_t at = 0; at < file.size(); ++at) {
            CAPTURE(mode, at);
            Bytes changed = file;
            changed[at] ^= static_cast<Byte>(1 + random.below(255));
            REQUIRE(is_refused(crypter, changed, file, plain));
            REQUIRE(is_refused(crypter, part_of(file, 0, at), file, plain));
        }
    }
}

TEST_CASE("every other sequence of a file's chunks is refused") {
    const TwoWays crypter = small_chunks("ctr");
    const Bytes plain = Random(2).bytes(3 * chunk);
    const Bytes file = crypter.encrypt(plain);
    // Every sequence of up to five chunks: so each drop, repeat, swap and addition.
    for (std::size_t length = 0, count = 1; length <= 5; ++length, count *= 3) {
        for (std::size_t code = 0; code < count; ++code) {
            std::vector<std::size_t> order;
            for (std::size_t digits = code; order.size() < length; digits /= 3) {
                order.push_back(digits % 3);
            }
            CAPTURE(order);
            const Bytes changed = with_chunks(file, order);
            CHECK((changed == file ? crypter.decrypt(changed) == plain : is_refused(crypter, changed, file, plain)));
        }
    }
    Bytes spliced = file;
    copy_bytes(part_of(crypter.encrypt(plain), header + stored, stored), &spliced[header + stored]);
    CHECK(is_refused(crypter, spliced, file, plain));
}

TEST_CASE("threads release nothing from a damaged chunk onwards", "[threads]") {
    TwoWays crypter = small_chunks("cbc", "aes-128");
    crypter.threads = 4;
    Random random(3);
    const Bytes plain = random.bytes(3000 * chunk);
    const Bytes file = crypter.encrypt(plain);
    REQUIRE((crypter.decrypt(file) == plain));
    for (int attempt = 0; attempt < 8; ++attempt) {
        Bytes changed = file;
        changed[header + random.below(file.size() - header)] ^= 1;
        CHECK(is_refused(crypter, changed, file, plain));
    }
}

TEST_CASE("each kind of failure is told apart") {
    TwoWays crypter = small_chunks("ctr");
    const Bytes file = crypter.encrypt(Random(4).bytes((2 * chunk) + 100));
    const auto says = [&](Failure failure, std::string_view words, const Bytes& given) {
        return fails_with(failure, words, [&] { (void)crypter.decrypt(given); });
    };
    const auto flipped = [&](std::size_t at) {
        Bytes changed = file;
        changed[at] ^= 0x10;
        return changed;
    };
    Bytes longer = file;
    append(longer, bytes_of("\n"));
    CHECK(says(Failure::data, "raw data", flipped(0)));
    CHECK(says(Failure::data, "newer format version", flipped(8)));
    CHECK(says(Failure::data, "header is damaged", flipped(90)));
    CHECK(says(Failure::data, "damaged chunk 1 at byte offset 1200", flipped(header + stored + 5)));
    CHECK(says(Failure::data, "truncated", part_of(file, 0, header + (2 * stored))));
    CHECK(says(Failure::data, "truncated", part_of(file, 0, file.size() - 1)));
    CHECK(says(Failure::data, "trailing data", longer));
    CHECK(says(Failure::data, "unknown mode", with_header_byte(file, 9, 6)));
    CHECK(says(Failure::data, "aren't allowed", with_header_byte(file, 10, 21)));
    CHECK(says(Failure::data, "unknown cipher", with_header_byte(file, 12, 'x')));
    CHECK(says(Failure::data, "unknown key derivation", with_header_byte(file, 28, 3)));
    CHECK(says(Failure::data, "reserved", with_header_byte(file, 33, 1)));
    // A forger can mend the checksum, but not the HMAC.
    CHECK(says(Failure::key, "wrong key", with_header_byte(file, 9, 5)));
    crypter.key[0] ^= 1;
    CHECK(says(Failure::key, "wrong key", file));
}

TEST_CASE("a sealed file has the size that the format gives it, at each boundary") {
    Random random(5);
    for (const std::string_view mode : {"ctr", "cbc", "icbc", "cfb", "ofb"}) {
        TwoWays crypter = small_chunks(mode, "3des");
        for (const std::size_t size : {std::size_t{0}, std::size_t{1}, chunk - 8, chunk - 1, chunk, chunk + 1,
                                       (256 * chunk) - 1, 256 * chunk, (256 * chunk) + 1}) {
            CAPTURE(mode, size);
            crypter.longest_read = random.below(2) * 5000;
            const Bytes plain = random.bytes(size);
            const Bytes file = crypter.encrypt(plain);
            const std::size_t padded = mode.ends_with("cbc") ? round_up(size + 1, 8) : size;
            CHECK(file.size() == header + padded + (16 * std::max<std::size_t>(1, (padded + chunk - 1) / chunk)));
            CHECK((crypter.decrypt(file) == plain));
        }
    }
}

TEST_CASE("a range of a sealed file equals that part of the whole") {
    Random random(6);
    for (const char* mode : {"ctr", "cbc", "ofb"}) {
        TwoWays crypter = small_chunks(mode);
        const Bytes plain = random.bytes(4 * chunk);
        const Bytes file = crypter.encrypt(plain);
        for (int attempt = 0; attempt < 80; ++attempt) {
            const std::size_t offset = attempt < 5 ? chunk * random.below(5) : random.below(plain.size());
            const std::size_t length =
                attempt % 3 == 0 ? plain.size() - offset : random.below(plain.size() - offset + 1);
            CAPTURE(mode, offset, length);
            crypter.set_range(offset, length);
            crypter.longest_read = random.below(2) * 700;
            CHECK((crypter.decrypt(file) == part_of(plain, offset, length)));
        }
    }
}

TEST_CASE("a range reads only its own chunks, but the last one if it reaches the end") {
    TwoWays crypter = small_chunks("ctr");
    const Bytes plain = Random(7).bytes(1000 * chunk);
    const Bytes file = crypter.encrypt(plain);
    crypter.set_range(500 * chunk, 2 * chunk);
    Keyring keys(Keyring::Kind::key, crypter.key);
    ThreadBudget budget(1);
    CountingSource source(file);
    MemorySink sink;
    EncryptedInput input(source, nullptr);
    Decryption(crypter.settings, keys).run(input, sink, {keys, budget});
    CHECK((sink.bytes == part_of(plain, 500 * chunk, 2 * chunk)));
    CHECK(source.total < 16 * stored);

    const Bytes cut = part_of(file, 0, header + (900 * stored));
    for (const std::size_t offset : {899 * chunk, 950 * chunk}) {
        crypter.set_range(offset, 5 * chunk);
        CHECK(fails_with(Failure::data, "truncated", [&] { (void)crypter.decrypt(cut); }));
    }
}
