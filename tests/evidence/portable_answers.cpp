// The ciphers, modes and hash kernels with no library beneath them, so that they can be cross-compiled and run on other
// CPUs.
#include "../unit/mode_model.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "engine/registry.hpp"
#include "keys/lanes/constants.hpp"
#include "keys/lanes/kernel.hpp"
#include "measure/selftest.hpp"
#include "modes/message_cipher.hpp"

#include <algorithm>
#include <array>
#include <iostream>
#include <map>

using namespace lanecrypt;

namespace {

struct Message {
    Scheme scheme;
    Bytes key;
    Bytes iv;
    Bytes plain;

    [[nodiscard]] Bytes by_engine(Direction direction, ByteView in) const {
        MessageCipher cipher(scheme, direction, cap_named("portable"));
        cipher.set_key(key);
        cipher.start(iv);
        Bytes out(in.size() + largest_block);
        out.resize(cipher.finish(in, out.data()));
        return out;
    }

    [[nodiscard]] Fault compare_with(const Bytes& encrypted) const {
        if (by_engine(Direction::encrypt, plain) != encrypted) {
            return "wrong encryption";
        }
        return by_engine(Direction::decrypt, encrypted) != plain ? "wrong decryption" : Fault{};
    }
};

void check_modes(const Cipher& cipher, SelftestReport& report) {
    constexpr std::array<std::pair<const char*, const char*>, 16> pairs{{{"ecb", "pkcs5"},
                                                                         {"cbc", "pkcs5"},
                                                                         {"cbc", "zero"},
                                                                         {"cbc", "cs1"},
                                                                         {"cbc", "cs2"},
                                                                         {"cbc", "cs3"},
                                                                         {"icbc", "pkcs5"},
                                                                         {"ctr", "none"},
                                                                         {"cfb", "none"},
                                                                         {"cfb1", "none"},
                                                                         {"cfb8", "none"},
                                                                         {"cfb24", "none"},
                                                                         {"ofb", "none"},
                                                                         {"ofb1", "none"},
                                                                         {"ofb8", "none"},
                                                                         {"ofb24", "none"}}};
    for (const auto& [mode, padding] : pairs) {
        const Scheme scheme = Scheme::checked(CipherSpec::usual(cipher), parse_mode(mode), parse_padding(padding));
        // Over two batches and a short last block, except where each bit or byte costs a block.
        const std::size_t size = scheme.mode.feedback_bits != 0 ? 37 : (261 * cipher.block_size) + 3;
        Message message{scheme, test_pattern(cipher.key_sizes.usual, 1), test_pattern(scheme.usual_iv_size(), 2),
                        test_pattern(size, 3)};
        message.plain.back() |= 1;
        if (scheme.mode.kind == ModeKind::ctr) {
            // The counter soon carries through every byte, and wraps.
            std::fill(message.iv.begin(), message.iv.end() - 1, 0xff);
        }
        report.add(concat(scheme.name(), " with ", padding, ", against its definition"),
                   message.compare_with(test::ModeModel{scheme, message.key, message.iv}.encrypt(message.plain)));
    }
}

void check_fips_81(SelftestReport& report) {
    constexpr std::array<std::pair<const char*, const char*>, 7> answers{{
        {"ecb", "3fa40e8a984d48156a271787ab8883f9893d51ec4b563b53"},
        {"cbc", "e5c7cdde872bf27c43e934008c389c0f683788499a7c05f6"},
        {"cfb1", "cd1ec9"},
        {"cfb8", "f31fda07011462ee187f"},
        {"cfb", "f3096249c7f46e51a69e839b1a92f78403467133898ea622"},
        {"ofb8", "f34a2850c9c64985d684"},
        {"ofb", "f3096249c7f46e5135f24a242eeb3d3f3d6d5be3255af8c3"},
    }};
    for (const auto& [mode, hex] : answers) {
        const Bytes encrypted = decode_hex(hex);
        const Scheme scheme = Scheme::checked(parse_cipher("des"), parse_mode(mode), Padding::none);
        Message message{scheme, decode_hex("0123456789abcdef"), decode_hex("1234567890abcdef"), {}};
        message.iv.resize(scheme.usual_iv_size());
        append(message.plain, bytes_of("Now is the time for all ").first(encrypted.size()));
        report.add(concat(scheme.name(), " on the message of FIPS 81"), message.compare_with(encrypted));
    }
}

// Hashes the empty message in each lane in turn, with zeros in the others.
Fault check_hash_kernel(const hash_lanes::HashKernel& kernel) {
    const std::map<std::string_view, std::pair<std::uint64_t, std::uint64_t>> padding_and_first_word{
        {"md5", {0x80, 0xd98c1dd4}},
        {"sha1", {0x80000000, 0xda39a3ee}},
        {"sha256", {0x80000000, 0xe3b0c442}},
        {"sha512", {0x8000000000000000, 0xcf83e1357eefb8bd}}};
    const auto [padding, first_word] = padding_and_first_word.at(kernel.digest);
    auto start = kernel.digest == "md5" || kernel.digest == "sha1" ? hash_lanes::sha1_start : hash_lanes::sha512_start;
    for (std::uint64_t& word : start) {
        word >>= kernel.digest == "sha256" ? 32U : 0U;
    }
    for (std::size_t lane = 0; lane < kernel.lanes; ++lane) {
        std::vector<hash_lanes::Chain> chains(kernel.lanes);
        chains[lane].block[0] = padding;
        chains[lane].starts[0] = start;
        kernel.run(chains.data(), 1, start.size());
        if (chains[lane].block[0] != first_word) {
            return concat("wrong hash in lane ", lane);
        }
    }
    return std::nullopt;
}

} // namespace

int main() try {
    SelftestReport report;
    for (const Cipher* cipher : all_ciphers()) {
        report.check_cipher(*cipher, cap_named("portable"));
    }
    for (const hash_lanes::HashKernel& kernel : hash_lanes::all_kernels()) {
        if (Cap{}.permits(kernel.needs)) {
            report.add(std::string(kernel.name), check_hash_kernel(kernel));
        }
    }
    check_fips_81(report);
    // Every block size, and every kind of portable kernel.
    for (const char* name : {"idea", "3des", "rc5-16", "rc5-64"}) {
        check_modes(*parse_cipher(name).cipher, report);
    }
    std::cout << report.text() << (std::endian::native == std::endian::big ? "big" : "little") << "-endian\n";
    return report.passed() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
