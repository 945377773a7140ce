#include "formats/openpgp/writer.hpp"

#include "formats/common/choices.hpp"
#include "formats/common/weakness.hpp"
#include "formats/openpgp/cfb_data.hpp"
#include "formats/openpgp/derivation.hpp"
#include "formats/openpgp/in_turn.hpp"
#include "keys/s2k.hpp"
#include "modes/message_cipher.hpp"
#include "stream/pipeline.hpp"

#include <array>

namespace lanecrypt::openpgp {
namespace {

constexpr std::string_view subject = "an OpenPGP message";
constexpr Byte sha256 = 8;
constexpr Byte largest_count = 0xff;
constexpr std::size_t part_size = usual_segment_size;
static_assert(std::has_single_bit(part_size) && part_size >= shortest_partial);
constexpr Byte part_length = 224 + std::countr_zero(part_size);

// The files of one run share a salt, and so the key and its cost. Each has a random prefix, which is its IV.
class RunKey {
public:
    explicit RunKey(const NumberedCipher& chosen) : cipher(chosen) {}

    ByteView key(const Job& job) {
        const std::scoped_lock lock(mutex_);
        if (key_.empty()) {
            key_ = s2k_.derive(job.keys.passphrase(subject), cipher.key_size);
        }
        return key_.view();
    }

    [[nodiscard]] Bytes passphrase_packet() const {
        Bytes packet{first_byte_of(Tag::passphrase_session), 13, 4, cipher.number, 3, sha256};
        append(packet, s2k_.salt);
        packet.push_back(largest_count);
        return packet;
    }

    const NumberedCipher& cipher;

private:
    S2k s2k_{&digest_numbered(sha256), random_bytes(8), S2k::decode_count(largest_count)};
    std::mutex mutex_;
    Secret key_;
};

// A packet whose length isn't known beforehand.
class PacketSink final : public Filter {
public:
    // `start` is all that comes before the first length, and `body` the first bytes after it.
    PacketSink(Sink& next, Bytes start, Bytes body) : Filter(next), out_(std::move(start)), held_(std::move(body)) {}

    void write(ByteView bytes) override {
        while (held_.size() + bytes.size() >= part_size) {
            const std::size_t rest = part_size - held_.size();
            out_.push_back(part_length);
            write_held();
            next_.write(bytes.first(rest));
            bytes = bytes.subspan(rest);
        }
        append(held_, bytes);
    }

    void finish() override {
        append_length(out_, held_.size());
        write_held();
    }

private:
    void write_held() {
        append(out_, held_);
        next_.write(out_);
        out_.clear();
        held_.clear();
    }

    Bytes out_;
    Bytes held_;
};

// The hash and the cipher each take the segments in order, so one thread hashes while another enciphers.
struct Chains {
    Chains(const NumberedCipher& chosen, const Job& for_job)
        : cipher(chosen), scheme(chosen.in_cfb()), job(for_job), cfb(scheme, Direction::encrypt, job.cap) {}

    const NumberedCipher& cipher;
    Scheme scheme;
    const Job& job;
    InTurn hash_turn;
    std::unique_ptr<Digest> hash = digest_named("sha1").start();
    InTurn cipher_turn;
    MessageCipher cfb;
    Bytes odd_bytes; // of a block that the next segment completes

    template <typename Work>
    auto guard(Work work) {
        return hash_turn.guard([&] { return cipher_turn.guard(work); });
    }
};

// Each segment becomes one part of the literal packet.
class LiteralTransform final : public Transform {
public:
    explicit LiteralTransform(Chains& chains) : chains_(chains) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        return chains_.guard([&] {
            frame(segment);
            chains_.hash_turn.run(segment, [&] { hash(segment.last); });
            std::size_t size = 0;
            chains_.cipher_turn.run(segment, [&] { size = encipher(segment.last, out); });
            return size;
        });
    }

private:
    static constexpr std::size_t room = largest_block; // in front, for the odd bytes

    void frame(const Segment& segment) {
        framed_.assign(room, 0);
        if (segment.offset == 0) {
            const Bytes prefix = random_bytes(chains_.cipher.block_size);
            append(framed_, prefix);
            append(framed_, ByteView(prefix).last(2));
            framed_.push_back(first_byte_of(Tag::literal));
        }
        if (segment.last) {
            append_length(framed_, segment.data.size());
        } else {
            framed_.push_back(part_length);
        }
        append(framed_, segment.data);
    }

