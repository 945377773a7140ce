#include "api/standard_streams.hpp"

#include <lanecrypt/error.hpp>

#include <cstdio>
#include <iostream>

namespace lanecrypt {
namespace {

constexpr const char* read_failed = "can't read the input stream";
constexpr const char* write_failed = "can't write the output stream";

// A buffer reports a failure by its result or by throwing.
template <typename Action>
void attempt(const char* problem, Action succeeds) {
    try {
        if (!succeeds()) {
            throw Error(Failure::io, problem);
        }
    } catch (const std::ios_base::failure& failure) {
        throw Error(Failure::io, std::string(problem) + ": " + failure.code().message());
    }
}

} // namespace

// A file that didn't open must not pass for an empty one.
StreamSource::StreamSource(std::istream& stream) : stream_(stream) {
    attempt(read_failed, [&] { return !stream.fail(); });
}

std::size_t StreamSource::read_some(MutableBytes buffer) {
    std::streamsize size = 0;
    attempt(read_failed, [&] {
        size = stream_.rdbuf()->sgetn(reinterpret_cast<char*>(buffer.data()), std::ssize(buffer));
        // Through stdio, an error looks like the end.
        return &stream_ != &std::cin || std::ferror(stdin) == 0;
    });
    return static_cast<std::size_t>(size);
}

StreamSink::StreamSink(std::ostream& stream) : stream_(stream) {
    attempt(write_failed, [&] { return !stream.fail(); });
}

void StreamSink::write(ByteView bytes) {
    attempt(write_failed, [&] {
        return bytes.empty() || stream_.rdbuf()->sputn(reinterpret_cast<const char*>(bytes.data()),
                                                       std::ssize(bytes)) == std::ssize(bytes);
    });
}

void StreamSink::flush() {
    attempt(write_failed, [&] { return stream_.rdbuf()->pubsync() == 0; });
}

} // namespace lanecrypt
