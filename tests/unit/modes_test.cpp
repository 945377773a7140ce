#include "base/hex.hpp"
#include "catch.hpp"
#include "engine/registry.hpp"
#include "mode_model.hpp"
#include "modes/aead.hpp"
#include "modes/message_cipher.hpp"
#include "modes/padding.hpp"

#include <array>

using namespace lanecrypt;
using namespace lanecrypt::test;

namespace {

Scheme scheme_of(std::string_view cipher, std::string_view mode, std::string_view padding = "none") {
    return Scheme::checked(parse_cipher(cipher), parse_mode(mode), parse_padding(padding));
}

ModeModel random_model(const Scheme& scheme, Random& random) {
    const std::array<std::size_t, 5> lanes{1, 3, 64, 100, 600};
    const std::size_t iv_size = scheme.mode.kind == ModeKind::icbc
                                    ? lanes.at(random.below(lanes.size())) * scheme.cipher.block_size()
                                    : scheme.usual_iv_size();
    return {scheme, random.bytes(scheme.cipher.cipher->key_sizes.usual), random.bytes(iv_size)};
}

Bytes in_random_pieces(const ModeModel& model, Direction direction, ByteView in, Cap cap, Random& random) {
    MessageCipher cipher(model.scheme, direction, cap);
    cipher.set_key(model.key);
    cipher.start(model.iv);
    Bytes out(in.size() + largest_block);
    std::size_t done = 0;
    while (in.size() - done > model.scheme.held_back() && random.below(4) != 0) {
        const std::size_t size =
            round_down(random.below(in.size() - done - model.scheme.held_back()), model.scheme.unit());
        cipher.update(in.subspan(done, size), &out[done]);
        done += size;
    }
    out.resize(done + cipher.finish(in.subspan(done), &out[done], done));
    return out;
}

void check_against_model(const ModeModel& model, const Bytes& plain, Random& random) {
    const Bytes encrypted = model.encrypt(plain);
    for (const Cap cap : {Cap{}, cap_named(cap_names().at(random.below(4)))}) {
        CAPTURE(model.scheme.name(), name_of(model.scheme.padding), plain.size(), model.iv.size(), cap.name());
        CHECK((in_random_pieces(model, Direction::encrypt, plain, cap, random) == encrypted));
        CHECK((in_random_pieces(model, Direction::decrypt, encrypted, cap, random) == plain));
    }
}

} // namespace

TEST_CASE("the model gives FIPS 81's and RFC 3962's answers") {
    const Bytes key = decode_hex("0123456789abcdef");
    const Bytes iv = decode_hex("1234567890abcdef");
    const auto des = [&](std::string_view mode, std::string_view text) {
        const ByteView plain = bytes_of(text);
        return encode_hex(ModeModel{scheme_of("des", mode), key, iv}.encrypt({plain.begin(), plain.end()}));
    };
    CHECK(des("cbc", "Now is the time for all ") == "e5c7cdde872bf27c43e934008c389c0f683788499a7c05f6");
    CHECK(des("cfb", "Now is the time for all ") == "f3096249c7f46e51a69e839b1a92f78403467133898ea622");
    CHECK(des("ofb", "Now is the time for all ") == "f3096249c7f46e5135f24a242eeb3d3f3d6d5be3255af8c3");
    CHECK(des("cfb8", "Now is the") == "f31fda07011462ee187f");
    CHECK(des("cfb1", "Now") == "cd1ec9");

    const ModeModel kerberos{scheme_of("aes-128", "cbc", "cs3"), decode_hex("636869636b656e207465726979616b69"),
                             Bytes(16)};
    CHECK(encode_hex(kerberos.encrypt(decode_hex("4920776f756c64206c696b652074686520"))) ==
          "c6353568f2bf8cb4d8a580362da7ff7f97");
}

TEST_CASE("every block cipher equals the model in every mode") {
    Random random(1);
    for (const Cipher* cipher : all_ciphers()) {
        for (const std::string& mode : cipher->is_stream() ? std::vector<std::string>{} : mode_names()) {
            const Scheme scheme = Scheme::checked(CipherSpec::usual(*cipher), parse_mode(mode));
            check_against_model(random_model(scheme, random), random.bytes(random.below(40 * cipher->block_size)),
                                random);
        }
    }
}

