// Where bytes come from and go to.
#pragma once

#include "base/bytes.hpp"

#include <optional>

namespace lanecrypt {

class Source {
public:
    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    // Reads at least a byte into a buffer that has room, or returns 0 at the end.
    virtual std::size_t read_some(MutableBytes buffer) = 0;
    // Known exactly when the source can seek.
    [[nodiscard]] virtual std::optional<std::uint64_t> size() const { return std::nullopt; }
    virtual void seek(std::uint64_t position);
    // False if a read would wait, as on a pipe whose writer has paused.
    [[nodiscard]] virtual bool is_ready() const { return true; }
    // From another thread: makes a read that is waiting for a pipe fail.
    virtual void cancel() {}
};

class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    virtual ~Sink() = default;

    virtual void write(ByteView bytes) = 0;
    // Writes the rest of the source. Nothing may be written after it.
    virtual void take_all(Source& source);
    // Does work that write() put off. Any thread may call it at any time; a failure shows in a later call.
    virtual void catch_up() {}
    // Whether all that is written is dropped, unseen, if the job fails. It may then take bytes whose check comes later.
    [[nodiscard]] virtual bool is_provisional() const { return false; }
    // Whether write() is nearly all the work, so that the threads are better left to it.
    // It is asked only before a second thread has started.
    [[nodiscard]] virtual bool prefers_one_thread() const { return false; }
};

// A sink that must be told where its input ends.
class Stage : public Sink {
public:
    virtual void finish() {}
};

// A stage that writes to another sink.
class Filter : public Stage {
public:
    explicit Filter(Sink& next) : next_(next) {}

    void catch_up() override { next_.catch_up(); }
    [[nodiscard]] bool is_provisional() const override { return next_.is_provisional(); }
    [[nodiscard]] bool prefers_one_thread() const override { return next_.prefers_one_thread(); }

protected:
    Sink& next_;
};

class MemorySource final : public Source {
public:
    explicit MemorySource(ByteView bytes) : bytes_(bytes) {}

    std::size_t read_some(MutableBytes buffer) override;
    [[nodiscard]] std::optional<std::uint64_t> size() const override { return bytes_.size(); }
    void seek(std::uint64_t position) override;

private:
    ByteView bytes_;
    std::size_t position_ = 0;
};

class MemorySink final : public Sink {
public:
    void write(ByteView more) override { append(bytes, more); }

    Bytes bytes;
};

class NullSink final : public Sink {
public:
    void write(ByteView /*bytes*/) override {}
    [[nodiscard]] bool is_provisional() const override { return true; }
};

// Drops the first `skip` bytes, and all after the next `keep`.
class WindowSink final : public Filter {
public:
    WindowSink(Sink& next, std::uint64_t skip, std::uint64_t keep) : Filter(next), skip_(skip), keep_(keep) {}

    void write(ByteView bytes) override;
    [[nodiscard]] std::uint64_t passed() const { return passed_; }
    [[nodiscard]] bool reached() const { return skip_ == 0; }

private:
    std::uint64_t skip_;
    std::uint64_t keep_;
    std::uint64_t passed_ = 0;
};

// Fills the buffer unless the source ends first, and returns the size read.
std::size_t read_fully(Source& source, MutableBytes buffer);

} // namespace lanecrypt
