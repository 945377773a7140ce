#include "measure/selftest.hpp"

#include "base/hex.hpp"
#include "base/text.hpp"
#include "engine/registry.hpp"

#include <array>

namespace lanecrypt {
namespace {

struct DigestAnswer {
    std::string_view algorithm;
    std::string_view source;
    std::string_view text;
    std::string_view digest;
};

constexpr std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz";
// 56 bytes, so that the padding needs a block of its own.
constexpr std::string_view overlapping = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";

constexpr auto digest_answers = std::to_array<DigestAnswer>({
    {"md2", "RFC 1319", "", "8350e5a3e24c153df2275c9f80692773"},
    {"md2", "RFC 1319", alphabet, "4e8ddff3650292ab5a4108c3aa47940b"},
    {"md4", "RFC 1320", "", "31d6cfe0d16ae931b73c59d7e0c089c0"},
    {"md4", "RFC 1320", alphabet, "d79e1c308aa5bbcdeea8ed63df412da9"},
    {"md5", "RFC 1321", "", "d41d8cd98f00b204e9800998ecf8427e"},
    {"md5", "RFC 1321", alphabet, "c3fcd3d76192e4007dfb496cca67e13b"},
    {"sha1", "FIPS 180-2", "abc", "a9993e364706816aba3e25717850c26c9cd0d89d"},
    {"sha1", "FIPS 180-2", overlapping, "84983e441c3bd26ebaae4aa1f95129e5e54670f1"},
    {"sha224", "FIPS 180-2", "abc", "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7"},
    {"sha224", "FIPS 180-2", overlapping, "75388b16512776cc5dba5da1fd890150b0c6455cb4f58b1952522525"},
    {"sha256", "FIPS 180-2", "abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
    {"sha256", "FIPS 180-2", overlapping, "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"},
    {"sha384", "FIPS 180-2", "abc",
     "cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed"
     "8086072ba1e7cc2358baeca134c825a7"},
    {"sha512", "FIPS 180-2", "abc",
     "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
     "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"},
    {"sha3-224", "NIST's examples for FIPS 202", "", "6b4e03423667dbb73b6e15454f0eb1abd4597f9a1b078e3f5b5a6bc7"},
    {"sha3-256", "NIST's examples for FIPS 202", "",
     "a7ffc6f8bf1ed76651c14756a061d662f580ff4de43b49fa82d80a4b80f8434a"},
    {"sha3-384", "NIST's examples for FIPS 202", "",
     "0c63a75b845e4f7d01107d852e4c2485c51a50aaaa94fc61995e71bbee983a2a"
     "c3713831264adb47fb6bd1e058d5f004"},
    {"sha3-512", "NIST's examples for FIPS 202", "",
     "a69f73cca23a9ac5c8b567dc185a756e97c982164fe25859e0d1dcc1475c80a6"
     "15b2123af1f5f94c11e3e9402c3ac558f500199d95b6d3e301758586281dcd26"},
    {"sha512-224", "NIST's examples for FIPS 180-4", "abc", "4634270f707b6a54daae7530460842e20e37ed265ceee9a43e8924aa"},
    {"sha512-256", "NIST's examples for FIPS 180-4", "abc",
     "53048e2681941ef99b2e29b76b4c7dabe4c2d0c634fc6d46e0e2f13107e7af23"},
    {"blake2b512", "RFC 7693", "abc",
     "ba80a53f981c4d0d6a2797b69f12f6e94c212f14685ac4b74b12bb6fdbffa2d1"
     "7d87c5392aab792dc252d5de4533cc9518d38aa8dbf1925ab92386edd4009923"},
    {"blake2s256", "RFC 7693", "abc", "508c5e8c327c14e2e1a72ba34eeb452f37458b209ed63a294d999b4c86675982"},
    {"sm3", "GB/T 32905-2016", "abc", "66c7f0f462eeedd9d1f2d46bdc10e4e24167c4875cf2f7a2297da02b8f4ba8e0"},
    {"whirlpool", "Whirlpool's ISO test vectors", "abc",
     "4e2448a4c6f486bb16b6562c73b4020bf3043e3a731bce721ae1b303d97e6d4c"
     "7181eebdb6c57e277d0e34957114cbd6c797fc9d95d8b582d225292076d4eef5"},
    {"ripemd128", "Botan's tests", alphabet, "fd2aa607f71dc8f510714922b371834e"},
    {"ripemd128", "Botan's tests", overlapping, "a1aa0689d0fafa2ddc22e88b49133a06"},
    {"ripemd160", "Botan's tests", "", "9c1185a5c5e9fc54612808977ee8f548b2258d31"},
    {"ripemd160", "Botan's tests", alphabet, "f71c27109c692c1b56bbdceb5b9d2865b3708dbc"},
    {"tiger", "Botan's tests", "", "3293ac630c13f0245f92bbb1766e16167a4e58492dde73f3"},
    {"tiger", "Botan's tests", "ABCDEFGHIJKLMNOPQRSTUVWXYZ=abcdefghijklmnopqrstuvwxyz+0123456789",
     "48ceeb6308b87d46e95d656112cdf18d97915f9765658957"},
    {"snefru128", "Merkle's Snefru 2.5a", "1\n", "44ec420ce99c1f62feb66c53c24ae453"},
    {"snefru128", "RHash's tests", "abc", "553d0648928299a0f22a275a02c83b10"},
    {"snefru256", "Merkle's Snefru 2.5a", "1\n", "bfea4a05a2a2ef15c736d114598a20b9d9bd4d66b661e6b05ecf6a7737bdc58c"},
    {"snefru256", "RHash's tests", "abc", "7d033205647a2af3dc8339f6cb25643c33ebc622d32979c4b612b02c4903031b"},
});

// In hex. Some sources give only the start of the tag.
struct MacAnswer {
    MacKind kind;
    std::string_view source;
    std::string_view cipher;
    std::optional<MacPadding> padding;
    std::string_view key;
    std::string_view message;
    std::string_view tag;
};

constexpr std::string_view des_key = "0123456789abcdef";
constexpr std::string_view retail_key = "0123456789abcdeffedcba9876543210";
constexpr std::string_view triple_des_key = "4cf15134a2850dd58a3d10ba80570d38";
constexpr std::string_view aes_key = "2b7e151628aed2a6abf7158809cf4f3c";
constexpr std::string_view three_blocks = "4e6f77206973207468652074696d6520666f7220616c6c20";
constexpr std::string_view nist = "NIST SP 800-38B";

constexpr auto mac_answers = std::to_array<MacAnswer>({
    {MacKind::cbc, "FIPS 113", "des", MacPadding::zero, des_key,
     "37363534333231204e6f77206973207468652074696d6520666f7220", "f1d30f6849312ca4"},
    {MacKind::cbc, "ISO 9797-1", "des", MacPadding::iso7816, des_key, three_blocks, "10e1f0f1"},
    {MacKind::retail, "ISO 9797-1", "des", MacPadding::zero, retail_key, three_blocks, "a1c72e74ea3fa9b6"},
    {MacKind::retail, "ICAO Doc 9303", "des", MacPadding::iso7816, "f1cb1f1fb5adf208806b89dc579dc1f8",
     "887022120c06c22899029000", "fa855a5d4c50a8ed"},
    {MacKind::cmac, nist, "3des", {}, triple_des_key, "6bc1bee22e409f96", "4ff2ab813c53ce83"},
    {MacKind::cmac, nist, "3des", {}, triple_des_key, "6bc1bee22e409f96e93d7e117393172aae2d8a57", "62dd1b471902bd4e"},
    {MacKind::cmac, nist, "aes-128", {}, aes_key, "", "bb1d6929e95937287fa37d129b756746"},
    {MacKind::cmac,
     nist,
     "aes-128",
     {},
     aes_key,
     "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e5130c81c46a35ce411",
     "dfa66747de9ae63030ca32611497c827"},
});

} // namespace

Fault check_digest(const DigestAlgorithm& algorithm) {
    Fault fault = "has no known answer";
    for (const DigestAnswer& answer : digest_answers) {
        if (answer.algorithm == algorithm.name) {
            if (algorithm.of(bytes_of(answer.text)) != decode_hex(answer.digest)) {
                return concat("differs from ", answer.source);
            }
            fault.reset();
        }
    }
    return fault;
}

Fault check_mac(MacKind kind, Cap cap) {
    Fault fault = "has no known answer";
    for (const MacAnswer& answer : mac_answers) {
        if (answer.kind == kind) {
            Mac mac(MacSpec::checked(kind, parse_cipher(answer.cipher), answer.padding), decode_hex(answer.key), cap);
            mac.update(decode_hex(answer.message));
            if (!tag_matches(mac.finish(), decode_hex(answer.tag))) {
                return concat("differs from ", answer.source, " with ", answer.cipher);
            }
            fault.reset();
        }
    }
    return fault;
}

} // namespace lanecrypt
