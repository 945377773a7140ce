// Every thread does the same: read the next segment, transform it, wait for its turn, write it. So
// the three overlap, a segment stays in one core's cache, and memory is two buffers a thread.
#include "stream/pipeline.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>

namespace lanecrypt {
namespace {

// Lets segments through one at a time, in order.
class Turnstile {
public:
    // False once the run has failed.
    bool wait_for(std::uint64_t index) {
        // The turn usually comes sooner than a sleeping thread could be woken.
        constexpr int spins = 200;
        for (int spin = 0; spin < spins && next_ != index && !closed_; ++spin) {
            std::this_thread::yield();
        }
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return next_ == index || closed_; });
        return !closed_;
    }

    void advance() {
        const std::scoped_lock lock(mutex_);
        ++next_;
        changed_.notify_all();
    }

    void skip_to(std::uint64_t index) { next_ = index; }

    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::atomic<std::uint64_t> next_ = 0;
    std::atomic<bool> closed_ = false;
};

struct Slot {
    SegmentBuffer in;
    SegmentBuffer out;
    std::size_t filled = 0;
    std::uint64_t index = 0;
    Bytes history{};
    Segment segment{};
    std::unique_ptr<Transform> transform{};
};

} // namespace

class Pipeline::Run {
public:
    Run(Plan plan, Sink& sink, ThreadBudget& budget)
        : plan_(std::move(plan)), sink_(sink), budget_(budget),
          shared_transform_(plan_.in_order ? plan_.make_transform() : nullptr) {}

    void pull(Source& source) {
        if (filling_) {
            carried_.assign(filling_->in.data(), filling_->in.data() + filling_->filled);
        }
        work_off(0);
        read_turn_.skip_to(tickets_);
        source_ = &source;
        {
            std::unique_ptr<Slot> slot = std::move(filling_);
            Helpers helpers(budget_);
            // A chained mode can keep only a reader and a writer busy beside the cipher.
            const std::uint64_t most_helpers = plan_.in_order ? 2 : unlimited;
            for (std::uint64_t done = 1, started = 0; step(slot); ++done) {
                // Threads join as the input proves long enough to pay for them.
                while (done >= 2 && started < std::min(2 * done, most_helpers) && !exhausted_ &&
                       (started > 0 || !sink_.prefers_one_thread()) && helpers.start([this] { help(); })) {
                    ++started;
                }
            }
        }
        report_failure();
    }

    // Two segments may wait for catch_up(), so that the pusher works on them after its own turn to write.
    void push(ByteView bytes) {
        while (!bytes.empty() && !exhausted_) {
            const MutableBytes room = room_in(filling());
            const std::size_t size = std::min(bytes.size(), room.size());
            copy_bytes(bytes.first(size), room.data());
            bytes = bytes.subspan(size);
            filling_->filled += size;
            if (size == room.size()) {
                queue(filling_->filled - plan_.lookahead, false);
                work_off(2);
            }
        }
        report_failure();
    }

    void work_off(std::size_t leaving) {
        for (std::unique_lock lock(mutex_); ready_.size() > leaving; lock.lock()) {
            std::unique_ptr<Slot> slot = std::move(ready_.front());
            ready_.pop_front();
            lock.unlock();
            process(slot.get(), slot->index, nullptr);
            const std::scoped_lock again(mutex_);
            spare_.push_back(std::move(slot));
        }
    }

    // With no unit, the input has ended.
    void drain(std::optional<std::size_t> unit) {
        if (!exhausted_) {
            const std::size_t filled = filling().filled;
            const std::size_t size = unit ? round_down(filled - std::min(filled, plan_.lookahead), *unit) : filled;
            if (size > 0 || !unit) {
                queue(size, !unit);
            }
        }
        work_off(0);
        if (source_ == nullptr) {
            write_turn_.wait_for(tickets_);
        }
        report_failure();
    }

private:
    void begin(std::unique_ptr<Slot>& slot) const {
        if (!slot) {
            const std::size_t capacity = plan_.segment_size + plan_.lookahead;
            slot = std::make_unique<Slot>(
                Slot{SegmentBuffer(capacity), SegmentBuffer(plan_.in_place ? 0 : capacity + plan_.growth)});
        }
        copy_bytes(carried_, slot->in.data());
        slot->filled = carried_.size();
    }

