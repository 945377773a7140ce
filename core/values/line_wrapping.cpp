#include "values/line_wrapping.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

constexpr std::size_t widest = 76;

bool is_usual_width(std::size_t width) { return width == 60 || width == 64 || width == widest; }

bool is_full(std::string_view line) { return is_usual_width(line.size()) && !line.ends_with('='); }

} // namespace

Wrapping::Wrapping(const Settings& settings) {
    // Only the kind of cipher matters here, so any size will do for a bare aes.
    const SchemeChoice choice = SchemeChoice::of(settings, 16);
    if (settings.has(setting::raw) && choice.cipher && (choice.mode || choice.cipher->cipher->is_stream())) {
        scheme_ = Scheme::checked(*choice.cipher, choice.mode, choice.padding);
        unchecked_ = scheme_.mode.kind != ModeKind::gcm && !always_pads(scheme_.padding);
        stored_iv_size_ = settings.has(setting::iv_prefix) ? scheme_.usual_iv_size() : 0;
    }
}

std::size_t Wrapping::width_of(std::string_view text, std::size_t so_far) {
    while (!text.empty() && so_far <= widest) {
        const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        so_far = std::max(so_far, trimmed(line).size());
        text.remove_prefix(line.size());
    }
    return so_far;
}

std::size_t Wrapping::without_open_end(std::string_view rows) {
    const std::size_t last = rows.size() < 2 ? 0 : rows.rfind('\n', rows.size() - 2) + 1;
    return last > 0 && is_full(trimmed(rows.substr(last))) ? last : rows.size();
}

// Where the cipher falls into step again by itself, the tail opens as well as a value of its own would. Elsewhere it
// gives noise, which is judged as such unless it is very short.
bool Wrapping::is_one_value(const Value& head, const Value& tail) const {
    constexpr std::size_t telling_size = 6;
    const std::size_t head_size = trimmed(text_of(head.source)).size() / 4 * 3;
    const ModeKind kind = scheme_.mode.kind;
    const bool feeds_back = kind == ModeKind::cbc || kind == ModeKind::cfb;
    const bool recovers = (kind == ModeKind::ecb || (feeds_back && stored_iv_size_ > 0)) &&
                          (scheme_.mode.feedback_bits > 0 || head_size % scheme_.cipher.block_size() == 0);
    const bool was_padded = scheme_.padding == Padding::zero && head.bytes.size() + stored_iv_size_ < head_size;
    return !was_padded && (recovers || tail.bytes.size() < telling_size);
}

void Wrapping::review(std::span<Value> part, const Batch& batch, Tally& tally) const {
    const auto has_failed = [](const Value& value) { return value.state == Value::State::failed; };
    if (!unchecked_ && std::ranges::none_of(part, has_failed)) {
        return;
    }
    const std::size_t width = unchecked_ ? batch.width : width_of(text_of(batch.text), 0);
    const auto text = [](const Value& value) { return trimmed(text_of(value.source)); };
    // Values of one size, such as card numbers, fill every line.
    const auto is_short = [&](const Value& value) { return !text(value).empty() && !is_full(text(value)); };
    if (!is_usual_width(width) || std::ranges::none_of(batch.values, is_short)) {
        return;
    }
    const std::string fix =
        concat("if the base64 is wrapped at ", width, " characters, export it on one line, or as CSV");
    for (std::size_t at = 1; at < part.size(); ++at) {
        Value& head = part[at - 1];
        const Value& tail = part[at];
        if (text(head).size() != width || !is_full(text(head)) || head.encoding != Encoding::base64 || head.wrapped ||
            tail.state == Value::State::literal) {
            continue;
        }
        if (has_failed(head) || has_failed(tail)) {
            tally.hint(fix);
        } else if (unchecked_ && head.is_live() && is_one_value(head, tail)) {
            tally.doubt(head, "the value may go on in the next line", fix);
        }
    }
}

} // namespace lanecrypt::values
