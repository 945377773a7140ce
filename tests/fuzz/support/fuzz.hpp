// What the fuzz targets share.
#pragma once

#include "stream/io.hpp"

#include <lanecrypt/error.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace lanecrypt::fuzz {

inline void require(bool holds, std::string_view claim) {
    if (!holds) {
        std::cerr << "not true: " << claim << '\n';
        std::abort();
    }
}

// How `action` failed, if it did. Input must never put a control character into a message.
template <typename Action>
std::optional<Failure> failure_of(Action action) {
    try {
        action();
    } catch (const Error& error) {
        const std::string message = error.what() + error.hint();
        require(!message.empty() && std::ranges::none_of(bytes_of(message), [](Byte byte) { return byte < ' '; }),
                "an error is one printable line");
        return error.failure();
    }
    return std::nullopt;
}

// Takes a target's choices from the front of its input. Past the end they are all zero.
class Picks {
public:
    Picks(const Byte* data, std::size_t size) : rest_(data, size) {}

    ByteView bytes(std::size_t most) {
        const ByteView taken = rest_.first(std::min(most, rest_.size()));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    // Takes one byte for a limit of up to 256, else two.
    std::size_t below(std::size_t limit) {
        std::size_t value = 0;
        for (const Byte byte : bytes(limit <= 256 ? 1 : 2)) {
            value = (value << 8) | byte;
        }
        return value % limit;
    }

    [[nodiscard]] ByteView rest() const { return rest_; }

private:
    ByteView rest_;
};

// Like a pipe: it can't seek, and gives at most `piece` bytes a read.
class PipeSource final : public Source {
public:
    PipeSource(ByteView bytes, std::size_t piece) : memory_(bytes), piece_(piece) {}

    std::size_t read_some(MutableBytes buffer) override {
        return memory_.read_some(buffer.first(std::min(piece_, buffer.size())));
    }

private:
    MemorySource memory_;
    std::size_t piece_;
};

} // namespace lanecrypt::fuzz
