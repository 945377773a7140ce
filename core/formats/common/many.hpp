// Many messages at once: short ones in memory, or long ones side by side.
#pragma once

#include "base/refusal.hpp"
#include "stream/plan.hpp"

#include <deque>
#include <exception>
#include <memory_resource>
#include <mutex>

namespace lanecrypt {

struct Format;
struct Job;

// Of the plaintext of one of many.
inline constexpr std::size_t longest_message = mebibyte;

using Choices = std::vector<std::pair<const Setting*, std::string>>;

// What opening a message showed of how it was made.
struct Origin {
    const Format* format = nullptr;
    Choices choices{};

    auto operator<=>(const Origin&) const = default;
};

// Memory that lasts for one batch.
class Arena {
public:
    Byte* take(std::size_t size) { return static_cast<Byte*>(pool_.allocate(size + 1, 1)); }
    ByteView keep(ByteView bytes) {
        Byte* const copy = take(bytes.size());
        copy_bytes(bytes, copy);
        return {copy, bytes.size()};
    }
    // Unlike the others, this is for any thread.
    const Refusal* keep_reason(Refusal why) {
        const std::scoped_lock lock(mutex_);
        return &reasons_.emplace_back(std::move(why));
    }
    void release() {
        pool_.release();
        reasons_.clear();
    }

private:
    static constexpr std::size_t usual_size = mebibyte;

    SegmentBuffer first_{usual_size};
    std::pmr::monotonic_buffer_resource pool_{first_.data(), usual_size};
    std::mutex mutex_;
    std::deque<Refusal> reasons_;
};

struct Message {
    ByteView bytes{}; // binary; replaced by the result
    // Used only where the settings say that each message brings them.
    ByteView iv{};
    ByteView aad{};
    // Set by a reader. Before that, its format may say which the text around the message suggests.
    const Origin* origin = nullptr;
    const Refusal* trouble = nullptr;
    enum class Verdict : std::uint8_t { fine, warned, doubted, failed } verdict = Verdict::fine;

    void mark(Verdict worse, const Refusal* why) {
        verdict = worse;
        trouble = why;
    }
    void fail(const Refusal* why) { mark(Verdict::failed, why); }
    // The result stands, and the caller's policy says whether it may be used.
    void doubt(const Refusal* why) { mark(Verdict::doubted, why); }
    [[nodiscard]] bool has_failed() const { return verdict == Verdict::failed; }
};

// Opens or seals the messages of one file, a batch at a time. One's failure touches no other.
struct Many {
    // Takes as many as memory allows and returns their number, or 0 once it has given up. Throws only an error that is
    // no message's own. Results last as long as the arena's memory and this object.
    std::function<std::size_t(std::span<Message> messages, Arena& arena)> run{};
    // A light one takes every message, and keeps to its caller's thread. Once it has run, several may call it at once.
    // Any other draws on the job's threads.
    bool is_light = false;
};

// One of many long messages. It is told end() once, and is then destroyed.
class Stream {
public:
    Stream() = default;
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    virtual ~Stream() = default;

    virtual Source& input() = 0;
    virtual Sink& output() = 0;
    virtual const Job& job() = 0;
    // With null if all went well.
    virtual void end(std::exception_ptr failure) noexcept = 0;
};

// Encrypts streams side by side on the calling thread, in about 8 MiB, until `next` gives null. Give the longest first.
// If `next` throws, the open streams fail with it.
using InLanes = std::function<void(std::size_t most_open, const std::function<std::unique_ptr<Stream>()>& next)>;

} // namespace lanecrypt