TEST_CASE("long messages cross batches, in every mode") {
    Random random(2);
    for (const char* cipher : {"idea", "des", "rc5-16", "rc5-64", "aes-128"}) {
        for (const char* mode : {"ecb", "cbc", "ctr", "icbc", "icbc", "icbc", "cfb", "ofb", "cfb24", "ofb16"}) {
            const Scheme scheme = Scheme::checked(parse_cipher(cipher), parse_mode(mode));
            check_against_model(random_model(scheme, random), random.bytes(9000 + random.below(9000)), random);
        }
    }
}

TEST_CASE("every feedback width equals the model") {
    Random random(3);
    for (const char* cipher : {"3des", "rc5-16", "aes-192"}) {
        for (std::size_t bits = 1; bits <= 8 * parse_cipher(cipher).block_size(); bits = round_up(bits + 1, 8)) {
            for (const std::string mode : {"cfb", "ofb"}) {
                const Scheme scheme = scheme_of(cipher, mode + std::to_string(bits));
                check_against_model(random_model(scheme, random), random.bytes(100 + random.below(200)), random);
            }
        }
    }
}

TEST_CASE("every padding equals the model at every length around a few blocks") {
    Random random(4);
    for (const char* cipher : {"idea", "aes-128"}) {
        const std::size_t block = parse_cipher(cipher).block_size();
        for (const auto& [mode, padding] :
             std::initializer_list<std::pair<const char*, const char*>>{{"cbc", "pkcs5"},
                                                                        {"cbc", "zero"},
                                                                        {"cbc", "iso7816"},
                                                                        {"ecb", "x923"},
                                                                        {"cfb", "iso7816"},
                                                                        {"ctr", "x923"},
                                                                        {"cbc", "cs1"},
                                                                        {"cbc", "cs2"},
                                                                        {"cbc", "cs3"},
                                                                        {"ecb", "cs1"},
                                                                        {"ecb", "cs2"},
                                                                        {"ecb", "cs3"},
                                                                        {"ctr", "pkcs5"},
                                                                        {"cfb8", "pkcs5"},
                                                                        {"ofb", "zero"},
                                                                        {"icbc", "zero"}}) {
            const Scheme scheme = scheme_of(cipher, mode, padding);
            for (std::size_t size = steals(scheme.padding) ? block : 0; size <= (3 * block) + 1; ++size) {
                Bytes plain = random.bytes(size);
                std::ranges::replace(plain, 0, 1);
                check_against_model(random_model(scheme, random), plain, random);
            }
        }
    }
}

TEST_CASE("the counter carries across every byte, and wraps, inside a batch") {
    Random random(5);
    for (const char* cipher : {"idea", "des", "rc5-16", "rc5-64", "aes-256"}) {
        ModeModel model = random_model(scheme_of(cipher, "ctr"), random);
        for (std::size_t ones = 1; ones <= model.iv.size(); ones *= 2) {
            std::fill(model.iv.rbegin(), model.iv.rbegin() + static_cast<std::ptrdiff_t>(ones), 0xff);
            model.iv.back() = static_cast<Byte>(random.below(256));
            check_against_model(model, random.bytes(600 * model.iv.size()), random);
        }
    }
}

TEST_CASE("PKCS#5 padding is refused wherever it is wrong") {
    Random random(6);
    const ModeModel padded = random_model(scheme_of("des", "ecb", "pkcs5"), random);
    const ModeModel bare{scheme_of("des", "ecb"), padded.key, {}};
    for (const char* last_block : {"0101010101010100", "0909090909090909", "0708080808080808", "0000000000030203",
                                   "00000000000000ff", "0000000000000102"}) {
        CAPTURE(last_block);
        const Bytes encrypted = bare.encrypt(decode_hex(last_block));
        CHECK(fails_with(Failure::data, "padding",
                         [&] { in_random_pieces(padded, Direction::decrypt, encrypted, Cap{}, random); }));
    }
}

