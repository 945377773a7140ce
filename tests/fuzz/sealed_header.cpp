// The sealed header. The first byte chooses whether to repair the MAC and the checksum, which no fuzzer could guess.
#include "digest/digest.hpp"
#include "formats/sealed/header.hpp"
#include "keys/hmac.hpp"
#include "support/fuzz.hpp"

using namespace lanecrypt;
using namespace lanecrypt::fuzz;

namespace {

// From docs/format.md.
constexpr std::size_t salt_at = 40;
constexpr std::size_t nonce_at = 56;
constexpr std::size_t wrapped_key_at = 80;
constexpr std::size_t mac_at = 112;
constexpr std::size_t checksum_at = 144;

constexpr std::string_view secret = "a key or a passphrase";

Bytes checksum_of(ByteView header) {
    Bytes hash = digest_named("sha256").of(header.first(checksum_at));
    hash.resize(sealed::header_size - checksum_at);
    return hash;
}

// The HMAC key and then the pad, of a header that was sealed with a key.
Secret wrapping_keys(ByteView header) {
    const Secret root =
        hkdf_sha256(bytes_of(secret), header.subspan(salt_at, nonce_at - salt_at), bytes_of("lanecrypt 1 key"), 32);
    return hkdf_sha256(root.view(), header.subspan(nonce_at, 24), bytes_of("lanecrypt 1 header"), 64);
}

Bytes mac_of(ByteView header) { return hmac_sha256(wrapping_keys(header).view().first(32), header.first(mac_at)); }

void check_unwrapping(const sealed::Header& header, Keyring& keys) {
    const ByteView bytes = header.bytes();
    Secret file_key;
    ThreadBudget threads(1);
    const auto failure = failure_of([&] { file_key = header.unwrap({keys, threads}, 0); });
    if (header.cost()) {
        require(failure == Failure::data, "a cost over the cap is refused");
    } else if (!std::ranges::equal(mac_of(bytes), bytes.subspan(mac_at, 32))) {
        require(failure == Failure::key, "a wrong MAC means a wrong key");
    } else {
        Bytes expected(32);
        xor_bytes(expected.data(), &bytes[wrapped_key_at], wrapping_keys(bytes).data() + 32, expected.size());
        require(std::ranges::equal(file_key.view(), expected), "the file key is unwrapped");
    }
}

// With no second spelling of anything, every unknown id and reserved bit must have been refused.
void check_canonical(const sealed::Header& header, Keyring& keys) {
    const sealed::Header again = sealed::Header::wrap(header.layout(), Bytes(32), keys, {});
    Bytes expected(again.bytes().begin(), again.bytes().begin() + salt_at);
    if (const auto& cost = header.cost()) {
        require(cost->mebibytes > 0 && cost->passes > 0 && cost->passes <= 16, "the cost is in range");
        expected[28] = 2;
        expected[29] = static_cast<Byte>(cost->passes);
        store_be(&expected[36], cost->mebibytes);
    }
    require(std::ranges::equal(header.bytes().first(salt_at), expected), "we would have written the same fields");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Picks choices(data, size);
    const std::size_t repairs = choices.below(4);
    Bytes file(choices.rest().begin(), choices.rest().end());
    if (repairs >= 1) {
        file.resize(sealed::header_size);
        if (repairs >= 2) {
            copy_bytes(mac_of(file), &file[mac_at]);
        }
        copy_bytes(checksum_of(file), &file[checksum_at]);
    }

    PipeSource source(file, 7);
    Reader reader(source);
    sealed::Header header;
    if (const auto failure = failure_of([&] { header = sealed::Header::read(reader); })) {
        require(failure == Failure::data, "a bad header is a data error");
        return 0;
    }
    require(std::ranges::equal(header.bytes().subspan(checksum_at), checksum_of(file)), "the checksum holds");
    Keyring keys(Keyring::Kind::key, bytes_of(secret));
    check_canonical(header, keys);
    check_unwrapping(header, keys);
    return 0;
}
