// Standard streams as sources and sinks. They use the stream's buffer directly, so that neither its exception mask
// nor a tie to another stream has any effect.
#pragma once

#include "stream/io.hpp"

#include <iosfwd>

namespace lanecrypt {

class StreamSource final : public Source {
public:
    explicit StreamSource(std::istream& stream);

    std::size_t read_some(MutableBytes buffer) override;

private:
    std::istream& stream_;
};

class StreamSink final : public Sink {
public:
    explicit StreamSink(std::ostream& stream);

    void write(ByteView bytes) override;
    void flush();

private:
    std::ostream& stream_;
};

} // namespace lanecrypt
