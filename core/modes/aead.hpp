// Authenticated encryption: one direction of any number of messages under one key, for one thread.
#pragma once

#include "base/secret.hpp"
#include "modes/mode_spec.hpp"

#include <array>

namespace lanecrypt {

enum class AeadKind : std::uint8_t { gcm, ocb, eax };

class Aead {
public:
    static constexpr std::size_t tag_size = 16;
    using Tag = std::array<Byte, tag_size>;

    // A library's side of it.
    class Engine {
    public:
        Engine() = default;
        Engine(const Engine&) = delete;
        Engine& operator=(const Engine&) = delete;
        virtual ~Engine() = default;

        virtual void set_key(ByteView key) = 0;
        virtual void start(ByteView nonce, ByteView associated) = 0;
        virtual void update(ByteView in, Byte* out) = 0;
        virtual void make_tag(Tag& tag) = 0;
        virtual bool tag_holds(ByteView tag) = 0;
    };

    // For a cipher with blocks of 16 bytes. Only the cap's `constant_time` counts, since the library picks its own
    // code.
    Aead(AeadKind kind, CipherSpec cipher, Direction direction, Cap cap = {});
    // RFC 8439.
    static Aead chacha20_poly1305(Direction direction);

    void set_key(ByteView key);
    // For GCM and EAX, whose shorter tags are the start of the whole one. 4 to 16 bytes.
    void shorten_tag(std::size_t size);

    // Begins a message, whether or not the last one was finished. GCM and EAX take a nonce of any length but 0.
    void start(ByteView nonce, ByteView associated = {});
    // Writes as much as it takes, and `out` may be `in`. In OCB, only the last part may end inside a block.
    // Plaintext means nothing until the tag has held.
    void update(ByteView in, Byte* out);
    // Ends an encryption. The tag is valid until the next call.
    [[nodiscard]] ByteView finish();
    // Ends a decryption, and says whether the tag holds. One of another size never does.
    [[nodiscard]] bool finish(ByteView tag);

    // A whole message, with its tag at the end. seal() returns the size written; open() writes even if it fails.
    std::size_t seal(ByteView nonce, ByteView associated, ByteView plain, Byte* out);
    [[nodiscard]] bool open(ByteView nonce, ByteView associated, ByteView sealed, Byte* out);
    // The same for a wrapped key. Empty if the tag doesn't hold.
    [[nodiscard]] Secret unwrap(ByteView nonce, ByteView associated, ByteView sealed);

private:
    explicit Aead(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}

    std::unique_ptr<Engine> engine_;
    std::optional<CipherSpec> cipher_;
    bool is_gcm_ = false;
    std::size_t tag_size_ = tag_size;
    std::uint64_t size_ = 0;
    Tag tag_{};
};

} // namespace lanecrypt