TEST_CASE("OpenSSL's names give cipher and mode together") {
    const auto parsed = [](std::string_view name) {
        const NamedCipher named = parse_cipher_and_mode(name);
        return named.cipher.name() + " " + (named.mode ? named.mode->name() : "-");
    };
    CHECK(parsed("DES-EDE3-CBC") == "3des cbc");
    CHECK(parsed("des-ede3") == "3des ecb");
    CHECK(parsed("des-ede-cfb") == "2des cfb");
    CHECK(parsed("des-ede3-cfb8") == "3des cfb8");
    CHECK(parsed("bf-cfb") == "blowfish cfb");
    CHECK(parsed("aes-256-ctr") == "aes-256 ctr");
    CHECK(parsed("rc5") == "rc5-32/12 -");
    CHECK(parsed("rc5-64/0") == "rc5-64/0 -");
    CHECK(parsed("safer-sk64/10") == "safer-sk64/10 -");
    CHECK(parsed("aes-256-gcm") == "aes-256 gcm");
    CHECK(fails_with(Failure::usage, "does not support", [&] { parsed("mars-cbc"); }));
    for (const char* name : {"aes-128-xts", "aes-256-gcm-siv", "aes256-wrap-pad", "AES/CCM/NoPadding", "aes-ocb"}) {
        CHECK(fails_with(Failure::usage, "does not support; Python's cryptography",
                         [&] { parse_cipher_and_mode(name, 16); }));
    }
    CHECK(fails_with(Failure::usage, "cs1 for OpenSSL", [&] { parsed("aes-128-cbc-cts"); }));
    CHECK(fails_with(Failure::usage, "0 to 255", [&] { parsed("rc5-32/256"); }));
}

TEST_CASE("a bare aes takes its size from the key, or asks for one") {
    CHECK(parse_cipher_and_mode("aes", 16).cipher.name() == "aes-128");
    CHECK(parse_cipher_and_mode("AES-CBC", 24).cipher.name() == "aes-192");
    CHECK(parse_cipher_and_mode("AES/GCM/NoPadding", 32).cipher.name() == "aes-256");
    CHECK(parse_cipher_and_mode("aes-128", 32).cipher.name() == "aes-128");
    for (const char* name : {"aes", "aes-cbc", "AES/CBC/PKCS5Padding"}) {
        CHECK(fails_with(Failure::usage, "choose aes-128, aes-192 or aes-256", [&] { parse_cipher_and_mode(name); }));
        CHECK(fails_with(Failure::usage, "takes 16, 24 or 32", [&] { parse_cipher_and_mode(name, 20); }));
    }
}

TEST_CASE("Java's names give Java's bytes") {
    // From OpenJDK 17's SunJCE. Key byte i is 7i + 1, and IV byte i is 0xf0 + i.
    struct Answer {
        const char* name;
        std::size_t key_size;
        const char* encrypted;
    };
    const ByteView plain = bytes_of("twenty-one bytes long");
    Random random(7);
    for (const auto& [name, key_size, encrypted] : std::initializer_list<Answer>{
             {"DESede/CBC/PKCS5Padding", 24, "7fe8f0d2f972be8a11ffcbe6a946289353d29c23ee534b47"},
             {"AES/CTR/NoPadding", 16, "ef69dd006ed5d6686cb205250ae10dbb4d1377bed2"},
             {"AES/CTS/NoPadding", 16, "14a421bac4cd6db90c0632055fb647e3f9e1f5da45"},
             {"DES/CFB8/NoPadding", 8, "f58b0f74b2f209cc50491e41cc15170f75fc6fe001"},
             {"DES/CFB8/PKCS5Padding", 8, "f58b0f74b2f209cc50491e41cc15170f75fc6fe001d9f987"},
             {"DES/OFB16/NoPadding", 8, "f5d87ac0b6f235918de88a5552e19e93a605f5d991"},
             {"DES/OFB/PKCS5Padding", 8, "f5d84ebdbc717d0e58be79b084e92ca8a45bcee72a78cdf7"},
             {"ARCFOUR/ECB/NoPadding", 16, "31b797e958baf1834b78d9ab0487d1c722da88720e"},
             {"Blowfish/CBC/PKCS5Padding", 16, "aa691218dba8eae1039cae9e07d5cddbfcc355f77688d632"},
             {"DES/CBC/ISO10126Padding", 8, "4530bbd88ce1a19921903e68692ea65d5e88f41743dbb5d8"}}) {
        CAPTURE(name);
        const NamedCipher named = parse_cipher_and_mode(name, key_size);
        const Scheme scheme = Scheme::checked(named.cipher, named.mode, named.padding);
        ModeModel model{scheme, Bytes(key_size), Bytes(scheme.usual_iv_size())};
        std::ranges::generate(model.key, [i = 0]() mutable { return static_cast<Byte>((7 * i++) + 1); });
        std::ranges::generate(model.iv, [i = 0]() mutable { return static_cast<Byte>(0xf0 + i++); });
        const Bytes decrypted = in_random_pieces(model, Direction::decrypt, decode_hex(encrypted), Cap{}, random);
        CHECK(text_of(decrypted) == text_of(plain));
    }
    CHECK(parse_cipher_and_mode("AES_256/GCM/PKCS5Padding").padding == Padding::none);
    CHECK(parse_cipher_and_mode("rc5-32/16/CBC/X9.23Padding").padding == Padding::x923);
    CHECK(fails_with(Failure::usage, "providers differ", [] { parse_cipher_and_mode("DES/CTR/PKCS5Padding"); }));
    CHECK(fails_with(Failure::usage, "pkcs5padding", [] { parse_cipher_and_mode("DES/CBC/PKCS5"); }));
    CHECK(fails_with(Failure::usage, "Java's javax.crypto", [] { parse_cipher_and_mode("DES/PCBC/NoPadding"); }));
}

