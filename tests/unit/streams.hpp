// Runs whole formats in memory.
#pragma once

#include "catch.hpp"
#include "formats/common/choices.hpp"
#include "formats/dispatch.hpp"

namespace lanecrypt::test {

// Like a pipe: it can't seek, and gives what it likes.
class Trickle final : public Source {
public:
    Trickle(ByteView bytes, std::size_t most) : source_(bytes), most_(most) {}

    std::size_t read_some(MutableBytes buffer) override {
        return source_.read_some(buffer.first(std::min(buffer.size(), 1 + random_.below(most_))));
    }

private:
    MemorySource source_;
    std::size_t most_;
    Random random_{7};
};

struct TwoWays {
    std::string_view format = "sealed";
    Settings settings{};
    Bytes key = Random(99).bytes(32);
    unsigned threads = 1;
    std::size_t longest_read = 0; // 0 is a file that can seek

    void crypt(Direction direction, ByteView input, Sink& output) const {
        Keyring keys(Keyring::Kind::key, key);
        ThreadBudget budget(threads);
        const Job job{.keys = keys, .threads = budget, .policy = {.excusing_noise = true}};
        MemorySource file(input);
        Trickle pipe(input, longest_read);
        Source& source = longest_read == 0 ? static_cast<Source&>(file) : pipe;
        if (direction == Direction::encrypt) {
            Encryption(format_named(format), settings, keys).run(source, output, job);
        } else {
            EncryptedInput encrypted(source, &format_named(format));
            Decryption(settings, keys).run(encrypted, output, job);
        }
    }

    void set_range(std::size_t offset, std::size_t length) {
        settings.add(setting::offset, concat(offset)).add(setting::length, concat(length));
    }

    [[nodiscard]] Bytes result(Direction direction, ByteView input) const {
        MemorySink output;
        crypt(direction, input, output);
        return output.bytes;
    }

    [[nodiscard]] Bytes encrypt(ByteView input) const { return result(Direction::encrypt, input); }
    [[nodiscard]] Bytes decrypt(ByteView input) const { return result(Direction::decrypt, input); }
};

inline Bytes part_of(const Bytes& bytes, std::size_t offset, std::size_t length) {
    const std::size_t start = std::min(offset, bytes.size());
    return {bytes.data() + start, bytes.data() + start + std::min(length, bytes.size() - start)};
}

} // namespace lanecrypt::test