    void hash(bool last) {
        if (last) {
            append(framed_, mdc_header);
        }
        chains_.hash->update(ByteView(framed_).subspan(room));
        if (last) {
            framed_.resize(framed_.size() + mdc_size);
            chains_.hash->finish(&framed_[framed_.size() - mdc_size]);
        }
    }

    std::size_t encipher(bool last, Byte* out) {
        const MutableBytes plain = MutableBytes(framed_).subspan(room - chains_.odd_bytes.size());
        copy_bytes(chains_.odd_bytes, plain.data());
        warn_of_volume(chains_.job, chains_.scheme, chains_.job.keys.count_use(plain.size()));
        if (last) {
            return chains_.cfb.finish(plain, out);
        }
        const std::size_t size = round_down(plain.size(), chains_.cipher.block_size);
        chains_.cfb.update(plain.first(size), out);
        chains_.odd_bytes.assign(plain.begin() + static_cast<std::ptrdiff_t>(size), plain.end());
        return size;
    }

    Chains& chains_;
    Bytes framed_;
};

Bytes message_start(const RunKey& run) {
    Bytes start = run.passphrase_packet();
    start.push_back(first_byte_of(Tag::protected_data));
    return start;
}

class Writer final : public Stage {
public:
    Writer(RunKey& run, Sink& output, const Job& job)
        : chains_(run.cipher, job), packet_(output, message_start(run), {1}), pipeline_(plan(), packet_, job.threads) {
        const ByteView key = run.key(job);
        warn_if_weak(job, chains_.scheme, key);
        if (run.cipher.number > last_standard_cipher) {
            job.notes.warn_once(concat("RNP reads ", run.cipher.name, " in an OpenPGP message, but gpg doesn't"));
        }
        job.note_kernel(chains_.scheme, chains_.cfb.kernel());
        job.found.checked = job.found.authenticated = true;
        chains_.cfb.set_key(key);
        chains_.cfb.start(run.cipher.zero_iv());
        constexpr std::array<Byte, 6> binary_with_no_name_or_date{'b'};
        pipeline_.write(binary_with_no_name_or_date);
    }

    void write(ByteView bytes) override { pipeline_.write(bytes); }
    void take_all(Source& source) override { pipeline_.take_all(source); }
    void catch_up() override { pipeline_.catch_up(); }
    void finish() override {
        pipeline_.finish();
        packet_.finish();
    }

private:
    Plan plan() {
        return {.segment_size = part_size, .growth = 4 * largest_block, .make_transform = [this] {
                    return chains_.guard([&] { return std::make_unique<LiteralTransform>(chains_); });
                }};
    }

    Chains chains_;
    PacketSink packet_;
    Pipeline pipeline_;
};

const NumberedCipher& chosen_cipher(const SchemeChoice& choice) {
    const NumberedCipher* const cipher =
        choice.cipher ? find_numbered_cipher(*choice.cipher) : &cipher_numbered(aes_256);
    if (cipher == nullptr) {
        throw Error(Failure::usage, concat("OpenPGP has no number for ", choice.cipher->name()),
                    "its ciphers are " + join(names_in(numbered_ciphers()), ", "));
    }
    if (choice.mode.value_or(ModeSpec{ModeKind::cfb}) != ModeSpec{ModeKind::cfb} || choice.padding) {
        throw Refusal(Failure::usage, "OpenPGP is written in cfb, with no padding",
                      {"name only the cipher, and leave out ", setting::mode, " and ", setting::padding});
    }
    return *cipher;
}

} // namespace

Encrypter make_encrypter(const Settings& settings, Keyring& keys) {
    if (keys.holds_key()) {
        keys.passphrase(subject);
    }
    check_read_alike(keys, "gpg", gnupg_habits);
    return [run = std::make_shared<RunKey>(chosen_cipher(SchemeChoice::of(settings)))](Sink& output, const Job& job) {
        return std::make_unique<Writer>(*run, output, job);
    };
}

} // namespace lanecrypt::openpgp
