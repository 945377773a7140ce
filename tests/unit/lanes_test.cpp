#include "catch.hpp"
#include "engine/adapters.hpp"
#include "engine/registry.hpp"
#include "mode_model.hpp"
#include "modes/lanes.hpp"

#include <algorithm>

using namespace lanecrypt;
using namespace lanecrypt::test;

namespace {

// No cipher at all, but a keyed permutation of any block size in which every byte reaches the others.
template <std::size_t Words>
struct Toy {
    using Word = std::uint32_t;
    static constexpr std::size_t words = Words;
    static constexpr std::endian order = std::endian::big;

    Word key;

    void expand(const Key& given, Direction /*direction*/) { key = load_be<Word>(given.bytes.data()); }

    template <std::size_t N>
    void encrypt(Lanes<Toy, N>& lanes) const {
        for (std::size_t step = 0; step < 2 * Words * N; ++step) {
            const std::size_t w = step / N;
            Word& word = lanes[w % Words][step % N];
            word = std::rotl(word + key + (Words > 1 ? lanes[(w + 1) % Words][step % N] : 0), 11);
        }
    }

    template <std::size_t N>
    void decrypt(Lanes<Toy, N>& lanes) const {
        for (std::size_t step = 2 * Words * N; step-- > 0;) {
            const std::size_t w = step / N;
            Word& word = lanes[w % Words][step % N];
            word = std::rotr(word, 11) - key - (Words > 1 ? lanes[(w + 1) % Words][step % N] : 0);
        }
    }
};

template <std::size_t Words>
CipherSpec toy_cipher() {
    static constexpr std::array kernels{portable_kernel<Toy<Words>, 6>("toy-x6", Timing::constant, 2),
                                        portable_kernel<Toy<Words>, 1>("toy", Timing::constant, 1)};
    static constexpr Cipher cipher{.name = "toy",
                                   .block_size = 4 * Words,
                                   .key_sizes = Range::exactly(4),
                                   .reference =
                                       [](const Key& key, Direction direction, MutableBytes data) {
                                           Toy<Words> toy{};
                                           toy.expand(key, direction);
                                           kernels[1].encrypt(&toy, data.data(), data.data(), data.size() / (4 * Words),
                                                              nullptr, nullptr);
                                       },
                                   .kernels = kernels};
    return {&cipher, 0};
}

struct Message {
    Bytes iv;
    Bytes plain;
    Bytes encrypted;
};

struct LaneTrial {
    Scheme scheme;
    Bytes key;
    std::vector<Message> messages{};

    LaneTrial(const Scheme& chosen, Random& random)
        : scheme(chosen), key(random.bytes(chosen.cipher.cipher->key_sizes.usual)) {}

    // A reference that expands its key for every block is too slow for thousands of messages. They go by
    // MessageCipher, which is itself checked against the model.
    void add(std::size_t count, std::size_t least, std::size_t most, bool by_model, Random& random) {
        const std::size_t block = scheme.cipher.block_size();
        MessageCipher single(scheme, Direction::encrypt, Cap{});
        single.set_key(key);
        for (std::size_t i = 0; i < count; ++i) {
            std::size_t size = std::max(least + random.below(most - least + 1), steals(scheme.padding) ? block : 0);
            size = scheme.mode.needs_whole_blocks() && scheme.padding == Padding::none ? round_up(size, block) : size;
            Message message{random.bytes(scheme.usual_iv_size()), random.bytes(size), Bytes(size + block)};
            if (size > 0) {
                message.plain.back() |= 1;
            }
            if (scheme.mode.kind == ModeKind::ctr && i % 2 == 0) {
                std::fill_n(message.iv.rbegin() + 1, random.below(block), 0xff);
                message.iv.back() |= 0xf0;
            }
            if (by_model) {
                message.encrypted = ModeModel{scheme, key, message.iv}.encrypt(message.plain);
            } else {
                single.start(message.iv);
                message.encrypted.resize(single.finish(message.plain, message.encrypted.data()));
            }
            messages.insert(messages.begin() + static_cast<std::ptrdiff_t>(random.below(messages.size() + 1)), message);
        }
    }

