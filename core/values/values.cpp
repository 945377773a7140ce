// Threads take turns to read a batch, work on their batches at once, and write them in the order of reading.
#include "values/values.hpp"

#include "formats/strangers.hpp"
#include "values/crypting.hpp"

#include <condition_variable>
#include <thread>

namespace lanecrypt::values {
namespace {

class FileRun {
public:
    FileRun(const Conversion& conversion, std::string_view path, Source& input, const Job& reading, const Job& writing)
        : conversion_(conversion), job_(conversion.read ? reading : writing), writing_(writing), tally_(job_),
          input_(input), layout_(conversion.layout(path, input_)), crypting_(conversion, reading, writing) {}

    // After a value has failed the rest is still read, to count what else fails.
    std::string_view run(Sink& output) {
        const auto saving = layout_->saving(output);
        output_ = saving ? saving.get() : &output;
        work_with_helpers();
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        if (saving) {
            saving->finish();
        }
        if (conversion_.written && (&writing_ != &job_ || !conversion_.read)) {
            writing_.found = crypting_.written();
        }
        job_.found.values = tally_.total();
        job_.found.changed = job_.policy.verifying ? 0 : tally_.total() - tally_.kept() - tally_.failures();
        if (conversion_.read && tally_.failures() == tally_.total() &&
            (conversion_.is_embedded || tally_.total() > 0)) {
            refuse_stranger(sample_, conversion_.read->format);
        }
        tally_.report(conversion_.read && !job_.policy.verifying ? layout_->salvaged() : "", crypting_.has_given_up());
        if (tally_.total() == 0) {
            note_no_values();
        }
        return crypting_.format() != nullptr ? crypting_.format()->name : "";
    }

private:
    // One more joins with each batch, so a short input starts none.
    void work_with_helpers() {
        constexpr std::size_t most_helpers = 15;
        Helpers helpers(job_.threads);
        const auto help = [this] {
            for (std::unique_ptr<Workspace> space; take_batch(space);) {
            }
        };
        std::size_t started = 0;
        for (std::unique_ptr<Workspace> space; take_batch(space);) {
            const bool is_full =
                space->batch.values.size() >= most_in_a_batch / 2 || space->batch.text.size() > 64 * kibibyte;
            if (is_full && started < most_helpers && crypting_.suits_threads() && helpers.start(help)) {
                ++started;
            }
        }
    }

    // False when there is no more to do. A failure waits for its turn, so all that comes before it is written.
    bool take_batch(std::unique_ptr<Workspace>& space) {
        std::unique_lock reading(read_mutex_);
        if (ended_ || sender_waits()) {
            return false;
        }
        const std::uint64_t ticket = tickets_++;
        bool goes_on = false;
        std::exception_ptr failure;
        try {
            space = space ? std::move(space) : std::make_unique<Workspace>();
            Tally tally(job_);
            ended_ = true;
            if (layout_->read(space->batch, tally)) {
                ended_ = false;
                reading.unlock();
                work_on(*space, tally, ticket);
                goes_on = !crypting_.has_given_up();
            }
        } catch (...) {
            failure = std::current_exception();
        }
        const auto turn = await_turn(ticket);
        if (failure && !failure_) {
            failure_ = failure;
            input_.cancel();
        }
        ++turn_;
        turn_changed_.notify_all();
        return goes_on && !failure_;
    }

    // For an answer that will never come, as a co-process's caller does. A mere slow one soon sends more.
    [[nodiscard]] bool sender_waits() const {
        constexpr int patience = 100;
        int pauses = 0;
        for (; withholds_answers_ && pauses < patience && !input_.is_ready(); ++pauses) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        return pauses == patience;
    }

    std::unique_lock<std::mutex> await_turn(std::uint64_t ticket) {
        std::unique_lock lock(turn_mutex_);
        turn_changed_.wait(lock, [&] { return turn_ == ticket; });
        return lock;
    }

    void work_on(Workspace& space, Tally& tally, std::uint64_t ticket) {
        Batch& batch = space.batch;
        layout_->cut(batch, tally);
        crypting_.prepare(space, tally);
        std::span<Value> rest = batch.values;
        do {
            const std::span<Value> part = rest.first(crypting_.open(rest, space, tally));
            rest = rest.subspan(part.size());
            if (!part.empty() || rest.empty()) {
                finish(part, space, tally, ticket);
            }
        } while (!rest.empty() && !crypting_.has_given_up());
    }

    void finish(std::span<Value> part, Workspace& space, Tally& tally, std::uint64_t ticket) {
        layout_->review(part, space.batch, tally);
        std::uint64_t plaintext_size = 0;
        for (const Value& value : job_.policy.max_output ? part : part.first(0)) {
            plaintext_size += value.is_live() ? value.bytes.size() : 0;
        }
        if (conversion_.written) {
            crypting_.seal(part, space, tally);
        }
        const ByteView text = job_.policy.verifying ? ByteView{} : layout_->join(part, space.batch, tally);
        tally.count(part);
        // Nobody else moves until this batch gives up the turn.
        await_turn(ticket).unlock();
        if (!failure_) {
            limit(plaintext_size);
            keep_sample(part, space.batch);
            tally_.absorb(tally);
            if (tally_.failures() == 0 || job_.policy.salvaging) {
                output_->write(text);
            } else {
                withholds_answers_ = !output_->is_provisional();
            }
        }
        space.batch.results.release();
    }

