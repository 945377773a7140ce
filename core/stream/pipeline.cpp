// Every thread does the same: read the next segment, transform it, wait for its turn, write it. So
// the three overlap, a segment stays in one core's cache, and memory is two buffers a thread.
#include "stream/pipeline.hpp"

#include <algorithm>
#include <condition_variable>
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

struct Worker {
    SegmentBuffer in;
    SegmentBuffer out;
    Bytes history{};
    std::unique_ptr<Transform> transform{};
};

class Pipeline {
public:
    Pipeline(const Plan& plan, Source& source, Sink& sink)
        : plan_(plan), source_(source), sink_(sink),
          shared_transform_(plan.in_order ? plan.make_transform() : nullptr) {}

    void run(ThreadBudget& budget) {
        {
            std::optional<Worker> worker;
            Helpers helpers(budget);
            // A chained mode can keep only a reader and a writer busy beside the cipher.
            const std::uint64_t most_helpers = plan_.in_order ? 2 : unlimited;
            std::uint64_t started = 0;
            for (std::uint64_t done = 1; step(worker); ++done) {
                // Threads join as the input proves long enough to pay for them.
                while (done >= 2 && started < std::min(2 * done, most_helpers) && !exhausted_ &&
                       helpers.start([this] { help(); })) {
                    ++started;
                }
            }
        }
        if (error_) {
            std::rethrow_exception(error_);
        }
    }

private:
    void help() {
        for (std::optional<Worker> worker; step(worker);) {
        }
    }

    // A failure waits for its segment's turn to write, so the one reported is the first in the stream.
    bool step(std::optional<Worker>& worker) {
        const std::uint64_t index = tickets_++;
        if (!read_turn_.wait_for(index)) {
            return false;
        }
        const bool wanted = !exhausted_;
        Segment segment;
        std::exception_ptr error = wanted ? attempt([&] { segment = read(worker); }) : nullptr;
        read_turn_.advance();
        if (!wanted || (plan_.in_order && !transform_turn_.wait_for(index))) {
            return false;
        }
        std::size_t size = 0;
        error = error ? error : attempt([&] { size = transform_of(*worker).apply(segment, worker->out.data()); });
        if (plan_.in_order && !error) {
            transform_turn_.advance();
        }
        if (!write_turn_.wait_for(index)) {
            return false;
        }
        error = error ? error : attempt([&] { sink_.write({worker->out.data(), size}); });
        if (error) {
            fail(error);
            return false;
        }
        write_turn_.advance();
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

    Segment read(std::optional<Worker>& worker) {
        if (!worker) {
            worker = {SegmentBuffer(plan_.input_capacity()), SegmentBuffer(plan_.input_capacity() + plan_.growth)};
        }
        Byte* const in = worker->in.data();
        const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(plan_.segment_size, plan_.limit - offset_));
        copy_bytes(carried_, in);
        const std::size_t filled =
            carried_.size() + read_fully(source_, MutableBytes(in, size + plan_.lookahead).subspan(carried_.size()));
        const bool last = filled < size + plan_.lookahead;
        worker->history = history_;
        const Segment segment{offset_, worker->history, {in, last ? filled : size}, last};
        offset_ += size;
        if (last || offset_ == plan_.limit) {
            exhausted_ = true;
        } else {
            carried_.assign(in + size, in + filled);
            history_.assign(in + size - plan_.history_size, in + size);
        }
        return segment;
    }

    Transform& transform_of(Worker& worker) const {
        if (!plan_.in_order && !worker.transform) {
            worker.transform = plan_.make_transform();
        }
        return plan_.in_order ? *shared_transform_ : *worker.transform;
    }

    void fail(const std::exception_ptr& error) {
        error_ = error;
        source_.cancel();
        for (Turnstile* turn : {&read_turn_, &transform_turn_, &write_turn_}) {
            turn->close();
        }
    }

    const Plan& plan_;
    Source& source_;
    Sink& sink_;
    std::unique_ptr<Transform> shared_transform_;
    std::atomic<std::uint64_t> tickets_ = 0;
    std::atomic<bool> exhausted_ = false;
    Turnstile read_turn_;
    Turnstile transform_turn_;
    Turnstile write_turn_;
    // Owned by whoever has the turn to read.
    std::uint64_t offset_ = 0;
    Bytes carried_;
    Bytes history_;
    // Owned by whoever has the turn to write.
    std::exception_ptr error_;
};

} // namespace

void run_pipeline(const Plan& plan, Source& source, Sink& sink, ThreadBudget& budget) {
    Pipeline(plan, source, sink).run(budget);
}

} // namespace lanecrypt