    // Every buffer is an allocation of just the promised size. Some messages are cut, and go on in later calls.
    [[nodiscard]] std::vector<Bytes> through_lanes(Direction direction, Cap cap, Random& random) const {
        LaneCipher cipher(scheme, direction, cap);
        cipher.set_key(key);
        std::vector<Bytes> results(messages.size());
        std::vector<Message> open = messages;
        std::vector<std::size_t> owners(messages.size());
        std::ranges::generate(owners, [next = std::size_t{0}]() mutable { return next++; });
        while (!owners.empty()) {
            std::vector<Piece> pieces;
            std::vector<Bytes> buffers;
            for (const std::size_t owner : owners) {
                const Bytes& text = direction == Direction::encrypt ? open[owner].plain : open[owner].encrypted;
                const ByteView rest = ByteView(text).subspan(results[owner].size());
                const bool last =
                    rest.size() <= scheme.held_back() || scheme.mode.kind == ModeKind::stream || random.below(3) != 0;
                const std::size_t size =
                    last ? rest.size() : round_down(random.below(rest.size() - scheme.held_back()), scheme.unit());
                const ByteView in = buffers.emplace_back(rest.data(), rest.data() + size);
                Byte* const out = buffers.emplace_back(size + (last ? scheme.cipher.block_size() : 0)).data();
                pieces.push_back({in, out, open[owner].iv.data(), last, 12345, true});
            }
            cipher.run(pieces);
            REQUIRE(std::ranges::none_of(pieces, &Piece::failed));
            std::vector<std::size_t> unfinished;
            for (std::size_t i = 0; i < pieces.size(); ++i) {
                append(results[owners[i]], {pieces[i].out, pieces[i].size});
                if (!pieces[i].last) {
                    unfinished.push_back(owners[i]);
                }
            }
            owners = unfinished;
        }
        return results;
    }

    void check(Cap cap, Random& random) const {
        CAPTURE(scheme.name(), scheme.cipher.block_size(), name_of(scheme.padding), cap.name(), cap.constant_time);
        LaneTrial ours = *this;
        const std::vector<Bytes> encrypted = through_lanes(Direction::encrypt, cap, random);
        if (scheme.padding == Padding::iso10126) {
            // The filler is random, so all that can be asked is that it decrypts.
            for (std::size_t i = 0; i < messages.size(); ++i) {
                ours.messages[i].encrypted = encrypted[i];
            }
            CHECK(std::ranges::equal(ours.through_lanes(Direction::decrypt, cap, random), messages, {}, {},
                                     &Message::plain));
        }
        CHECK(std::ranges::equal(encrypted, ours.messages, {}, {}, &Message::encrypted));
        CHECK(std::ranges::equal(through_lanes(Direction::decrypt, cap, random), messages, {}, {}, &Message::plain));
    }
};

} // namespace

TEST_CASE("lanes equal the model in every mode and padding, with blocks of 4 to 32 bytes") {
    Random random(1);
    for (const CipherSpec cipher :
         {toy_cipher<1>(), toy_cipher<2>(), toy_cipher<3>(), toy_cipher<4>(), toy_cipher<6>(), toy_cipher<8>()}) {
        const std::size_t block = cipher.block_size();
        for (const char* mode : {"ecb", "cbc", "ctr", "cfb", "ofb", "icbc", "cfb24", "ofb16"}) {
            for (const char* padding : {"none", "pkcs5", "zero", "iso7816", "x923", "iso10126", "cs1", "cs3"}) {
                if (steals(parse_padding(padding)) && mode != std::string("ecb") && mode != std::string("cbc")) {
                    continue;
                }
                LaneTrial trial(Scheme::checked(cipher, parse_mode(mode), parse_padding(padding)), random);
                trial.add(8, 0, 4 * block, true, random);
                if (std::string(mode).size() == 3) {
                    trial.add(1, 33 * block, 40 * block, true, random);
                    trial.add(200, 0, 3 * block, false, random);
                    trial.add(8, 0, 80 * block, false, random);
                }
                trial.check(Cap{}, random);
            }
        }
    }
}

