#include "base/hex.hpp"
#include "catch.hpp"
#include "keys/argon2.hpp"
#include "keys/hash_lanes.hpp"
#include "keys/hmac.hpp"
#include "keys/pkcs12.hpp"
#include "keys/s2k.hpp"
#include "stream/threads.hpp"

#include <openssl/evp.h>

#include <deque>

using namespace lanecrypt;

namespace {

std::string hex(const Secret& secret) { return encode_hex(secret.view()); }

std::string derived(std::string_view kdf, std::string_view passphrase, ByteView salt, std::size_t size) {
    return hex(Kdf::parse(kdf).derive(bytes_of(passphrase), salt, size));
}

// Passphrases of every length around the blocks' sizes, and salts of their own.
struct Inputs {
    explicit Inputs(std::size_t count, std::size_t longest = 140) {
        test::Random random(static_cast<unsigned>(count));
        for (std::size_t i = 0; i < count; ++i) {
            const Bytes& passphrase = bytes.emplace_back(random.bytes(((11 * i) + count) % longest));
            all.push_back({passphrase, bytes.emplace_back(random.bytes(8))});
        }
    }

    std::deque<Bytes> bytes;
    std::vector<KdfInput> all;
};

template <typename Reference>
void check_many(const Kdf& kdf, const Inputs& inputs, std::size_t key_size, std::size_t iv_size, Reference reference) {
    std::string wanted;
    for (const KdfInput& input : inputs.all) {
        wanted += reference(input);
    }
    for (const std::string& cap : cap_names()) {
        INFO(kdf.name() << " of " << inputs.all.size() << " under " << cap);
        CHECK(hex(kdf.derive_many(inputs.all, key_size, iv_size, cap_named(cap))) == wanted);
    }
}

std::string chained(const DigestAlgorithm& digest, ByteView first, ByteView second, ByteView suffix, unsigned count) {
    Bytes hash(first.begin(), first.end());
    append(hash, second);
    for (unsigned done = 0; done < count; ++done) {
        append(hash, suffix);
        hash = digest.of(hash);
    }
    return encode_hex(hash);
}

} // namespace

TEST_CASE("PBKDF2 gives the answers of RFC 6070 and RFC 7914") {
    CHECK(derived("pbkdf2-sha1:4096", "password", bytes_of("salt"), 20) == "4b007901b765489abead49d926f721d065a429c1");
    CHECK(derived("pbkdf2-sha1:4096", "passwordPASSWORDpassword", bytes_of("saltSALTsaltSALTsaltSALTsaltSALTsalt"),
                  25) == "3d2eec4fe41c849b80c8d83662c0e44a8b291a964cf2f07038");
    CHECK(derived("pbkdf2-sha256:1", "passwd", bytes_of("salt"), 16) == "55ac046e56e3089fec1691c22544b605");
}

TEST_CASE("PBKDF1 gives the answers in Passlib's tests") {
    CHECK(derived("pbkdf1-sha1:1000", "password", decode_hex("78578e5a5d63cb06"), 16) ==
          "dc19847e05c64d2faf10ebfb4a3d2a20");
    CHECK(derived("pbkdf1-md5:1000", "password", bytes_of("salt"), 16) == "8475c6a8531a5d27e386cd496457812c");
}

TEST_CASE("EVP_BytesToKey gives what openssl enc -P prints") {
    CHECK(derived("evp-md5", "password", decode_hex("0102030405060708"), 48) ==
          "e7b0971e52ca5cc8d0539fb3412f6316f7ba2e6ee293d9f3457b99436b51ce02"
          "8d450e2ed75a84a923d4eac9fe49226b");
}

TEST_CASE("EVP_BytesToKey with a count gives what libcrypto's does") {
    check_many(Kdf::parse("evp-md5:7"), Inputs(30), 32, 16, [](const KdfInput& input) {
        Bytes both(48);
        const Byte* const text =
            input.passphrase.empty() ? both.data() : input.passphrase.data(); // null derives nothing
        REQUIRE(EVP_BytesToKey(EVP_aes_256_cbc(), EVP_md5(), input.salt.data(), text,
                               static_cast<int>(input.passphrase.size()), 7, both.data(), &both[32]) == 32);
        return encode_hex(both);
    });
}

