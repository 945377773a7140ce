#include "catch.hpp"
#include "engine/registry.hpp"
#include "modes/aead.hpp"
#include "modes/short_gcm.hpp"

using namespace lanecrypt;

TEST_CASE("Short GCM messages in a batch are those of the library") {
    if (!ShortGcm::runs_under({})) {
        return;
    }
    const Bytes random = test::Random(1).bytes(1000);
    const ByteView bytes = random;
    // So many keys give a hash key with each top bit.
    for (std::size_t turn = 0; turn < 12; ++turn) {
        const ByteView key = bytes.subspan(turn, 16 + (8 * (turn % 3)));
        const CipherSpec cipher = parse_cipher("aes-" + std::to_string(8 * key.size()));
        std::vector<Bytes> results;
        std::vector<ShortGcm::Item> items;
        for (std::size_t size = 0; size <= ShortGcm::longest; ++size) {
            items.push_back({&bytes[size], bytes.subspan(300, size * turn % 50), bytes.subspan(500 + size, size),
                             results.emplace_back(size + Aead::tag_size).data()});
        }
        ShortGcm(cipher, key, {}).seal(items);
        Aead library(AeadKind::gcm, cipher, Direction::encrypt);
        library.set_key(key);
        for (const ShortGcm::Item& item : items) {
            Bytes wanted(item.plain.size() + Aead::tag_size);
            library.seal({item.nonce, ShortGcm::nonce_size}, item.associated, item.plain, wanted.data());
            REQUIRE(results[item.plain.size()] == wanted);
        }
    }
}
