#include "formats/openpgp/cfb_data.hpp"

#include "formats/common/bare_stream.hpp"
#include "formats/openpgp/contents.hpp"
#include "formats/openpgp/fields.hpp"
#include "formats/openpgp/in_turn.hpp"
#include "modes/message_cipher.hpp"
#include "stream/filters.hpp"
#include "stream/pipeline.hpp"

#include <algorithm>

namespace lanecrypt::openpgp {
namespace {

constexpr std::size_t mdc_packet_size = mdc_header.size() + mdc_size;

// What the threads of one message share.
struct Mdc {
    const Ciphertext& ciphertext;
    std::unique_ptr<Digest> hash; // null if there is no need
    InTurn turn{};
    bool held = false;
};

// The last segment always has all of the MDC, since the plan looks further ahead than its size.
class MdcTransform final : public Transform {
public:
    MdcTransform(std::unique_ptr<Transform> cipher, Mdc& mdc) : cipher_(std::move(cipher)), mdc_(mdc) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        return mdc_.turn.guard([&] {
            const ByteView plain(out, cipher_->apply(segment, out));
            const bool has_mdc = segment.last && !mdc_.ciphertext.is_cut() && plain.size() >= mdc_packet_size;
            const ByteView body = plain.first(plain.size() - (has_mdc ? mdc_packet_size : 0));
            if (mdc_.hash) {
                mdc_.turn.run(segment, [&] { mdc_.hash->update(body); });
            }
            if (has_mdc) {
                mdc_.held = !mdc_.hash || equal_in_constant_time(plain.last(mdc_packet_size), wanted_packet());
            }
            return body.size();
        });
    }

private:
    [[nodiscard]] Bytes wanted_packet() const {
        Bytes packet = copy_of(mdc_header);
        mdc_.hash->update(packet);
        packet.resize(packet.size() + mdc_size);
        mdc_.hash->finish(&packet[mdc_header.size()]);
        return packet;
    }

    std::unique_ptr<Transform> cipher_;
    Mdc& mdc_;
};

bool repeats_its_end(ByteView prefix) { return equal_in_constant_time(prefix.last(2), prefix.last(4).first(2)); }

Plan plan_for(const SessionKey& key, ByteView iv, const Job& job) {
    const Scheme scheme = key.cipher->in_cfb();
    job.note_kernel(scheme, MessageCipher(scheme, Direction::decrypt, job.cap).kernel());
    return bare_plan({scheme, key.key.view(), iv}, Direction::decrypt, job.cap);
}

} // namespace

bool fits_prefix(const SessionKey& key, Reader& ciphertext, Cap cap) {
    const ByteView start = ciphertext.peek(key.cipher->prefix_size());
    if (start.size() < key.cipher->prefix_size()) {
        refuse_truncated("at the start of its encrypted data");
    }
    const Secret prefix = key.cipher->decipher(key.key.view(), key.cipher->zero_iv(), start, cap);
    return repeats_its_end(prefix.view());
}

bool fits_packets(const SessionKey& key, Reader& ciphertext, bool has_mdc, Cap cap) {
    const NumberedCipher& cipher = *key.cipher;
    const ByteView start = ciphertext.peek(kibibyte);
    const std::size_t restart = has_mdc ? 0 : cipher.prefix_size();
    const Secret plain = cipher.decipher(
        key.key.view(), has_mdc ? cipher.zero_iv() : start.subspan(2, cipher.block_size), start.subspan(restart), cap);
    return starts_as_contents(plain.view().subspan(cipher.prefix_size() - restart));
}

std::optional<Unencrypted> Unencrypted::of(Reader& data, bool has_mdc) {
    constexpr std::size_t longest_look = 256 * kibibyte;
    for (const std::size_t size : {std::size_t{10}, std::size_t{18}}) {
        const ByteView start = data.peek(kibibyte);
        if (start.size() < size || !repeats_its_end(start.first(size)) || !starts_as_contents(start.subspan(size))) {
            continue;
        }
        const ByteView all = peek_up_to(data, longest_look);
        if (!has_mdc || all.size() == longest_look) {
            return Unencrypted{size, false};
        }
        if (all.size() >= size + mdc_packet_size &&
            std::ranges::equal(digest_named("sha1").of(all.first(all.size() - mdc_size)), all.last(mdc_size))) {
            return Unencrypted{size, true};
        }
    }
    return std::nullopt;
}

void Unencrypted::copy_packets(Reader& data, bool has_mdc, Sink& packets) const {
    data.take(prefix_size);
    HoldBackSink(packets, has_mdc ? mdc_packet_size : 0).take_all(data);
}

void decipher_without_mdc(const SessionKey& key, Reader& ciphertext, Sink& packets, const Job& job) {
    // After the prefix this older CFB starts afresh, from the last block of ciphertext.
    const Bytes iv = copy_of(ciphertext.take_exactly(key.cipher->prefix_size(), "its encrypted data").subspan(2));
    Pipeline(plan_for(key, iv, job), packets, job.threads).take_all(ciphertext);
}

bool decipher_with_mdc(const SessionKey& key, Ciphertext& ciphertext, Sink& packets, const Job& job, bool known_good) {
    Mdc mdc{ciphertext, known_good ? nullptr : digest_named("sha1").start()};
    Plan plan = known_good ? bare_plan({key.cipher->in_cfb(), key.key.view(), key.cipher->zero_iv()},
                                       Direction::decrypt, job.cap)
                           : plan_for(key, key.cipher->zero_iv(), job);
    plan.make_transform = [&mdc, make_cipher = plan.make_transform] {
        return mdc.turn.guard([&] { return std::make_unique<MdcTransform>(make_cipher(), mdc); });
    };
    WindowSink after_prefix(packets, key.cipher->prefix_size(), unlimited);
    Pipeline(std::move(plan), after_prefix, job.threads).take_all(ciphertext.reader());
    return mdc.held;
}

} // namespace lanecrypt::openpgp