TEST_CASE("each padding is measured, or found malformed") {
    struct Row {
        const char* block;
        std::array<std::size_t, 5> lengths;
    };
    const std::array paddings{Padding::pkcs5, Padding::x923, Padding::iso10126, Padding::iso7816, Padding::zero};
    for (const auto& [block, lengths] : std::initializer_list<Row>{{"4141414141414101", {1, 1, 1, 0, 0}},
                                                                   {"0808080808080808", {8, 0, 8, 0, 0}},
                                                                   {"0000000000000008", {0, 8, 8, 0, 0}},
                                                                   {"0100000000000008", {0, 0, 8, 0, 0}},
                                                                   {"0000000000000009", {0, 0, 0, 0, 0}},
                                                                   {"4141414141000003", {0, 3, 3, 0, 0}},
                                                                   {"4141414141000103", {0, 0, 3, 0, 0}},
                                                                   {"8000000000000000", {0, 0, 0, 8, 7}},
                                                                   {"8000414180008080", {0, 0, 0, 1, 0}},
                                                                   {"8000004100000000", {0, 0, 0, 0, 4}},
                                                                   {"0000000000000000", {0, 0, 0, 0, 8}}}) {
        for (std::size_t i = 0; i < paddings.size(); ++i) {
            CAPTURE(block, name_of(paddings.at(i)));
            CHECK(padding_length(paddings.at(i), decode_hex(block)) == lengths.at(i));
        }
    }
}

TEST_CASE("iso10126 fills with fresh random bytes, and counts them") {
    std::array<Bytes, 2> blocks{Bytes(16, 'a'), Bytes(16, 'a')};
    for (Bytes& block : blocks) {
        CHECK(pad(Padding::iso10126, 16, block.data(), 1) == 16);
        CHECK((block.front() == 'a' && block.back() == 15));
    }
    CHECK(blocks[0] != blocks[1]);
}

TEST_CASE("bad padding names the one that fits, at every length of text") {
    Random random(8);
    const std::string text = "na\u00efve \u6587\u5b57, then a plain line of text that goes on\n";
    for (const char* cipher : {"des", "aes-128"}) {
        for (const char* padding : {"zero", "iso7816", "x923", "iso10126"}) {
            const ModeModel writer = random_model(scheme_of(cipher, "cbc", padding), random);
            const ModeModel reader{scheme_of(cipher, "cbc", "pkcs5"), writer.key, writer.iv};
            const std::size_t block = writer.iv.size();
            for (std::size_t size = 14; size <= text.size(); ++size) {
                CAPTURE(cipher, padding, size);
                const Bytes encrypted = writer.encrypt({text.data(), text.data() + size});
                const auto read = [&] {
                    MessageCipher single(reader.scheme, Direction::decrypt, Cap{});
                    single.set_key(reader.key);
                    single.start(reader.iv);
                    single.finish(encrypted, Bytes(encrypted.size()).data());
                };
                const bool zero = writer.scheme.padding == Padding::zero;
                if (size % block == block - 1 && !zero && writer.scheme.padding != Padding::iso7816) {
                    CHECK_NOTHROW(read()); // a count of 1 is pkcs5 too
                } else if (writer.scheme.padding == Padding::iso10126 && block == 8 && size % 4 != 0) {
                    CHECK(fails_with(Failure::data, size % 8 > 4 ? "of those to keep" : "bad padding: the last", read));
                } else {
                    CHECK(fails_with(Failure::data,
                                     concat("the padding ", zero && size % block == 0 ? "none" : padding), read));
                }
            }
        }
    }
}

