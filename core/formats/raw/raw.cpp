#include "formats/raw/raw.hpp"

#include "formats/common/weakness.hpp"
#include "formats/raw/mistakes.hpp"
#include "formats/raw/tagged.hpp"
#include "modes/lane_streams.hpp"
#include "modes/lanes.hpp"

#include <algorithm>

namespace lanecrypt::raw {
namespace {

constexpr std::array own_settings{&setting::iv,
                                  &setting::iv_text,
                                  &setting::iv_prefix,
                                  &setting::offset,
                                  &setting::length,
                                  &setting::kdf,
                                  &setting::key_size,
                                  &setting::salt,
                                  &setting::salt_text,
                                  &salt_prefix,
                                  &aad,
                                  &magic};

Bytes take_part(Reader& input, std::size_t size, std::string_view what) {
    const ByteView part = input.take_exactly(size, what);
    return {part.begin(), part.end()};
}

Keying keying_of(const Recipe& recipe, const KeyAndIv& secrets, ByteView stored_iv) {
    return {recipe.scheme, secrets.key.view(), stored_iv.empty() ? secrets.iv.view() : stored_iv};
}

// Writes all that comes before the ciphertext.
struct Beginning {
    Beginning(const Recipe& recipe, Sink& output, const Job& job) : stored_iv(random_bytes(recipe.stored_iv_size)) {
        recipe.note_doubts(job);
        if (recipe.has_fixed_start() && !recipe.has_tag()) {
            warn_if_start_is_shared(job);
        } else if (recipe.has_fixed_start() && job.keys.count_fixed_start() > 1) {
            throw Recipe::repeated_nonce();
        }
        const Bytes salt = random_bytes(recipe.stored_salt_size);
        secrets = recipe.key_and_iv(salt);
        output.write(recipe.magic);
        output.write(salt);
        output.write(stored_iv);
    }

    Bytes stored_iv;
    std::shared_ptr<const KeyAndIv> secrets;
};

class Lane final : public LaneStream {
public:
    Lane(const Keying& keying, std::unique_ptr<Stream> stream)
        : scheme_(keying.scheme), iv_(keying.iv), stream_(std::move(stream)) {}

    Source& input() override { return input_; }
    Sink& output() override { return stream_->output(); }
    ByteView iv() override { return iv_.view(); }
    void done() noexcept override { stream_->end(nullptr); }
    void failed(std::exception_ptr error) noexcept override { stream_->end(std::move(error)); }

private:
    class Counted final : public Source {
    public:
        explicit Counted(Lane& lane) : lane_(lane) {}

        std::size_t read_some(MutableBytes buffer) override {
            const std::size_t size = lane_.stream_->input().read_some(buffer);
            const Job& job = lane_.stream_->job();
            warn_of_volume(job, lane_.scheme_, job.keys.count_use(size));
            return size;
        }

    private:
        Lane& lane_;
    };

    Scheme scheme_;
    Secret iv_;
    std::unique_ptr<Stream> stream_;
    Counted input_{*this};
};

void run_in_lanes(const Recipe& recipe, Cap cap, std::size_t most_open,
                  const std::function<std::unique_ptr<Stream>()>& next) {
    const Kernel& kernel = LaneCipher(recipe.scheme, Direction::encrypt, cap).kernel(most_open);
    const auto secrets = recipe.key_and_iv();
    encrypt_in_lanes(recipe.scheme, secrets->key.view(), cap, most_open, [&]() -> std::unique_ptr<LaneStream> {
        while (auto stream = next()) {
            try {
                const Job& job = stream->job();
                const SideScope scope(job.side);
                const Beginning beginning(recipe, stream->output(), job);
                const Keying keying = keying_of(recipe, *secrets, beginning.stored_iv);
                warn_if_weak(job, keying.scheme, keying.key);
                job.note_kernel(keying.scheme, kernel);
                return std::make_unique<Lane>(keying, std::move(stream));
            } catch (const std::exception&) {
                stream->end(std::current_exception());
            }
        }
        return nullptr;
    });
}

Encrypter encrypter(const Settings& settings, Keyring& keys) {
    const auto recipe = std::make_shared<const Recipe>(settings, keys);
    Encrypter made = [recipe](Sink& output, const Job& job) {
        const Beginning beginning(*recipe, output, job);
        const Keying keying = keying_of(*recipe, *beginning.secrets, beginning.stored_iv);
        return recipe->has_tag() ? encrypt_tagged(keying, recipe->aad, output, job) : encrypt_bare(keying, output, job);
    };
    made.in_lanes = [recipe, &keys](Cap cap) -> InLanes {
        // Zero padding has a doubt that depends on a file's last byte.
        if (!keys.holds_key() || recipe->has_tag() || recipe->scheme.padding == Padding::zero ||
            encryption_lanes(recipe->scheme, cap) == 1) {
            return {};
        }
        return [=](std::size_t most_open, const auto& next) { run_in_lanes(*recipe, cap, most_open, next); };
    };
    return made;
}

Decrypter decrypter(const Settings& settings, Keyring& keys) {
    return [recipe = std::make_shared<const Recipe>(settings, keys)](Reader& input, Sink& output, const Job& job) {
        if (!recipe->has_tag()) {
            job.require_no_check(subject);
        }
        recipe->note_doubts(job);
        look_for_mistakes(input.peek(FileStart::usual_size), *recipe, recipe->encoding.value_or(Encoding::binary), job);
        if (!std::ranges::equal(input.take(recipe->magic.size()), recipe->magic)) {
            throw recipe->lacks_magic();
        }
        const Bytes salt = take_part(input, recipe->stored_salt_size, "its salt");
        const Bytes iv = take_part(input, recipe->stored_iv_size, "its IV");
        const auto secrets = recipe->key_and_iv(salt);
        const Keying keying = keying_of(*recipe, *secrets, iv);
        if (recipe->has_tag()) {
            WindowSink window(output, 0, recipe->range.length.value_or(unlimited));
            decrypt_tagged(keying, recipe->aad, input, window, job);
        } else {
            decrypt_judged(keying, input, output, job, recipe->range, recipe->suspects);
        }
    };
}

} // namespace

std::optional<SharedKey> shared_key(const Settings& settings, Keyring& keys) {
    const Recipe recipe(settings, keys);
    if (recipe.range.offset > 0 || recipe.range.length || recipe.has_tag() || !recipe.magic.empty() ||
        recipe.stored_salt_size > 0 || recipe.is_doubtful()) {
        return std::nullopt;
    }
    const auto secrets = recipe.key_and_iv();
    const ByteView iv = secrets->iv.view();
    return SharedKey{recipe.scheme,
                     settings.has(setting::kdf) ? secrets->key.view() : keys.key(subject),
                     {iv.begin(), iv.end()},
                     recipe.stored_iv_size > 0,
                     secrets};
}

const Format format{.name = "raw", .settings = own_settings, .decrypter = decrypter, .encrypter = encrypter};

} // namespace lanecrypt::raw
