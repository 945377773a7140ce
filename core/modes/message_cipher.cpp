#include "modes/message_cipher.hpp"

#include "base/refusal.hpp"
#include "modes/padding.hpp"
#include "modes/stealing.hpp"

namespace lanecrypt {

MessageCipher::MessageCipher(const Scheme& scheme, Direction direction, Cap cap)
    : scheme_(scheme), direction_(direction), cipher_(scheme.cipher, cap),
      mode_(make_mode(scheme.mode, cipher_, direction)) {}

MessageCipher::MessageCipher(const Scheme& scheme, Direction direction, const Kernel& only)
    : scheme_(scheme), direction_(direction), cipher_(scheme.cipher, only),
      mode_(make_mode(scheme.mode, cipher_, direction)) {}

std::size_t MessageCipher::finish(ByteView in, Byte* out, std::uint64_t preceding) {
    check_length(in.size(), preceding + in.size());
    if (steals(scheme_.padding)) {
        return finish_stolen(in, out);
    }
    if (direction_ == Direction::encrypt && scheme_.padding != Padding::none) {
        return finish_padded(in, out);
    }
    update(in, out);
    return unpadded_size({out, in.size()});
}

void MessageCipher::check_length(std::size_t size, std::uint64_t total) const {
    const std::size_t block = cipher_.block_size();
    const bool encrypting = direction_ == Direction::encrypt;
    const std::string subject = concat(encrypting ? "the input is " : "the ciphertext is ", counted(total, "byte"));
    if (steals(scheme_.padding)) {
        if (size < block) {
            throw Refusal(Failure::data, {subject, ", but ciphertext stealing needs at least one block of ", block},
                          encrypting ? Phrase("use ", setting::padding, " pkcs5, or a mode such as ctr")
                                     : "it may be truncated");
        }
        return;
    }
    const bool padded = scheme_.padding != Padding::none;
    const bool must_be_whole =
        encrypting ? scheme_.mode.needs_whole_blocks() && !padded : scheme_.mode.needs_whole_blocks() || padded;
    if (must_be_whole && size % block != 0) {
        throw Refusal(Failure::data, {subject, ", not a multiple of the ", block, "-byte block"},
                      encrypting ? Phrase("choose a ", setting::padding, " other than none")
                                 : Phrase("it may be truncated, or base64 (", setting::armor,
                                          "), or in another mode, or end in a way that its bytes can't show"));
    }
    if (!encrypting && always_pads(scheme_.padding) && size == 0) {
        throw Error(Failure::data,
                    concat("the ciphertext is empty, but ", name_of(scheme_.padding), " padding always leaves a block"),
                    "it may be truncated");
    }
}

std::size_t MessageCipher::finish_stolen(ByteView in, Byte* out) {
    const std::size_t block = cipher_.block_size();
    if (in.size() == block) {
        update(in, out);
        return block;
    }
    const std::size_t head = round_up(in.size(), block) - (2 * block);
    update(in.first(head), out);
    if (direction_ == Direction::encrypt) {
        encrypt_stolen(scheme_, *mode_, in.subspan(head), out + head);
    } else {
        decrypt_stolen(scheme_, *mode_, cipher_, in.subspan(head), out + head);
    }
    return in.size();
}

std::size_t MessageCipher::finish_padded(ByteView in, Byte* out) {
    const std::size_t head = round_down(in.size(), scheme_.unit());
    update(in.first(head), out);
    Bytes tail(scheme_.unit() + largest_block);
    copy_bytes(in.subspan(head), tail.data());
    tail.resize(pad(scheme_.padding, cipher_.block_size(), tail.data(), in.size() - head));
    update(tail, out + head);
    return head + tail.size();
}

std::size_t MessageCipher::unpadded_size(ByteView plain) const {
    if (scheme_.padding == Padding::none || plain.empty()) {
        return plain.size();
    }
    const std::size_t length = padding_length(scheme_.padding, plain.last(cipher_.block_size()));
    if (length == 0 && always_pads(scheme_.padding)) {
        throw bad_padding(plain, cipher_.block_size());
    }
    return plain.size() - length;
}

} // namespace lanecrypt
