#include "base/hex.hpp"
#include "formats/raw/raw.hpp"

#include <lanecrypt/lanecrypt.hpp>

namespace lanecrypt::inline v1 {
namespace {

Settings settings_of(const RawOptions& options) {
    Settings settings;
    for (const auto& [setting, value] : {std::pair{&setting::cipher, options.cipher},
                                         {&setting::mode, options.mode},
                                         {&setting::padding, options.padding},
                                         {&setting::iv, encode_hex(options.iv)}}) {
        if (!value.empty()) {
            settings.add(*setting, value);
        }
    }
    return settings;
}

// A call holds the state while it works, so an exception leaves the stream finished.
template <typename State>
std::unique_ptr<State> taken(std::unique_ptr<State>& state) {
    if (!state) {
        throw Error(Failure::usage, "this RawStream has finished, failed or been moved from");
    }
    return std::move(state);
}

} // namespace

class RawStream::State {
public:
    State(const RawOptions& options, Direction direction)
        : stage_(raw::piecewise(settings_of(options), options.key, direction, out_)) {}

    Bytes update(ByteView piece) {
        out_.bytes.reserve(piece.size() + (2 * largest_block));
        stage_->write(piece);
        return std::exchange(out_.bytes, {});
    }

    Bytes finish() {
        stage_->finish();
        return std::move(out_.bytes);
    }

private:
    MemorySink out_;
    std::unique_ptr<Stage> stage_;
};

RawStream RawStream::encrypting(const RawOptions& options) {
    return RawStream(std::make_unique<State>(options, Direction::encrypt));
}

RawStream RawStream::decrypting(const RawOptions& options) {
    return RawStream(std::make_unique<State>(options, Direction::decrypt));
}

RawStream::RawStream(std::unique_ptr<State> state) : state_(std::move(state)) {}
RawStream::RawStream(RawStream&& other) noexcept = default;
RawStream& RawStream::operator=(RawStream&& other) noexcept = default;
RawStream::~RawStream() = default;

Bytes RawStream::update(ByteView piece) {
    auto state = taken(state_);
    Bytes out = state->update(piece);
    state_ = std::move(state);
    return out;
}

Bytes RawStream::finish() { return taken(state_)->finish(); }

} // namespace lanecrypt::inline v1
