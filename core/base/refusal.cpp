#include "base/refusal.hpp"

#include <algorithm>
#include <utility>

namespace lanecrypt {
namespace {

thread_local Side current_side = Side::main;

} // namespace

SideScope::SideScope(Side side) : outer_(std::exchange(current_side, side)) {}

SideScope::~SideScope() { current_side = outer_; }

std::string Phrase::text(Spelling spell) const {
    std::string whole;
    for (const auto& [text, setting, brief, side] : pieces_) {
        whole += setting != nullptr && spell != nullptr ? spell(*setting, side, brief) : text;
    }
    return whole;
}

bool Phrase::empty() const {
    return std::ranges::all_of(pieces_,
                               [](const Piece& piece) { return piece.text.empty() && piece.setting == nullptr; });
}

Phrase Phrase::on(Side side) const {
    Phrase moved = *this;
    for (Piece& piece : moved.pieces_) {
        piece.side = side;
    }
    return moved;
}

void Phrase::add_piece(Piece piece) {
    piece.side = current_side;
    pieces_.push_back(std::move(piece));
}

Refusal::Refusal(Failure failure, const Phrase& what, const Phrase& remedy, Cause why)
    : Error(failure, what.text(), remedy.text()), problem(what), fix(remedy), cause(why) {}

Refusal Refusal::of(const Error& error) {
    const auto* const refusal = dynamic_cast<const Refusal*>(&error);
    return refusal != nullptr ? *refusal : Refusal(error.failure(), error.what(), error.hint());
}

} // namespace lanecrypt
