#include "formats/raw/writing.hpp"

#include "formats/common/weakness.hpp"
#include "formats/raw/tagged.hpp"
#include "modes/lane_streams.hpp"
#include "modes/lanes.hpp"

namespace lanecrypt::raw {
namespace {

// Writes all that comes before the ciphertext.
class Beginning {
public:
    Beginning(const Recipe& recipe, Sink& output, const Job& job) : stored_iv_(random_bytes(recipe.stored_iv_size)) {
        const Bytes salt = random_bytes(recipe.stored_salt_size);
        keyed_ = recipe.keyed(recipe.secret(), salt, job.cap);
        recipe.note_use(job);
        if (recipe.has_fixed_start()) {
            check_shared_start(job, keyed_->scheme);
        }
        output.write(recipe.magic);
        output.write(salt);
        output.write(stored_iv_);
    }

    [[nodiscard]] Keying keying() const { return keyed_->with(stored_iv_); }

private:
    Bytes stored_iv_;
    std::shared_ptr<const Keyed> keyed_;
};

class Lane final : public LaneStream, private Source {
public:
    Lane(Beginning beginning, std::unique_ptr<Stream> stream)
        : beginning_(std::move(beginning)), stream_(std::move(stream)) {}

    Source& input() override { return *this; }
    Sink& output() override { return stream_->output(); }
    ByteView iv() override { return beginning_.keying().iv; }
    void done() noexcept override { stream_->end(nullptr); }
    void failed(std::exception_ptr error) noexcept override { stream_->end(std::move(error)); }

private:
    std::size_t read_some(MutableBytes buffer) override {
        const std::size_t size = stream_->input().read_some(buffer);
        const Job& job = stream_->job();
        warn_of_volume(job, beginning_.keying().scheme, job.keys.count_use(size));
        return size;
    }

    Beginning beginning_;
    std::unique_ptr<Stream> stream_;
};

// Null if the stream has ended already, in a failure.
std::unique_ptr<LaneStream> lane_for(std::unique_ptr<Stream> stream, const Recipe& recipe, const Kernel& kernel) {
    std::optional<Beginning> beginning;
    try {
        const Job& job = stream->job();
        const SideScope scope(job.side);
        const Keying keying = beginning.emplace(recipe, stream->output(), job).keying();
        warn_if_weak(job, keying.scheme, keying.key);
        job.note_kernel(keying.scheme, kernel);
    } catch (const std::exception&) {
        stream->end(std::current_exception());
        return nullptr;
    }
    return std::make_unique<Lane>(std::move(*beginning), std::move(stream));
}

} // namespace

std::unique_ptr<Stage> encrypt_one(const Recipe& recipe, Sink& output, const Job& job) {
    const Beginning beginning(recipe, output, job);
    if (!recipe.has_tag()) {
        return encrypt_bare(beginning.keying(), output, job);
    }
    job.found.cipher = beginning.keying().scheme.cipher.name();
    job.found.checked = job.found.authenticated = true;
    return encrypt_tagged(beginning.keying(), recipe.aad, output, job.cap);
}

InLanes encrypt_in_lanes(std::shared_ptr<const Recipe> recipe, Cap cap) {
    // Zero padding has a doubt that depends on a file's last byte.
    if (recipe->has_tag() || recipe->scheme.padding == Padding::zero || encryption_lanes(recipe->scheme, cap) == 1) {
        return {};
    }
    return [recipe = std::move(recipe), cap](std::size_t most_open, const auto& next) {
        const auto keyed = recipe->keyed(recipe->secret(), {}, cap);
        const Kernel* const kernel = &LaneCipher(keyed->scheme, Direction::encrypt, cap).kernel(most_open);
        lanecrypt::encrypt_in_lanes(keyed->scheme, keyed->key.view(), cap, most_open,
                                    [&]() -> std::unique_ptr<LaneStream> {
                                        while (auto stream = next()) {
                                            if (auto lane = lane_for(std::move(stream), *recipe, *kernel)) {
                                                return lane;
                                            }
                                        }
                                        return nullptr;
                                    });
    };
}

} // namespace lanecrypt::raw