TEST_CASE("scrypt gives the answers of RFC 7914") {
    CHECK(derived("scrypt:16:1:1", "", {}, 16) == "77d6576238657b203b19ca42c18a0497");
    CHECK(derived("scrypt:1024:8:16", "password", bytes_of("NaCl"), 16) == "fdbabe1c9d3472007856e7190d01e9fe");
}

TEST_CASE("SHA1PRNG gives what Java 17's SecureRandom does") {
    CHECK(derived("sha1prng", "harbour", {}, 64) == "1109717199901b218c7e63fb90af5d4a23e23e6879626b8695638758ca3565d9"
                                                    "6573b9c78a3ca0722b5c341b02076a4b63434b22bd2a0e7b86f57d74dcaa19e1");
}

TEST_CASE("a digest's name alone gives its start, or that of its hex") {
    CHECK(derived("MD5", "", {}, 8) == "d41d8cd98f00b204");
    CHECK(derived("md5-hex", "", {}, 24) == encode_hex(bytes_of("d41d8cd98f00b204e9800998")));
    CHECK(test::fails_with(Failure::usage, "gives 16 bytes", [] { derived("md5", "", {}, 24); }));
}

TEST_CASE("the check of a hash kernel sees a wrong last lane") {
    hash_lanes::HashKernel faulty = hash_lanes::all_kernels().back();
    faulty.lanes = 2;
    faulty.run = [](hash_lanes::Chain* chains, std::uint64_t steps, std::size_t fed) {
        hash_lanes::all_kernels().back().run(chains, steps, fed);
        chains[1] = chains[0];
    };
    CHECK(hash_lanes::check_kernel(faulty).has_value());
}

TEST_CASE("many derivations in lanes give what libcrypto gives for each") {
    for (const char* const name : {"md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha512-256", "sha3-256"}) {
        const DigestAlgorithm& digest = digest_named(name);
        for (const std::size_t count : std::to_array<std::size_t>({1, 2, 3, 9, 25, 49})) {
            const Inputs inputs(count);
            check_many({Kdf::Family::pbkdf2, &digest, 4}, inputs, 56, 16, [&](const KdfInput& input) {
                return hex(libcrypto_pbkdf2(digest, input.passphrase, input.salt, 4, 72));
            });
            check_many({Kdf::Family::pbkdf1, &digest, 5}, inputs, 8, 8, [&](const KdfInput& input) {
                return chained(digest, input.passphrase, input.salt, {}, 5).substr(0, 32);
            });
        }
        Inputs texts(27);
        for (std::size_t i = 0; i < texts.bytes.size(); i += 2) {
            std::ranges::transform(texts.bytes[i], texts.bytes[i].begin(), [](Byte byte) { return byte % 128; });
        }
        texts.all.push_back({bytes_of("Gr\xc3\xbc\xc3\x9f \xf0\x9f\x94\x91"), {}});
        texts.all.push_back({bytes_of("Gr\xfc\xdf"), bytes_of("salt")});
        check_many({Kdf::Family::pkcs12, &digest, 3}, texts, 70, 16, [&](const KdfInput& input) {
            return hex(pkcs12_kdf(digest, input.passphrase, input.salt, 3, Pkcs12Use::key, 70)) +
                   hex(pkcs12_kdf(digest, input.passphrase, input.salt, 3, Pkcs12Use::iv, 16));
        });
    }
}

TEST_CASE("SunJCE's chains take the passphrase at each step, whether or not it fits a block") {
    const DigestAlgorithm& md5 = digest_named("md5");
    for (const std::size_t longest : std::to_array<std::size_t>({40, 41, 100})) {
        check_many(Kdf::parse("sunjce-3des-md5:6"), Inputs(45, longest), 24, 8, [&](const KdfInput& input) {
            return chained(md5, input.salt.first(4), {}, input.passphrase, 6) +
                   chained(md5, input.salt.last(4), {}, input.passphrase, 6);
        });
    }
}