TEST_CASE("lanes take every cipher, with more pieces than fill them") {
    Random random(2);
    const std::array modes{"cbc", "cfb", "ofb", "ctr", "ecb"};
    for (const Cipher* cipher : all_ciphers()) {
        for (const char* mode : {modes[0], modes.at(1 + random.below(4))}) {
            const auto chosen = cipher->is_stream() ? std::nullopt : std::optional(parse_mode(mode));
            LaneTrial trial(Scheme::checked(CipherSpec::usual(*cipher), chosen), random);
            const std::size_t lanes = LaneCipher(trial.scheme, Direction::encrypt, Cap{}).lanes();
            trial.add(cipher->is_stream() ? 0 : 2, 0, 40, true, random);
            trial.add(lanes + 5, 16, 40, false, random);
            trial.add(5, 0, 900, false, random);
            trial.check(Cap{}, random);
        }
    }
}

TEST_CASE("lanes are refilled, and the last long pieces leave them, under every cap") {
    Random random(3);
    for (const char* cipher : {"des", "idea", "rc5", "aes-128"}) {
        for (const char* mode : {"cbc", "cfb", "ofb", "ctr", "ecb"}) {
            LaneTrial trial(Scheme::checked(parse_cipher(cipher), parse_mode(mode)), random);
            const std::size_t lanes = LaneCipher(trial.scheme, Direction::encrypt, Cap{}).lanes();
            trial.add(lanes + 30, 520, 1500, false, random);
            trial.add(2 * lanes, 17, 23, false, random);
            trial.add(3, 4000, 20000, false, random);
            trial.check(Cap{}, random);
            Cap other = cap_named(cap_names().at(random.below(4)));
            other.constant_time = random.below(2) == 0 && !std::string_view(cipher).starts_with("aes");
            trial.check(other, random);
        }
    }
}

TEST_CASE("a bad piece fails alone, and a last piece leaves its IV as it was") {
    Random random(4);
    for (const char* padding : {"pkcs5", "x923", "iso7816", "iso10126"}) {
        LaneTrial trial(Scheme::checked(parse_cipher("3des"), parse_mode("cbc"), parse_padding(padding)), random);
        trial.add(600, 8, 40, false, random);
        trial.add(4, 20000, 21000, false, random);
        std::vector<Message> spoilt = trial.messages;
        std::vector<Bytes> buffers;
        std::vector<Piece> pieces;
        for (std::size_t i = 0; i < spoilt.size(); ++i) {
            Bytes& text = spoilt[i].encrypted;
            if (i % 7 == 0) {
                text.resize(i % 2 == 0 ? text.size() - 1 : 0);
            } else if (i % 7 == 1 || text.size() > 1000) {
                text[text.size() - 9] ^= 0x40; // in the last byte of the padding
            }
            pieces.push_back({text, buffers.emplace_back(text.size() + 8).data(), spoilt[i].iv.data(), true});
        }
        LaneCipher cipher(trial.scheme, Direction::decrypt, Cap{});
        cipher.set_key(trial.key);
        cipher.run(pieces);
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            CAPTURE(padding, i);
            const Message& sound = trial.messages[i];
            const bool bad = spoilt[i].encrypted != sound.encrypted;
            REQUIRE(pieces[i].failed == bad);
            REQUIRE(Bytes(pieces[i].out, pieces[i].out + pieces[i].size) == (bad ? Bytes{} : sound.plain));
            REQUIRE(spoilt[i].iv == sound.iv);
        }
    }
}

TEST_CASE("lanes name the kernel that so many pieces get, and refuse to cut a stream cipher's message") {
    const Scheme scheme = Scheme::checked(parse_cipher("des"), parse_mode("cbc"));
    const LaneCipher cipher(scheme, Direction::encrypt, Cap{});
    CHECK(cipher.kernel().batch_blocks() == cipher.lanes());
    CHECK(&cipher.kernel(1) == &MessageCipher(scheme, Direction::encrypt, Cap{}).kernel());

    LaneCipher stream(Scheme::checked(parse_cipher("rc4"), std::nullopt), Direction::encrypt, Cap{});
    CHECK(stream.lanes() == 1);
    std::array<Piece, 1> cut{{{.last = false}}};
    CHECK_THROWS_AS(stream.run(cut), std::logic_error);
}
