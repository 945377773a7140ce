#include "formats/age/armor.hpp"

#include "codec/base64.hpp"
#include "formats/age/header.hpp"
#include "formats/common/armor_text.hpp"

#include <algorithm>

namespace lanecrypt::age {
namespace {

constexpr std::string_view begin_line = "-----BEGIN AGE ENCRYPTED FILE-----";
constexpr std::string_view end_line = "-----END AGE ENCRYPTED FILE-----";
constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t bytes_in_line = line_length / 4 * 3;
constexpr std::size_t most_white_space = 64 * kibibyte;

class ArmorSource final : public ArmorReader {
public:
    // Only a reply may have other text around the armour.
    ArmorSource(TextLayers text, bool in_reply) : ArmorReader(std::move(text)), in_reply_(in_reply) {}

private:
    enum class Next : std::uint8_t { begin, data, end, nothing };

    ByteView next_piece() override {
        if (next_ == Next::begin) {
            read_begin_line();
        }
        if (const std::size_t size = next_ == Next::data ? read_data_lines() : 0) {
            return {decoded_.data(), size};
        }
        if (next_ != Next::nothing) {
            read_end_line();
        }
        return {};
    }

    void read_begin_line() {
        if (in_reply_) {
            const std::string_view start = text_of(input_.peek(FileStart::size_if_named));
            const std::string_view before = start.substr(0, find_marker(start, begin_line));
            line_ += static_cast<std::uint64_t>(std::ranges::count(before, '\n'));
            skip_text(before.size());
        }
        skip_white_space();
        if (!take_line(begin_line)) {
            refuse(concat("isn't ", begin_line), "age allows no other text, so keep only the lines from BEGIN to END");
        }
        next_ = Next::data;
    }

    // Stops before a bad line, so that all before it can be salvaged.
    std::size_t read_data_lines() {
        const std::string_view text = text_of(input_.peek(32 * kibibyte));
        decoded_.resize(Base64Decoder::most_decoded(text.size()));
        std::size_t used = 0;
        std::size_t size = 0;
        for (std::size_t end = 0; next_ == Next::data && (end = text.find('\n', used)) != std::string_view::npos;) {
            std::string_view line = text.substr(used, end - used);
            line.remove_suffix(line.ends_with('\r') ? 1 : 0);
            const auto more = line.empty() || line.size() > line_length || line.starts_with('-')
                                  ? std::nullopt
                                  : decode_canonical_base64(line, Padded::yes, &decoded_[size]);
            if (!more) {
                break;
            }
            next_ = *more == bytes_in_line ? Next::data : Next::end;
            size += *more;
            used = end + 1;
            ++line_;
        }
        input_.take(used);
        return size;
    }

    void read_end_line() {
        if (!take_line(end_line)) {
            const std::string_view rest = text_of(input_.peek(line_length + 2));
            if (rest.size() <= line_length + 1 && rest.find('\n') == std::string_view::npos) {
                throw Error(Failure::data,
                            concat("truncated: the armour stops at line ", line_, ", before its END line"),
                            "get a complete copy");
            }
            refuse(next_ == Next::end ? concat("follows a short line, but isn't ", end_line)
                                      : "is neither the END line nor plain base64 of at most 64 characters",
                   "it may have been changed in copying");
        }
        if (in_reply_) {
            skip_last_text({&begin_line, 1});
        }
        skip_white_space();
        if (!input_.peek(1).empty()) {
            refuse("comes after the END line", "age allows no other text, so keep only the lines from BEGIN to END");
        }
        next_ = Next::nothing;
    }

    bool take_line(std::string_view wanted) {
        const std::string_view text = text_of(input_.peek(wanted.size() + 2));
        const std::string_view line = text.substr(0, text.find('\n'));
        if (line != wanted && line != concat(wanted, "\r")) {
            return false;
        }
        input_.take(line.size() + 1);
        ++line_;
        return true;
    }

    void skip_white_space() {
        for (std::size_t skipped = 0; !input_.peek(1).empty(); ++skipped) {
            const char next = text_of(input_.peek(1))[0];
            if (white_space.find(next) == std::string_view::npos) {
                return;
            }
            if (skipped == most_white_space) {
                refuse("is in over 64 KiB of white space", "keep only the lines from BEGIN to END");
            }
            line_ += next == '\n' ? 1 : 0;
            input_.take(1);
        }
    }

    [[noreturn]] void refuse(const std::string& problem, const std::string& fix) const {
        throw Error(Failure::data, concat("bad age armour: line ", line_, " ", problem), fix);
    }

    bool in_reply_;
    Next next_ = Next::begin;
    std::uint64_t line_ = 1;
    Bytes decoded_;
};

class ArmorSink final : public Filter {
public:
    explicit ArmorSink(Sink& next) : Filter(next), base64_(next, line_length) {}

    // The first line waits for the header, so that a failed prompt writes nothing.
    void write(ByteView bytes) override {
        if (!std::exchange(begun_, true)) {
            next_.write(bytes_of(concat(begin_line, "\n")));
        }
        base64_.write(bytes);
    }

    void finish() override {
        base64_.finish();
        next_.write(bytes_of(concat(end_line, "\n")));
    }

private:
    Base64Sink base64_;
    bool begun_ = false;
};

bool is_in_reply(std::string_view start) {
    return find_marker(start, begin_line) == std::string_view::npos &&
           find_marker(start, begin_line, Quoting::reply) != std::string_view::npos;
}

} // namespace

// Text before the first line isn't allowed, but the reader can say so better than "unrecognised" would.
bool is_armored(FileStart text) {
    const std::string_view start = text_of(text.bytes);
    const std::size_t at = start.find(begin_line);
    return at != std::string_view::npos &&
           (text.named || at == start.find_first_not_of(white_space) || start[at - 1] == '\n' || is_in_reply(start));
}

std::unique_ptr<Source> remove_armor(Reader& text) {
    const bool is_first = text_of(text.peek(begin_line.size())) == begin_line;
    const bool in_reply = !is_first && is_in_reply(text_of(text.peek(FileStart::size_if_named)));
    TextLayers layers(text);
    if (in_reply) {
        layers.add<UnquotedSource>();
    }
    return std::make_unique<ArmorSource>(std::move(layers), in_reply);
}

std::unique_ptr<Stage> add_armor(Sink& output) { return std::make_unique<ArmorSink>(output); }

} // namespace lanecrypt::age
