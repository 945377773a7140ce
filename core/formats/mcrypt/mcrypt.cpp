// What is encrypted is the plaintext and then its checksum. ECB and CBC end in a partly filled block,
// whose last byte counts the bytes used in it.
#include "formats/mcrypt/mcrypt.hpp"

#include "formats/common/passphrases.hpp"
#include "formats/common/replay.hpp"
#include "formats/common/sample.hpp"
#include "formats/mcrypt/mhash.hpp"
#include "formats/mcrypt/ncfb_tail.hpp"

namespace lanecrypt::mcrypt {
namespace {

constexpr std::string_view subject = "an mcrypt file";
// A key file's line is cut at 512 bytes, and a key on the command line at 513.
constexpr Habits habits{.keeps_line = true, .cuts = {512, 513}};

class SummingSink final : public Filter {
public:
    SummingSink(Sink& next, const DigestAlgorithm& checksum) : Filter(next), digest(checksum.start()) {}

    void write(ByteView bytes) override {
        digest->update(bytes);
        size += bytes.size();
        next_.write(bytes);
    }

    std::unique_ptr<Digest> digest;
    std::uint64_t size = 0;
};

// Drops a last block that isn't whole.
class WholeBlocks final : public Transform {
public:
    WholeBlocks(std::unique_ptr<Transform> cipher, std::size_t block, bool& cut)
        : cipher_(std::move(cipher)), block_(block), cut_(cut) {}

    std::size_t apply(const Segment& segment, Byte* out) override {
        Segment whole = segment;
        if (segment.data.size() % block_ != 0) {
            whole.data = segment.data.first(round_down(segment.data.size(), block_));
            cut_ = true;
        }
        return cipher_->apply(whole, out);
    }

private:
    std::unique_ptr<Transform> cipher_;
    std::size_t block_;
    bool& cut_;
};

Plan plan_for(const Keying& keying, Cap cap, bool& cut) {
    const std::size_t block = keying.scheme.mode.needs_whole_blocks() ? keying.scheme.cipher.block_size() : 1;
    Plan plan = bare_plan(keying, Direction::decrypt, cap);
    plan.make_transform = [make = plan.make_transform, block, &cut] {
        return std::make_unique<WholeBlocks>(make(), block, cut);
    };
    return plan;
}

struct Pass {
    bool holds = false;
    bool cut = false;       // it ends inside a block
    std::uint64_t size = 0; // of what was written, which never includes the checksum of a cut file
};

// Decrypts into `output`, and only then knows whether the checksum holds.
Pass check_sum(const Keying& keying, const DigestAlgorithm& checksum, Source& source, Sink& output, const Job& job) {
    const std::size_t last_block = keying.scheme.mode.needs_whole_blocks() ? keying.scheme.cipher.block_size() : 0;
    SummingSink summed(output, checksum);
    HoldBackSink body(summed, checksum.size + last_block);
    NcfbTail ncfb_tail(source, keying.iv);
    bool cut = false;
    Pipeline(plan_for(keying, job.cap, cut), body, job.threads).take_all(ncfb_tail);
    ByteView tail = body.held();
    if (cut || tail.size() < last_block || (last_block > 0 && tail.back() >= last_block)) {
        return {false, cut, summed.size};
    }
    tail = last_block > 0 ? tail.first(tail.size() - last_block + tail.back()) : tail;
    if (tail.size() < checksum.size) {
        return {};
    }
    summed.write(tail.first(tail.size() - checksum.size));
    Bytes sum(checksum.size);
    summed.digest->finish(sum.data());
    const bool is_ncfb = keying.scheme.mode == ModeSpec{ModeKind::cfb};
    return {equal_in_constant_time(tail.last(sum.size()), sum) ||
                (is_ncfb && equal_in_constant_time(ncfb_tail.checksum(keying, job.cap, summed.size, sum.size()), sum)),
            false, summed.size};
}

class File {
public:
    File(Reader& input, const Job& job)
        : input_(input), job_(job), header_(Header::read(input)), scheme_(header_.scheme()),
          checksum_(checksum_named(header_.checksum)), derive_(key_mode_of(header_)), iv_(scheme_.usual_iv_size()) {
        if (header_.stores_iv) {
            copy_bytes(input.take_exactly(iv_.size(), "its IV"), iv_.data());
        }
    }

    void decrypt(const SchemeChoice& choice, Sink& output) {
        choice.note_ignored(scheme_, job_);
        job_.note_kernel(scheme_, MessageCipher(scheme_, Direction::decrypt, job_.cap).kernel());
        job_.found.kdf = header_.key_mode;
        choose_key();
        const Pass pass = output.is_provisional() && !job_.policy.salvaging
                              ? check_sum(keying(), checksum_, ciphertext(), output, job_)
                              : check_then_release(output);
        if (!pass.holds) {
            refuse(pass);
        }
        job_.found.checked = true;
    }

private:
    [[nodiscard]] Keying keying() const { return {scheme_, key_.view(), iv_}; }