TEST_CASE("a last byte that counts the bytes to keep is never taken for padding that gives other bytes") {
    Random random(10);
    for (int attempt = 0; attempt < 2000; ++attempt) {
        const std::size_t kept = 2 + random.below(6);
        Bytes plain = random.bytes(16);
        copy_bytes(bytes_of("a line of plain text").first(8 + kept), plain.data());
        plain.back() = static_cast<Byte>(kept);
        CAPTURE(plain);
        REQUIRE((kept == 4 || std::string(bad_padding(plain, 8).hint()).find("iso10126") == std::string::npos));
    }
}

TEST_CASE("noise seldom fits a padding, and text that runs to the end never does") {
    Random random(9);
    for (const std::size_t block : {std::size_t{8}, std::size_t{16}}) {
        const Bytes noise = random.bytes(40000 * block);
        int fits = 0;
        for (std::size_t at = 0; at < noise.size(); at += block) {
            fits += padding_that_fits({&noise[at], block}) ? 1 : 0;
        }
        CHECK(fits < 40);
    }
    for (const char* text :
         {"sixteen letters\n", "fourteen bytes\r\n", "thirteen byte\u4e00", "Gr\u00fc\u00dfe, K\u00f6lner\n"}) {
        CHECK_FALSE(padding_that_fits(bytes_of(text).last(16)));
    }
    CHECK(std::string(bad_padding(decode_hex("9fc3e1077d52ab00"), 8).hint()).ends_with("the key is the likely cause"));
    CHECK(std::string(bad_padding(decode_hex("41414141414141419fc3e1077d52ab77"), 8).hint()).ends_with("damaged"));
}

TEST_CASE("GCM gives its authors' test case 4 however it is cut, and refuses any change") {
    const Bytes key = decode_hex("feffe9928665731c6d6a8f9467308308");
    std::array<Bytes, 4> sent{
        decode_hex("cafebabefacedbaddecaf888"), decode_hex("feedfacedeadbeeffeedfacedeadbeefabaddad2"),
        decode_hex("42831ec2217774244b7221b784d0d49ce3aa212f2c02a4e035c17e2329aca12e21d514b25466931c7d8f6a5aac84aa05"
                   "1ba30b396a0aac973d58e091"),
        decode_hex("5bc94fbc3221a5db94fae95ae7121a47")};
    const auto& [iv, aad, encrypted, tag] = sent;
    const Bytes plain = decode_hex("d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a721c3c0c9595680953"
                                   "2fcf0e2449a6b525b16aedf5aa0de657ba637b39");
    Aead sealer(AeadKind::gcm, parse_cipher("aes-128"), Direction::encrypt);
    Aead opener(AeadKind::gcm, parse_cipher("aes-128"), Direction::decrypt);
    sealer.set_key(key);
    opener.set_key(key);
    Bytes out(plain.size());
    for (std::size_t cut = 0; cut <= plain.size(); cut += 5) {
        sealer.start(Bytes(12), plain); // and abandoned
        sealer.start(iv, aad);
        sealer.update(ByteView(plain).first(cut), out.data());
        sealer.update(ByteView(plain).subspan(cut), out.data() + cut);
        CHECK(std::ranges::equal(sealer.finish(), tag));
        CHECK(out == encrypted);
    }
    const auto opens = [&](std::size_t tag_size) {
        opener.start(sent[0], sent[1]);
        opener.update(sent[2], out.data());
        return opener.finish(ByteView(sent[3]).first(tag_size));
    };
    for (Bytes& part : sent) {
        part.back() ^= 1;
        CHECK_FALSE(opens(16));
        part.back() ^= 1;
        CHECK(opens(16));
        CHECK(out == plain);
    }
    CHECK_FALSE(opens(12));
    CHECK(fails_with(Failure::usage, "empty", [&] { opener.start({}); }));
}

TEST_CASE("gcm is for AES, unpadded, and never passes for another mode") {
    CHECK(fails_with(Failure::usage, "AES only", [] { scheme_of("3des", "gcm"); }));
    CHECK(fails_with(Failure::usage, "no padding", [] { scheme_of("aes-128", "gcm", "pkcs5"); }));
    CHECK(fails_with(Failure::usage, "raw format",
                     [] { const MessageCipher cipher(scheme_of("aes-128", "gcm"), Direction::encrypt, Cap{}); }));
}
