#include "engine/keyed_cipher.hpp"

#include "engine/proof.hpp"

#include <algorithm>
#include <stdexcept>

namespace lanecrypt {

namespace {

bool may_choose(const Cipher& cipher, const Kernel& kernel, Cap cap) {
    return kernel.eligible_under(cap) && (!cap.constant_time || is_constant_time(cipher, kernel));
}

} // namespace

bool is_constant_time(const Cipher& cipher, const Kernel& kernel) {
    if (kernel.timing == Timing::library) {
        return cipher.name == "chacha20" || (cipher.name.starts_with("aes-") && has_aes_instructions());
    }
    return kernel.timing == Timing::constant;
}

bool can_run(const Cipher& cipher, Cap cap) {
    return cipher.available() && std::ranges::any_of(cipher.kernels, [&](const Kernel& kernel) {
               return kernel.encrypt != nullptr && may_choose(cipher, kernel, cap);
           });
}

void check_kernels(CipherSpec spec, Cap cap) {
    if (can_run(*spec.cipher, cap)) {
        return;
    }
    if (!spec.cipher->available()) {
        const std::string_view library = spec.cipher->library->name;
        throw Refusal(Failure::usage, {spec.name(), " is unavailable: the installed ", library, " doesn't offer it"},
                      {"use a system whose ", library, " has it, and isn't in FIPS mode"}, Cause::unavailable);
    }
    if (!cap.constant_time) {
        throw std::logic_error("a cipher lacks a portable kernel");
    }
    throw Refusal(Failure::usage, {spec.name(), " has no constant-time kernel that can run here"},
                  {"leave out ", setting::constant_time, ", or use another cipher"});
}

KeyedCipher::KeyedCipher(CipherSpec spec, Cap cap) : spec_(spec) {
    check_kernels(spec, cap);
    for (const Kernel& kernel : spec.cipher->kernels) {
        if (!may_choose(*spec.cipher, kernel, cap)) {
            continue;
        }
        prove_kernel(*spec.cipher, kernel);
        if (kernel.encrypt != nullptr) {
            batch_kernels_.push_back(&kernel);
        }
        if (kernel.chain != nullptr && chained_ == nullptr) {
            chained_ = &kernel;
        }
    }
    bulk_ = batch_kernels_.front();
    chained_ = chained_ != nullptr ? chained_ : &step_kernel(1);
}

KeyedCipher::KeyedCipher(CipherSpec spec, const Kernel& only)
    : spec_(spec), batch_kernels_{&only}, bulk_(&only), chained_(&only) {}

KeyedCipher::~KeyedCipher() {
    for (Context& context : contexts_) {
        if (context.schedule->release != nullptr) {
            context.schedule->release(context.memory.data());
        }
    }
}

void KeyedCipher::set_key(ByteView key) {
    if (key.size() != key_.size()) {
        key_ = Secret(key.size());
    }
    copy_bytes(key, key_.data());
    forget_schedules();
}

void KeyedCipher::restart_stream(ByteView iv) {
    stream_iv_.assign(iv.begin(), iv.end());
    forget_schedules();
}

void KeyedCipher::forget_schedules() {
    for (Context& context : contexts_) {
        context.current = false;
    }
}

void* KeyedCipher::context(const Kernel& kernel, Direction direction) {
    auto found = std::ranges::find_if(contexts_, [&](const Context& context) {
        return context.schedule == kernel.schedule && context.direction == direction;
    });
    if (found == contexts_.end()) {
        found = contexts_.insert(found, {kernel.schedule, direction, Secret(kernel.schedule->size), false});
    }
    if (!found->current) {
        kernel.schedule->expand(found->memory.data(), {key_.view(), spec_.rounds, stream_iv_}, direction);
        found->current = true;
    }
    return found->memory.data();
}

const Kernel& KeyedCipher::step_kernel(std::size_t blocks) const {
    const auto cost = [&](const Kernel* kernel) {
        return (blocks + kernel->batch_blocks() - 1) / kernel->batch_blocks() * kernel->cost;
    };
    return **std::ranges::min_element(batch_kernels_, {}, cost);
}

// Leaves in `blocks` what is short of a batch.
void KeyedCipher::run_whole_batches(const Kernel& kernel, Direction direction, Blocks& blocks) {
    const std::size_t batches = blocks.count / kernel.batch_blocks();
    if (batches == 0) {
        return;
    }
    BatchFunction* const function = direction == Direction::encrypt ? kernel.encrypt : kernel.decrypt;
    function(context(kernel, direction), blocks.in, blocks.out, batches, blocks.before, blocks.after);
    const std::size_t done = batches * kernel.batch_blocks();
    const std::size_t size = done * block_size();
    const auto advanced = [&](const Byte* pointer) { return pointer == nullptr ? nullptr : pointer + size; };
    blocks = {blocks.in + size, blocks.out + size, blocks.count - done, advanced(blocks.before),
              advanced(blocks.after)};
}

void KeyedCipher::run(const Kernel& kernel, Direction direction, Blocks blocks) {
    run_whole_batches(kernel, direction, blocks);
    if (blocks.count == 0) {
        return;
    }
    const std::size_t size = blocks.count * block_size();
    if (staging_.size() < kernel.batch_blocks() * block_size()) {
        staging_ = Secret(kernel.batch_blocks() * block_size());
    }
    const auto copy_with = [&](const Byte* mask, const Byte* from, Byte* to) {
        mask != nullptr ? xor_bytes(to, from, mask, size) : copy_bytes({from, size}, to);
    };
    copy_with(blocks.before, blocks.in, staging_.data());
    Blocks batch{staging_.data(), staging_.data(), kernel.batch_blocks()};
    run_whole_batches(kernel, direction, batch);
    copy_with(blocks.after, staging_.data(), blocks.out);
}

void KeyedCipher::crypt(Direction direction, Blocks blocks) {
    run_whole_batches(*bulk_, direction, blocks);
    if (blocks.count > 0) {
        run(step_kernel(blocks.count), direction, blocks);
    }
}

BoundKernel KeyedCipher::bind(const Kernel& kernel, Direction direction, std::size_t blocks) {
    return {direction == Direction::encrypt ? kernel.encrypt : kernel.decrypt, context(kernel, direction),
            (blocks + kernel.batch_blocks() - 1) / kernel.batch_blocks()};
}

void KeyedCipher::chain(const Byte* in, Byte* out, std::size_t blocks, Byte* state) {
    if (chained_->chain != nullptr && blocks > 0) {
        chained_->chain(context(*chained_, Direction::encrypt), in, out, blocks, state);
        return;
    }
    for (std::size_t at = 0; at < blocks * block_size(); at += block_size()) {
        encrypt_on(*chained_, {.in = in + at, .out = out + at, .count = 1, .before = state});
        copy_bytes({out + at, block_size()}, state);
    }
}

void KeyedCipher::counter(const Byte* in, Byte* out, std::size_t batches, Byte* first) {
    bulk_->counter(context(*bulk_, Direction::encrypt), in, out, batches, first);
}

} // namespace lanecrypt