    // From its start.
    Source& ciphertext() {
        if (replay_) {
            replay_->rewind();
        }
        return replay_ ? static_cast<Source&>(*replay_) : input_;
    }

    // Whether the key mode makes a key of it. With no other to try, that is a usage error.
    bool take(ByteView passphrase, bool has_others) {
        try {
            key_ = derive_(passphrase);
            return true;
        } catch (const Error& error) {
            if (error.failure() != Failure::usage || !has_others) {
                throw;
            }
            return false;
        }
    }

    // A start that looks real shows the key. Otherwise only the checksum can, at a pass for each passphrase.
    void choose_key() {
        const ByteView peeked = Sample::peek(input_);
        const Bytes start(peeked.begin(), peeked.end());
        const Sample sample(start);
        const bool is_short = start.size() <= Sample::largest_size;
        const bool has_others = bits_to_choose(job_.keys) > 0;
        const double enough = convincing_bits + bits_to_choose(job_.keys);
        NullSink nowhere;
        const auto by_start = [&](ByteView passphrase) {
            MemorySource whole(start);
            if (!take(passphrase, has_others)) {
                return false;
            }
            looks_real_ = sample.judge(keying(), job_.cap).bits >= enough;
            return looks_real_ || (is_short && check_sum(keying(), checksum_, whole, nowhere, job_).holds);
        };
        const auto by_checksum = [&](ByteView passphrase) {
            return take(passphrase, true) && check_sum(keying(), checksum_, replayed(), nowhere, job_).holds;
        };
        // Any other reading of hex digits is the same key or none.
        const Lock lock{subject, header_.key_mode == "hex" ? Habits{.exact = true} : habits, {}, is_short};
        if (try_passphrases(job_, lock, by_start) || (!is_short && try_passphrases(job_, lock, by_checksum))) {
            return;
        }
        key_ = Secret(header_.key_size);
        take(job_.keys.passphrase(subject), has_others);
    }

    Source& replayed() { return replay_ ? ciphertext() : replay_.emplace(input_); }

    Pass check_then_release(Sink& output) {
        NullSink nowhere;
        const Pass pass = check_sum(keying(), checksum_, replayed(), nowhere, job_);
        if (pass.holds || is_salvaged(pass)) {
            WindowSink plaintext(output, 0, pass.size);
            bool cut = false;
            Pipeline(plan_for(keying(), job_.cap, cut), plaintext, job_.threads).take_all(replayed());
        }
        return pass;
    }

    // Files under another passphrase are common in an archive, and not worth salvaging.
    [[nodiscard]] bool is_salvaged(const Pass& pass) const {
        return job_.policy.salvaging && pass.size > 0 && (looks_real_ || pass.cut);
    }

    [[noreturn]] void refuse(const Pass& pass) const {
        Phrase problem("it fails its checksum: a wrong passphrase, or damaged or truncated data");
        Phrase fix("check the passphrase, then get a good copy");
        if (pass.cut || looks_real_) {
            problem = pass.cut ? "truncated: it ends inside a block, before its checksum"
                               : "it fails its checksum, though the passphrase is right: it is damaged or truncated";
            fix = Phrase("get a good copy; ", setting::salvage, " keeps what can be read");
        }
        if (is_salvaged(pass)) {
            fix = Phrase("what could be read is kept, unverified",
                         looks_real_ ? "" : "; it looks random: a wrong passphrase?");
        }
        throw Refusal(Failure::data, problem, fix);
    }

    Reader& input_;
    const Job& job_;
    Header header_;
    Scheme scheme_;
    const DigestAlgorithm& checksum_;
    KeyMode derive_;
    Bytes iv_;
    Secret key_;
    std::optional<Replay> replay_;
    bool looks_real_ = false;
};

bool recognise(FileStart start) { return has_magic(start.bytes); }

Decrypter decrypter(const Settings& settings, Keyring& /*keys*/) {
    return [choice = SchemeChoice::of(settings)](Reader& input, Sink& output, const Job& job) {
        read_up_to_damage(input, job, [&](Reader& readable) { File(readable, job).decrypt(choice, output); });
    };
}

Facts inspect(Reader& input) {
    const Header header = Header::read(input);
    // A checksum under the same key shows damage, but not every deliberate change.
    return {
        {"cipher", header.cipher_name()}, {"mode", header.mode_name()},   {"key_size", std::uint64_t{header.key_size}},
        {"authenticated", false},         {"integrity", header.checksum}, {"secret", "passphrase"},
        {"kdf", header.key_mode}};
}

} // namespace

const Format format{
    .name = "mcrypt", .suffix = ".nc", .recognise = recognise, .decrypter = decrypter, .inspect = inspect};

} // namespace lanecrypt::mcrypt
