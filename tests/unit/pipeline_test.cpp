#include "base/hex.hpp"
#include "engine/registry.hpp"
#include "modes/message_cipher.hpp"
#include "stream/pipeline.hpp"
#include "streams.hpp"

using namespace lanecrypt;
using namespace lanecrypt::test;

namespace {

// These tests are about the cuts, and under ThreadSanitizer a real cipher takes minutes.
constexpr const char* cheap_cipher = "rc5-32/2";

TwoWays raw_crypter(std::string_view cipher, std::string_view mode, std::string_view padding) {
    TwoWays crypter{.format = "raw"};
    const Scheme scheme = Scheme::checked(parse_cipher(cipher), parse_mode(mode), parse_padding(padding));
    crypter.settings.add(setting::cipher, concat(cipher))
        .add(setting::mode, concat(mode))
        .add(setting::padding, concat(padding));
    crypter.settings.add(setting::iv, encode_hex(Random(1).bytes(scheme.usual_iv_size())));
    crypter.key.resize(scheme.cipher.cipher->key_sizes.usual);
    return crypter;
}

Bytes in_one_piece(const TwoWays& crypter, const Bytes& plain) {
    const SchemeChoice options = SchemeChoice::of(crypter.settings);
    MessageCipher cipher({*options.cipher, *options.mode, *options.padding}, Direction::encrypt, Cap{});
    cipher.set_key(crypter.key);
    cipher.start(*crypter.settings.hex(setting::iv));
    Bytes out(plain.size() + largest_block);
    out.resize(cipher.finish(plain, out.data()));
    return out;
}

class FailingCopy final : public Transform {
public:
    explicit FailingCopy(std::atomic<std::size_t>& applied) : applied_(applied) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        ++applied_;
        if (segment.offset >= 5000) {
            throw Error(Failure::data, "at " + std::to_string(segment.offset) + ".");
        }
        copy_bytes(segment.data, out);
        return segment.data.size();
    }

private:
    std::atomic<std::size_t>& applied_;
};

} // namespace

TEST_CASE("raw output is the same for any threads and read sizes", "[threads]") {
    Random random(1);
    for (const auto& [mode, padding] : std::initializer_list<std::pair<const char*, const char*>>{{"ecb", "cs2"},
                                                                                                  {"cbc", "pkcs5"},
                                                                                                  {"cbc", "cs3"},
                                                                                                  {"ctr", "none"},
                                                                                                  {"icbc", "pkcs5"},
                                                                                                  {"cfb", "none"},
                                                                                                  {"cfb40", "none"},
                                                                                                  {"ofb", "none"}}) {
        for (const std::size_t size : {usual_segment_size - 8, usual_segment_size + 1, (2 * usual_segment_size) + 32,
                                       (5 * usual_segment_size) + random.below(999)}) {
            TwoWays crypter = raw_crypter(cheap_cipher, mode, padding);
            const Bytes plain = random.bytes(size);
            const Bytes encrypted = in_one_piece(crypter, plain);
            for (const unsigned threads : {1U, 4U}) {
                CAPTURE(mode, padding, size, threads);
                crypter.threads = threads;
                crypter.longest_read = random.below(2) * 70001;
                CHECK((crypter.encrypt(plain) == encrypted));
                CHECK((crypter.decrypt(encrypted) == plain));
            }
        }
    }
}

TEST_CASE("input that comes a byte at a time gives the same output") {
    TwoWays crypter = raw_crypter("3des", "cbc", "cs1");
    const Bytes plain = Random(2).bytes(5003);
    crypter.longest_read = 1;
    CHECK((crypter.encrypt(plain) == in_one_piece(crypter, plain)));
    CHECK((crypter.decrypt(in_one_piece(crypter, plain)) == plain));
}

TEST_CASE("a range of raw data equals that part of the whole") {
    Random random(3);
    for (const auto& [mode, padding] : std::initializer_list<std::pair<const char*, const char*>>{
             {"ecb", "cs3"}, {"cbc", "pkcs5"}, {"cbc", "cs3"}, {"ctr", "none"}, {"icbc", "pkcs5"}, {"cfb24", "none"}}) {
        TwoWays crypter = raw_crypter("des", mode, padding);
        const Bytes plain = random.bytes(1500 + random.below(8));
        const Bytes encrypted = crypter.encrypt(plain);
        for (int attempt = 0; attempt < 60; ++attempt) {
            const std::size_t offset = plain.size() - random.below(attempt % 2 == 0 ? 40 : plain.size() + 1);
            const std::size_t length = random.below(plain.size() - offset + 1);
            CAPTURE(mode, padding, offset, length);
            crypter.set_range(offset, length);
            crypter.longest_read = random.below(2) * 100;
            CHECK((crypter.decrypt(encrypted) == part_of(plain, offset, length)));
        }
    }
}

TEST_CASE("the first error in the stream is the one reported, and it stops the rest", "[threads]") {
    const Bytes input = Random(4).bytes(1000000);
    for (const bool in_order : {false, true}) {
        std::atomic<std::size_t> applied = 0;
        MemorySource source(input);
        MemorySink sink;
        ThreadBudget budget(4);
        const Plan plan{.segment_size = 100, .in_order = in_order, .make_transform = [&] {
                            return std::make_unique<FailingCopy>(applied);
                        }};
        CHECK(fails_with(Failure::data, "at 5000.", [&] { Pipeline(plan, sink, budget).take_all(source); }));
        CHECK((sink.bytes == part_of(input, 0, 5000)));
        CHECK(applied <= 54);
    }
}

TEST_CASE("a writer that a reader's threads push into gives the same bytes", "[threads]") {
    const TwoWays old = raw_crypter(cheap_cipher, "ctr", "none");
    const Bytes plain = Random(5).bytes((9 * usual_segment_size) + 77);
    const Bytes encrypted = old.encrypt(plain);
    for (const char* mode : {"ctr", "cbc", "icbc"}) {
        const TwoWays fresh = raw_crypter(cheap_cipher, mode, "pkcs5");
        Keyring keys(Keyring::Kind::key, fresh.key);
        ThreadBudget budget(4);
        const Job job{keys, budget};
        const Encryption encryption(format_named("raw"), fresh.settings, keys);
        MemorySink output;
        const auto writer = encryption.start(output, job);
        TwoWays reader = old;
        reader.threads = 4;
        reader.crypt(Direction::decrypt, encrypted, *writer);
        writer->finish();
        CHECK((output.bytes == in_one_piece(fresh, plain)));
    }
}

TEST_CASE("a failure in pushed work stops the pusher, with nothing written after it", "[threads]") {
    const Bytes input = Random(6).bytes(4000 + 1100);
    std::atomic<std::size_t> applied = 0;
    MemorySink sink;
    ThreadBudget budget(1);
    Pipeline pipeline({.segment_size = 100, .make_transform = [&] { return std::make_unique<FailingCopy>(applied); }},
                      sink, budget);
    pipeline.write(input);
    std::thread([&] { pipeline.catch_up(); }).join();
    CHECK(fails_with(Failure::data, "at 5000.", [&] { pipeline.finish(); }));
    CHECK((sink.bytes == part_of(input, 0, 5000)));
}