    [[nodiscard]] MutableBytes room_in(const Slot& slot) const {
        const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(plan_.segment_size, plan_.limit - offset_));
        return MutableBytes(slot.in.data(), size + plan_.lookahead).subspan(slot.filled);
    }

    void cut(Slot& slot, std::size_t size, bool last) {
        const Byte* const in = slot.in.data();
        slot.history = history_;
        slot.segment = {offset_, slot.history, {in, size}, last};
        offset_ += size;
        if (last || offset_ == plan_.limit) {
            exhausted_ = true;
        } else {
            carried_.assign(in + size, in + slot.filled);
            history_.assign(in + size - plan_.history_size, in + size);
        }
    }

    Slot& filling() {
        if (!filling_) {
            const std::scoped_lock lock(mutex_);
            if (!spare_.empty()) {
                filling_ = std::move(spare_.back());
                spare_.pop_back();
            }
            begin(filling_);
        }
        return *filling_;
    }

    void queue(std::size_t size, bool last) {
        cut(*filling_, size, last);
        filling_->index = tickets_++;
        const std::scoped_lock lock(mutex_);
        ready_.push_back(std::move(filling_));
    }

    void help() {
        for (std::unique_ptr<Slot> slot; step(slot);) {
        }
    }

    bool step(std::unique_ptr<Slot>& slot) {
        const std::uint64_t index = tickets_++;
        if (!read_turn_.wait_for(index)) {
            return false;
        }
        const bool wanted = !exhausted_;
        const std::exception_ptr error = !wanted ? nullptr : attempt([&] {
            begin(slot);
            const MutableBytes room = room_in(*slot);
            const std::size_t size = read_fully(*source_, room);
            slot->filled += size;
            cut(*slot, slot->filled - (size < room.size() ? 0 : plan_.lookahead), size < room.size());
        });
        read_turn_.advance();
        return wanted && process(slot.get(), index, error);
    }

    // A failure waits for its segment's turn to write, so the one reported is the first in the stream.
    bool process(Slot* slot, std::uint64_t index, std::exception_ptr error) {
        if (plan_.in_order && !transform_turn_.wait_for(index)) {
            return false;
        }
        ByteView result;
        error = error ? error : attempt([&] {
            Byte* const out = (plan_.in_place ? slot->in : slot->out).data();
            result = {out, transform_of(*slot).apply(slot->segment, out)};
        });
        if (plan_.in_order && !error) {
            transform_turn_.advance();
        }
        if (!write_turn_.wait_for(index)) {
            return false;
        }
        error = error ? error : attempt([&] { sink_.write(result); });
        if (error) {
            fail(error);
            return false;
        }
        write_turn_.advance();
        sink_.catch_up();
        return true;
    }

    template <typename Action>
    std::exception_ptr attempt(Action action) {
        try {
            action();
            return nullptr;
        } catch (...) {
            exhausted_ = true;
            return std::current_exception();
        }
    }

    Transform& transform_of(Slot& slot) const {
        if (!plan_.in_order && !slot.transform) {
            slot.transform = plan_.make_transform();
        }
        return plan_.in_order ? *shared_transform_ : *slot.transform;
    }

    void fail(const std::exception_ptr& error) {
        error_ = error;
        failed_ = true;
        if (source_ != nullptr) {
            source_->cancel();
        }
        for (Turnstile* turn : {&read_turn_, &transform_turn_, &write_turn_}) {
            turn->close();
        }
    }

    void report_failure() const {
        if (failed_) {
            std::rethrow_exception(error_);
        }
    }

    Plan plan_;
    Sink& sink_;
    ThreadBudget& budget_;
    Source* source_ = nullptr;
    std::unique_ptr<Transform> shared_transform_;
    std::atomic<std::uint64_t> tickets_ = 0;
    std::atomic<bool> exhausted_ = false;
    std::atomic<bool> failed_ = false;
    std::exception_ptr error_; // set before failed_
    Turnstile read_turn_;
    Turnstile transform_turn_;
    Turnstile write_turn_;
    // Owned by whoever pushes, or has the turn to read.
    std::uint64_t offset_ = 0;
    Bytes carried_;
    Bytes history_;
    std::unique_ptr<Slot> filling_;
    // Under the mutex.
    std::mutex mutex_;
    std::deque<std::unique_ptr<Slot>> ready_;
    std::vector<std::unique_ptr<Slot>> spare_;
};

Pipeline::Pipeline(Plan plan, Sink& next, ThreadBudget& budget)
    : Filter(next), run_(std::make_unique<Run>(std::move(plan), next, budget)) {}
Pipeline::~Pipeline() = default;

void Pipeline::write(ByteView bytes) { run_->push(bytes); }
void Pipeline::take_all(Source& source) { run_->pull(source); }
void Pipeline::catch_up() { run_->work_off(0); }
void Pipeline::finish() { run_->drain(std::nullopt); }
void Pipeline::flush(std::size_t unit) { run_->drain(unit); }

} // namespace lanecrypt
