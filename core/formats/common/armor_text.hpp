// Armour as it stands in a note or a mail: among other text, and perhaps quoted in a reply.
#pragma once

#include "codec/encoding.hpp"

namespace lanecrypt {

enum class Quoting : std::uint8_t { none, reply };

// Where `marker` starts a line. It may be indented, and in a reply it follows at least one ">".
std::size_t find_marker(std::string_view text, std::string_view marker, Quoting quoting = Quoting::none);

// Drops the quote marks and blanks that start each line.
class UnquotedSource final : public PieceSource {
public:
    using PieceSource::PieceSource;

private:
    ByteView next_piece() override;

    Bytes piece_;
    bool starts_line_ = true;
};

// Text, and the sources that undo what mail did to it.
class TextLayers {
public:
    explicit TextLayers(Reader& text) : top_(&text) {}

    template <typename Layer>
    void add() {
        layers_.push_back(std::make_unique<Layer>(*top_));
        auto reader = std::make_unique<Reader>(*layers_.back());
        top_ = reader.get();
        layers_.push_back(std::move(reader));
    }
    [[nodiscard]] Reader& top() const { return *top_; }

private:
    Reader* top_;
    std::vector<std::unique_ptr<Source>> layers_;
};

// What the readers of armour share.
class ArmorReader : public Unwrapper {
public:
    explicit ArmorReader(TextLayers text) : Unwrapper(text.top()), text_(std::move(text)) {}

protected:
    void skip_text(std::size_t size);
    // Reads to the end, and refuses a second message however far on: whoever has converted a mailbox may delete it.
    void skip_last_text(std::span<const std::string_view> markers);

private:
    TextLayers text_;
};

} // namespace lanecrypt
