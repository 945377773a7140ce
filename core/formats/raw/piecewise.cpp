#include "formats/raw/raw.hpp"
#include "formats/raw/recipe.hpp"
#include "formats/raw/tagged.hpp"
#include "modes/message_cipher.hpp"

namespace lanecrypt::raw {
namespace {

class Piecewise final : public Filter {
public:
    Piecewise(const Keying& keying, Direction direction, Sink& next)
        : Filter(next), scheme_(keying.scheme), cipher_(keying.scheme, direction, Cap{}) {
        cipher_.set_key(keying.key);
        cipher_.start(keying.iv);
    }

    void write(ByteView bytes) override {
        for (std::size_t at = 0; at < bytes.size(); at += step) {
            append(held_, bytes.subspan(at, std::min(step, bytes.size() - at)));
            const std::size_t ready =
                round_down(held_.size() - std::min(held_.size(), scheme_.held_back()), scheme_.unit());
            result_.resize(std::max(result_.size(), ready));
            cipher_.update(ByteView(held_).first(ready), result_.data());
            next_.write({result_.data(), ready});
            held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(ready));
            done_ += ready;
        }
    }

    void finish() override {
        result_.resize(held_.size() + largest_block);
        next_.write({result_.data(), cipher_.finish(held_, result_.data(), done_)});
    }

private:
    // So much stays in the cache between the copy in and the copy out.
    static constexpr std::size_t step = 48 * kibibyte;

    Scheme scheme_;
    MessageCipher cipher_;
    Bytes held_;
    Bytes result_;
    std::uint64_t done_ = 0;
};

} // namespace

std::unique_ptr<Stage> piecewise(const Settings& settings, ByteView key, Direction direction, Sink& output) {
    Keyring keys(Keyring::Kind::key, key);
    const Recipe recipe(settings, keys, direction);
    const auto keyed = recipe.keyed(key, {}, {});
    const Keying keying = keyed->with({});
    if (recipe.has_tag()) {
        return direction == Direction::encrypt ? encrypt_tagged(keying, recipe.aad, output, {})
                                               : decrypt_tagged(keying, recipe.aad, output);
    }
    return std::make_unique<Piecewise>(keying, direction, output);
}

} // namespace lanecrypt::raw