    void keep_sample(std::span<const Value> part, const Batch& batch) {
        const auto failed = std::ranges::find(part, Value::State::failed, &Value::state);
        if (tally_.total() == 0 && (sample_.empty() || failed != part.end())) {
            const ByteView text = failed != part.end() ? failed->source : batch.text;
            sample_.clear();
            append(sample_, text.first(std::min(text.size(), FileStart::size_if_named)));
        }
    }

    void limit(std::uint64_t more) {
        plaintext_size_ += more;
        if (plaintext_size_ > job_.policy.max_output.value_or(unlimited)) {
            throw Refusal(Failure::data,
                          {"the plaintext is over the cap of ", counted(*job_.policy.max_output, "byte")},
                          {"if you trust the file, raise ", setting::max_output});
        }
    }

    void note_no_values() const {
        if (job_.policy.verifying) {
            throw Error(Failure::data, "it holds no value to verify");
        }
        if (conversion_.is_embedded) {
            job_.doubt({"it holds no ", conversion_.read ? "ENC" : "DEC", "(...), so nothing is changed"});
        }
    }

    const Conversion& conversion_;
    const Job& job_;
    const Job& writing_;
    Tally tally_;
    Reader input_;
    std::unique_ptr<Layout> layout_;
    Crypting crypting_;
    Sink* output_ = nullptr;

    std::mutex read_mutex_;
    std::uint64_t tickets_ = 0;
    bool ended_ = false;
    std::atomic<bool> withholds_answers_ = false;

    std::mutex turn_mutex_;
    std::condition_variable turn_changed_;
    std::uint64_t turn_ = 0;
    std::uint64_t plaintext_size_ = 0;
    Bytes sample_; // the first value that fails, or else the start of the text: it may show another program
    std::exception_ptr failure_;
};

void check_side(const Settings& settings, const Setting& layout) {
    for (const Setting* range : {&setting::offset, &setting::length}) {
        if (settings.has(*range)) {
            throw Refusal(Failure::usage, {*range, " doesn't work with ", layout}, "leave it out");
        }
    }
    if (encoding_of(settings) == Encoding::binary) {
        throw Refusal(Failure::usage, {"the values of ", layout, " are text"},
                      {"give ", setting::encoding, " base64 or hex"});
    }
    if (settings.number(setting::wrap, 0, mebibyte) > 0U) {
        throw Refusal(Failure::usage, {"with ", layout, " each value is on one line"}, {"leave out ", setting::wrap});
    }
}

// Makes now whatever doesn't wait for the values to show how they were made, for its usage errors.
void prepare_writing(Conversion& conversion, const Terms* read, const Terms& written) {
    const Settings& settings = written.settings;
    const Format& for_plaintext =
        conversion.is_embedded && !settings.has(setting::identity) ? format_in_marks() : format_to_write(settings);
    const Format* const old = read != nullptr ? conversion.read->format : &for_plaintext;
    const WrittenSide& side = conversion.written.emplace(written, read, old);
    const bool may_follow = read != nullptr ? old == nullptr || old == side.format : conversion.is_embedded;
    const bool waits = side.format == nullptr || (may_follow && side.format->kdf_names_cipher &&
                                                  !settings.has(setting::kdf) && !settings.has(setting::cipher));
    conversion.usual = waits ? nullptr : &side.writing_for({read != nullptr ? old : nullptr});
}

} // namespace

Work work_for(const Settings& call, const Terms* read, const Terms* written) {
    const auto conversion = std::make_shared<Conversion>();
    conversion->is_embedded = call.has(embedded);
    conversion->keeps_done = call.has(setting::skip_existing) && read != nullptr && written != nullptr;
    Shape shape{read == nullptr, written == nullptr};
    if (read != nullptr) {
        const SideScope scope(read->settings.side);
        check_side(read->settings, *layout_of(call));
        conversion->read.emplace(read->settings, read->keys, conversion->is_embedded ? &format_in_marks() : nullptr);
        shape.encoding = conversion->read->encoding;
    }
    if (written != nullptr) {
        const SideScope scope(written->settings.side);
        check_side(written->settings, *layout_of(call));
        prepare_writing(*conversion, read, *written);
        shape.new_encoding = conversion->written->encoding.value_or(shape.encoding);
    }
    if (const Writing* const usual = conversion->usual) {
        shape.new_iv_size = usual->encryption.encrypter().brought_iv_size;
        shape.may_share_iv = usual->encryption.encrypter().may_share_iv;
    }
    conversion->layout = layout_for(call, read != nullptr ? &read->settings : nullptr,
                                    written != nullptr ? &written->settings : nullptr, shape);
    return [conversion](std::string_view path, Source& input, Sink& output, const Job& reading, const Job& writing) {
        return FileRun(*conversion, path, input, reading, writing).run(output);
    };
}

} // namespace lanecrypt::values
