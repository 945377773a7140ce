// The pipeline pushes plaintext, so each layer is a sink that writes to the layer inside it.
#include "formats/openpgp/contents.hpp"

#include "codec/bzip2_blocks.hpp"
#include "formats/common/expansion.hpp"
#include "formats/openpgp/algorithms.hpp"
#include "formats/openpgp/packet.hpp"
#include "formats/openpgp/write_behind.hpp"
#include "stream/plan.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt::openpgp {
namespace {

constexpr std::size_t deepest_compression = 4;

// What all the layers of one message share.
struct Contents {
    Sink& output;
    const Job& job;
    Unpacking unpacking;
    std::size_t packets = 0;
    bool has_literal = false;
    bool has_signature = false;
    bool has_bzip2 = false;
    std::string stored_name{};
    std::uint64_t stored = 0;   // bytes of the outermost packets
    std::uint64_t expanded = 0; // bytes out of all the decompressors

    void count_expanded(std::size_t size) {
        expanded += size;
        check_expansion(expanded, std::max(stored, unpacking.file_size), job.policy);
    }
};

class Skipped final : public Stage {
public:
    explicit Skipped(std::uint64_t most) : most_(most) {}

    void write(ByteView bytes) override {
        size_ += bytes.size();
        if (size_ > most_) {
            refuse_over_limit("a signature of over 64 KiB");
        }
    }

private:
    std::uint64_t most_;
    std::uint64_t size_ = 0;
};

// Kind, length of the file name, the name and a date, then the data.
class Literal final : public Stage {
public:
    Literal(Sink& output, std::string& name) : output_(output), name_(name) {}

    void write(ByteView bytes) override {
        for (; !bytes.empty() && !in_data(); bytes = bytes.subspan(1)) {
            preface_.push_back(bytes[0]);
        }
        if (bytes.empty()) {
            return;
        }
        if (preface_[0] == 't' || preface_[0] == 'u') {
            write_text(text_of(bytes));
        } else {
            output_.write(bytes);
        }
    }

    void finish() override {
        if (!in_data()) {
            refuse_malformed("its literal packet is too short");
        }
        name_ = text_of(preface_).substr(2, preface_[1]);
        output_.write(bytes_of(after_cr_ ? "\r" : ""));
    }

private:
    [[nodiscard]] bool in_data() const { return preface_.size() >= 2 && preface_.size() == 6U + preface_[1]; }

    // Text is stored with CRLF. A CR waits until the next byte shows whether it ends a line.
    void write_text(std::string_view text) {
        while (!text.empty()) {
            if (after_cr_ && text[0] != '\n') {
                output_.write(bytes_of("\r"));
            }
            const std::string_view line = text.substr(0, text.find('\r'));
            output_.write(bytes_of(line));
            after_cr_ = line.size() < text.size();
            text.remove_prefix(line.size() + (after_cr_ ? 1 : 0));
        }
    }

    Sink& output_;
    std::string& name_;
    Bytes preface_;
    bool after_cr_ = false;
};

// A run of packets.
class Packets final : public Stage {
public:
    Packets(Contents& contents, std::size_t depth) : contents_(contents), depth_(depth) {}

    void write(ByteView bytes) override {
        while (!bytes.empty()) {
            const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(length_.size, bytes.size()));
            if (size == 0) {
                read_framing(bytes[0]);
            } else {
                body_->write(bytes.first(size));
                length_.size -= size;
            }
            bytes = bytes.subspan(std::max<std::size_t>(size, 1));
            if (body_ && length_.size == 0 && length_.kind == Length::Kind::final) {
                std::exchange(body_, nullptr)->finish();
            }
        }
    }

    void finish() override {
        if (!framing_.empty() || (body_ && length_.kind != Length::Kind::to_the_end)) {
            refuse_truncated("inside a packet within its encrypted data");
        }
        if (body_) {
            body_->finish();
        }
    }

private:
    // Takes one byte of a header, or of the length that follows a partial body.
    void read_framing(Byte byte) {
        framing_.push_back(byte);
        if (body_) {
            if (const auto length = parse_length(framing_)) {
                length_ = *length;
                framing_.clear();
            }
        } else if (!starts_packet(framing_[0])) {
            refuse_malformed("its encrypted data holds something other than packets");
        } else if (const auto header = parse_header(framing_)) {
            body_ = open(header->tag);
            length_ = header->length;
            // mcrypt gives its compressed packet the length 0, and gpg never looks at that length.
            if (header->tag == Tag::compressed && length_.size == 0) {
                length_ = {Length::Kind::to_the_end, unlimited};
            }
            framing_.clear();
        }
    }

    std::unique_ptr<Stage> open(Tag tag);

    Contents& contents_;
    std::size_t depth_;
    Bytes framing_;
    std::unique_ptr<Stage> body_;
    Length length_; // what is left of it
};

class Expanded final : public Filter {
public:
    Expanded(Sink& next, Contents& contents) : Filter(next), contents_(contents) {}

    void write(ByteView bytes) override {
        contents_.count_expanded(bytes.size());
        next_.write(bytes);
    }

private:
    Contents& contents_;
};

// The number of an algorithm, then packets compressed with it.
class Compressed final : public Stage {
public:
    Compressed(Contents& contents, std::size_t depth)
        : contents_(contents), inside_(contents, depth), expanded_(inside_, contents) {
        if (depth > deepest_compression) {
            refuse_over_limit(concat("compression nested over ", deepest_compression, " deep"));
        }
    }

