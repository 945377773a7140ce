// What the programs' readers share.
#pragma once

#include "formats/common/bare_judgement.hpp"
#include "formats/common/passphrases.hpp"
#include "formats/programs/programs.hpp"
#include "modes/message_cipher.hpp"

namespace lanecrypt::programs {

using Read = std::function<void(Reader& input, Sink& output, const Job& job)>;

// These programs' messages are kept as binary, base64 or hex. Unless the settings say which, this finds out.
Decrypter in_any_encoding(const Settings& settings, Read read);

// For a program that holds each message in memory. A data error past the limit.
ByteView whole_message(Reader& input);

// Ciphers with no padding, each of which takes what the one before it gives.
class Passes {
public:
    MessageCipher& add(const Keying& keying, Direction direction, Cap cap);
    // Goes on with the message. It takes a multiple of the scheme's unit.
    Bytes run(ByteView bytes);

private:
    std::deque<MessageCipher> ciphers_;
};

// A whole message, with no padding.
Bytes crypted(const Keying& keying, Direction direction, ByteView bytes, Cap cap);

// For a layout with no check: the only passphrase, or the one of a list of which `start` makes a convincing plaintext.
Secret fitting_passphrase(const Job& job, std::string_view user, const std::function<Bytes(ByteView)>& start);

Suspects suspects_in(const Settings& settings);

// Runs the whole blocks of a stream through the passes, and judges the start. `finish` is given the last two
// blocks or more with any bytes after them, and changes the plaintext of those blocks into the message's end.
using Finish = std::function<void(ByteView ciphertext, Bytes& plain)>;
void decrypt_blocks(Passes& passes, std::size_t block_size, Reader& input, Sink& output, const Job& job,
                    const Suspects& suspects, const Finish& finish);

} // namespace lanecrypt::programs