TEST_CASE("Argon2id in several lanes gives what the reference implementation does") {
    ThreadBudget threads(2);
    const ByteView salt = bytes_of("sixteen byte sal");
    CHECK(hex(argon2id(bytes_of("harbour"), salt, {64, 3, 4}, 24, threads)) ==
          "b4cf8d0e176f33a56bb00b6e3697d0ef26af0af373c32b09");
    CHECK(hex(argon2id(bytes_of("harbour"), salt, {16384, 1, 3}, 16, threads)) == "7bcf8c00770115588cb09c48722b5676");
    CHECK(hex(argon2id({}, salt, {8, 2, 1}, 16, threads)) == "683b0606c833486f8b3a71bd96f0066b");
    CHECK(test::fails_with(Failure::data, "4 GiB", [&] { argon2id(salt, salt, {1U << 22U, 1, 4}, 16, threads); }));
}

TEST_CASE("S2K gives the answers in the tests of Go's openpgp package") {
    const DigestAlgorithm* const sha1 = &digest_named("sha1");
    CHECK(hex(S2k{sha1}.derive(bytes_of("hello"), 4)) == "aaf4c61d");
    CHECK(hex(S2k{sha1, {1, 2, 3, 4}}.derive(bytes_of("bar"), 29)) ==
          "bd8aac6b9ea9cae04eae6a91c6133b58b5d9a61c14f355516ed9370456");
    CHECK(hex(S2k{sha1, {4, 3, 2, 1}, 31}.derive(bytes_of("bar"), 29)) ==
          "2af5a99b54f093789fd657f19bd245af7604d0f6ae06f66602a46a08ae");
    CHECK(hex(S2k{sha1, {1, 2, 3, 4, 5, 6, 7, 8}, S2k::decode_count(0xf1)}.derive(bytes_of("hello"), 4)) == "f2a57b7c");
}

TEST_CASE("S2K hashes the whole passphrase, however small the count") {
    const DigestAlgorithm& md5 = digest_named("md5");
    const Bytes passphrase = test::Random(1).bytes(10000);
    CHECK(hex(S2k{&md5, {}, 1024}.derive(passphrase, 16)) == encode_hex(md5.of(passphrase)));
}

TEST_CASE("SunJCE reverses the first half of a salt whose halves are equal") {
    const std::string reversed = derived("sunjce-3des-md5:3", "pass", decode_hex("0403020101020304"), 32);
    CHECK(derived("sunjce-3des-md5:3", "pass", decode_hex("0102030401020304"), 32) == reversed);
    CHECK(reversed.substr(0, 32) != reversed.substr(32));
}

TEST_CASE("a KDF's name is parsed, and written again") {
    for (const char* const name :
         {"evp-md5", "evp-sha512-256:2048", "pbkdf2-sha1:2147483647", "pbkdf1-md2:1", "sha3-256", "sha256-hex",
          "pkcs12-sha1:20", "scrypt:16384:8:1", "sha1prng", "xor-fold"}) {
        CHECK(Kdf::parse(name).name() == name);
    }
    CHECK(Kdf::parse("PBKDF2-SHA1", 1000).name() == "pbkdf2-sha1:1000");
    CHECK(Kdf::parse("dotnet-pbkdf1-sha1", 1000).count == 100);
    for (const char* const name :
         {"evp-md5:0", "evp-md5:", "evp-md5:-1", "evp-md5:2147483648", "evp-md5:1e4", "md5:2", "pbkdf2-sha1"}) {
        CHECK(test::fails_with(Failure::usage, "iterations", [&] { Kdf::parse(name); }));
    }
    for (const char* const name : {"scrypt", "scrypt:", "scrypt:1000:8:1", "scrypt:16:0:1", "scrypt:16:1:1:1",
                                   "scrypt:2097152:8:1", "scrypt:1048576:8:17", "scrypt:9223372036854775808:2:1"}) {
        CHECK(test::fails_with(Failure::usage, "scrypt", [&] { Kdf::parse(name); }));
    }
}
