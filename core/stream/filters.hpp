// Sinks and sources that stand between two others.
#pragma once

#include "stream/reader.hpp"

#include <atomic>
#include <functional>
#include <memory>

namespace lanecrypt {

// Passes on all but the last `size` bytes, for data that ends in a trailer.
class HoldBackSink final : public Filter {
public:
    HoldBackSink(Sink& next, std::size_t size) : Filter(next), size_(size) {}

    void write(ByteView bytes) override;
    // Shorter than `size` only if the whole stream was.
    [[nodiscard]] ByteView held() const { return held_; }

private:
    std::size_t size_;
    Bytes held_;
};

// Joins small writes into large ones.
class GatheringSink final : public Filter {
public:
    using Filter::Filter;

    void write(ByteView bytes) override;
    void finish() override;

private:
    Bytes gathered_;
};

// Breaks one line of text into lines of a given length.
class WrappingSink final : public Filter {
public:
    WrappingSink(Sink& next, std::size_t line_length) : Filter(next), line_length_(line_length) {}

    void write(ByteView text) override;

private:
    std::size_t line_length_;
    std::size_t column_ = 0;
    Bytes lines_;
};

// Stages that each write to the one before. They are made at the first use, so a header or a prompt waits for data.
class Chain final : public Filter {
public:
    using Maker = std::function<std::unique_ptr<Stage>(Sink& next)>;

    Chain(Sink& next, std::vector<Maker> makers) : Filter(next), makers_(std::move(makers)) {}

    void write(ByteView bytes) override { front().write(bytes); }
    void take_all(Source& source) override { front().take_all(source); }
    void catch_up() override;
    void finish() override;

private:
    Sink& front();

    std::vector<Maker> makers_;
    std::vector<std::unique_ptr<Stage>> stages_;
    std::atomic<Sink*> front_ = nullptr;
};

// Ends where its source reports bad data, such as broken armour, so that what came before can be salvaged.
class UpToDamage final : public Source {
public:
    explicit UpToDamage(Source& source) : source_(source) {}

    std::size_t read_some(MutableBytes buffer) override;
    void cancel() override { source_.cancel(); }
    // Empty if there was none.
    [[nodiscard]] const std::string& damage() const { return damage_; }

private:
    Source& source_;
    std::string damage_;
};

// A source that makes its bytes from another's, in pieces of its own size.
class PieceSource : public Source {
public:
    explicit PieceSource(Reader& input) : input_(input) {}

    std::size_t read_some(MutableBytes buffer) final;
    [[nodiscard]] bool is_ready() const override { return !unread_.empty() || input_.is_ready(); }
    void cancel() override { input_.cancel(); }

protected:
    Reader& input_;

private:
    // Valid until the next call. Empty only at the end.
    virtual ByteView next_piece() = 0;

    ByteView unread_;
};

} // namespace lanecrypt
