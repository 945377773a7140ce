#include "formats/programs/reading.hpp"

#include "codec/encoding.hpp"
#include "codec/unicode.hpp"
#include "formats/common/many_values.hpp"
#include "formats/common/plausibility.hpp"

namespace lanecrypt::programs {

Decrypter in_any_encoding(const Settings& settings, Read read) {
    return [read = std::move(read), is_stated = encoding_of(settings).has_value()](Reader& input, Sink& output,
                                                                                   const Job& job) {
        const Encoding encoding = is_stated ? Encoding::binary : encoding_in(as_utf8(input.peek(kibibyte)).text.view());
        if (encoding == Encoding::binary) {
            read(input, output, job);
            return;
        }
        SavedText text(input);
        if (encoding == Encoding::base64) {
            values::refuse_column(text.reader().peek(FileStart::usual_size));
        }
        const auto decoder = decoding(encoding, text.reader());
        Reader decoded(*decoder);
        read(decoded, output, job);
    };
}

ByteView whole_message(Reader& input) {
    constexpr std::size_t longest = 4 * mebibyte;
    std::size_t size = kibibyte;
    while (input.peek(size + 1).size() > size) {
        if (size == longest) {
            throw Error(Failure::data, "it is over this preset's limit of 4 MiB for a message");
        }
        size *= 4;
    }
    return input.take(size);
}

MessageCipher& Passes::add(const Keying& keying, Direction direction, Cap cap) {
    MessageCipher& cipher = ciphers_.emplace_back(Scheme{keying.scheme.cipher, keying.scheme.mode}, direction, cap);
    cipher.set_key(keying.key);
    cipher.start(keying.iv);
    return cipher;
}

Bytes Passes::run(ByteView bytes) {
    Bytes result;
    for (MessageCipher& cipher : ciphers_) {
        Bytes next(bytes.size());
        cipher.update(bytes, next.data());
        bytes = result = std::move(next);
    }
    return result;
}

Bytes crypted(const Keying& keying, Direction direction, ByteView bytes, Cap cap) {
    Bytes result(bytes.size() + largest_block);
    result.resize(Passes().add(keying, direction, cap).finish(bytes, result.data()));
    return result;
}

Secret fitting_passphrase(const Job& job, std::string_view user, const std::function<Bytes(ByteView)>& start) {
    if (job.keys.count(Keyring::Kind::passphrase) <= 1) {
        return Secret(job.keys.passphrase(user));
    }
    Secret found;
    const auto fits = [&](ByteView passphrase) {
        found = Secret(passphrase);
        return bits_saved(start(passphrase)) >= convincing_bits + bits_to_choose(job.keys);
    };
    if (!try_passphrases(job, {user}, fits)) {
        throw Error(Failure::key, "no passphrase gives a plaintext that is clearly right",
                    "a short or random one can't show it, so give that passphrase alone");
    }
    return found;
}

Suspects suspects_in(const Settings& settings) {
    return {.cause = "a wrong passphrase, cipher or mode", .charset = settings.text(setting::charset).value_or("")};
}

void decrypt_blocks(Passes& passes, std::size_t block_size, Reader& input, Sink& output, const Job& job,
                    const Suspects& suspects, const Finish& finish) {
    // Most messages are short, and looking far ahead would cost more than they do.
    for (std::size_t step = kibibyte; true; step = usual_segment_size) {
        const ByteView ahead = input.peek(step + (2 * block_size));
        const bool is_last = ahead.size() < step + (2 * block_size);
        Bytes plain = passes.run(ahead.first(is_last ? round_down(ahead.size(), block_size) : step));
        if (is_last) {
            finish(ahead, plain);
        }
        if (step == kibibyte) {
            judge_plaintext(plain, job, suspects);
        }
        output.write(plain);
        input.take(step);
        if (is_last) {
            return;
        }
    }
}

} // namespace lanecrypt::programs
