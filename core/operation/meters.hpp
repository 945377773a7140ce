// What is learnt of plaintext as it goes by: its size, against a limit, and its hash.
#pragma once

#include "formats/common/choices.hpp"

#include <sodium.h>

namespace lanecrypt {

struct Meter {
    std::optional<std::uint64_t> limit;
    std::uint64_t count = 0;

    [[nodiscard]] bool is_over() const { return limit && count > *limit; }
    void add(std::uint64_t size) {
        count += size;
        if (is_over()) {
            throw Refusal(Failure::data, {"its plaintext is over the limit of ", counted(*limit, "byte")},
                          {"if you trust the file, raise ", setting::max_output});
        }
    }
};

class MeteredSource final : public Source {
public:
    MeteredSource(Source& source, Meter& meter) : source_(source), meter_(meter) {}

    std::size_t read_some(MutableBytes buffer) override {
        const std::size_t size = source_.read_some(buffer);
        meter_.add(size);
        return size;
    }
    [[nodiscard]] std::optional<std::uint64_t> size() const override { return source_.size(); }
    void seek(std::uint64_t position) override {
        source_.seek(position);
        meter_.count = position;
    }
    [[nodiscard]] bool is_ready() const override { return source_.is_ready(); }
    void cancel() override { source_.cancel(); }

private:
    Source& source_;
    Meter& meter_;
};

class MeteredSink final : public Filter {
public:
    MeteredSink(Sink& next, Meter& meter) : Filter(next), meter_(meter) {}

    void write(ByteView bytes) override {
        meter_.add(bytes.size());
        next_.write(bytes);
    }

private:
    Meter& meter_;
};

struct Fingerprint {
    std::array<Byte, crypto_generichash_BYTES> hash{};
    std::uint64_t size = 0;

    Bytes essence{}; // of what it means, where a plaintext has several forms

    [[nodiscard]] bool matches(const Fingerprint& other) const {
        return hash == other.hash || (!essence.empty() && essence == other.essence);
    }
};

class FingerprintSink final : public Filter {
public:
    explicit FingerprintSink(Sink& next) : Filter(next) {
        start_sodium();
        crypto_generichash_init(&state_, nullptr, 0, result_.hash.size());
    }

    void write(ByteView bytes) override {
        crypto_generichash_update(&state_, bytes.data(), bytes.size());
        result_.size += bytes.size();
        next_.write(bytes);
    }
    Fingerprint result() {
        crypto_generichash_final(&state_, result_.hash.data(), result_.hash.size());
        return result_;
    }

private:
    crypto_generichash_state state_{};
    Fingerprint result_;
};

// Of what `produce` writes.
template <typename Produce>
Fingerprint fingerprint_by(Produce produce) {
    NullSink nowhere;
    FingerprintSink sink(nowhere);
    produce(sink);
    return sink.result();
}

inline Fingerprint fingerprint_of(Source& source) {
    return fingerprint_by([&](Sink& sink) { sink.take_all(source); });
}

} // namespace lanecrypt