    void write(ByteView bytes) override {
        if (!std::exchange(started_, true)) {
            start(bytes[0]);
            bytes = bytes.subspan(1);
        }
        (decompressor_ ? static_cast<Sink&>(*decompressor_) : inside_).write(bytes);
    }

    void finish() override {
        if (decompressor_) {
            decompressor_->finish();
            if (decompressor_->trailing_size() > 0 && !contents_.unpacking.authenticated) {
                refuse_malformed("trailing data after its compressed data");
            }
        }
        inside_.finish();
    }

private:
    void start(Byte number) {
        constexpr std::array algorithms{Compression::deflate, Compression::zlib, Compression::bzip2};
        if (number > algorithms.size()) {
            refuse_malformed(concat("it names the unknown compression ", number));
        }
        if (number == 0) {
            return;
        }
        const Compression algorithm = algorithms.at(number - 1U);
        // Only the outermost layer gets threads, so that nesting doesn't multiply their memory.
        if (algorithm == Compression::bzip2 && !std::exchange(contents_.has_bzip2, true) &&
            !contents_.job.policy.salvaging) {
            decompressor_ = make_bzip2_by_blocks(expanded_, contents_.job.threads);
        } else {
            decompressor_ = make_fast_decompressor(algorithm, expanded_);
        }
    }

    Contents& contents_;
    Packets inside_;
    Expanded expanded_;
    std::unique_ptr<Decompressor> decompressor_;
    bool started_ = false;
};

std::unique_ptr<Stage> Packets::open(Tag tag) {
    if (++contents_.packets > most_packets) {
        refuse_over_limit(concat("over ", most_packets, " packets within its encrypted data"));
    }
    switch (tag) {
    case Tag::literal:
        if (std::exchange(contents_.has_literal, true)) {
            refuse_malformed("it holds more than one literal packet");
        }
        return std::make_unique<Literal>(contents_.output, contents_.stored_name);
    case Tag::compressed:
        return std::make_unique<Compressed>(contents_, depth_ + 1);
    case Tag::signature:
    case Tag::one_pass_signature:
        contents_.has_signature = true;
        return std::make_unique<Skipped>(largest_side_packet);
    default:
        if (holds_ciphertext(tag) || tag == Tag::passphrase_session || tag == Tag::public_key_session) {
            throw Unsupported("a second layer of encryption inside the first");
        }
        if (!is_ignored(tag)) {
            refuse_malformed(concat("its encrypted data holds a packet of type ", static_cast<unsigned>(tag)));
        }
        return std::make_unique<Skipped>(unlimited);
    }
}

// Keeps the first fault in the packets for finish(), and drops all that follows it.
class Outermost final : public Stage {
public:
    Outermost(Contents& contents, WriteBehind& output) : contents_(contents), output_(output), packets_(contents, 0) {}

    void write(ByteView bytes) override {
        if (fault_) {
            return;
        }
        try {
            contents_.stored += bytes.size();
            packets_.write(bytes);
        } catch (const Error&) {
            if (output_.failed()) {
                throw;
            }
            fault_ = std::current_exception();
        }
    }

    void catch_up() override { output_.catch_up(); }
    [[nodiscard]] bool prefers_one_thread() const override { return contents_.has_bzip2; }

    void finish() override {
        if (fault_) {
            std::rethrow_exception(fault_);
        }
        packets_.finish();
        if (!contents_.has_literal) {
            refuse_malformed("it holds no literal packet");
        }
    }

private:
    Contents& contents_;
    WriteBehind& output_;
    Packets packets_;
    std::exception_ptr fault_;
};

} // namespace

void unpack_contents(Sink& output, const Job& job, Unpacking unpacking, const std::function<void(Sink&)>& produce) {
    WriteBehind behind(output);
    Contents contents{behind, job, unpacking};
    Outermost packets(contents, behind);
    try {
        produce(packets);
        packets.finish();
    } catch (const Error& error) {
        if (!job.policy.salvaging || error.failure() != Failure::data) {
            throw;
        }
        behind.finish();
        const Refusal refusal = Refusal::of(error);
        throw Refusal(Failure::data, {refusal.problem, "; salvaged ", counted(behind.size(), "byte"), ", unverified"},
                      refusal.fix);
    }
    behind.finish();
    job.found.stored_name = contents.stored_name;
    if (!contents.has_signature) {
        return;
    }
    job.found.left_out = "a signature";
    if (job.policy.verifying) {
        throw Error(Failure::data, "it decrypts, but it is signed, and lanecrypt doesn't check signatures",
                    "check it with gpg and the signer's public key");
    }
    job.notes.tell("the message is signed, and lanecrypt doesn't check signatures");
}

bool starts_as_contents(ByteView start) {
    std::optional<Header> header;
    ByteView body;
    for (bool skips = true; skips;) {
        header = !start.empty() && starts_packet(start[0]) ? parse_header(start) : std::nullopt;
        body = header ? start.subspan(header->length.encoded_size) : ByteView();
        skips = header && is_ignored(header->tag) && header->length.size < body.size();
        start = body.subspan(skips ? static_cast<std::size_t>(header->length.size) : 0);
    }
    if (body.size() < 2) {
        return false;
    }
    switch (header->tag) {
    case Tag::literal:
        return std::string_view("btul1m").find(static_cast<char>(body[0])) != std::string_view::npos &&
               (header->length.kind != Length::Kind::final || header->length.size >= 6U + body[1]);
    case Tag::compressed:
        return body[0] <= 3;
    case Tag::signature:
    case Tag::one_pass_signature:
        return body[0] >= 2 && body[0] <= 6 && body[1] <= 5;
    default:
        return false;
    }
}

} // namespace lanecrypt::openpgp
