#include "commands/secret_text.hpp"

#include "codec/unicode.hpp"

#include <algorithm>

namespace lanecrypt::app {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_control(Byte byte) { return byte < ' ' && blanks.find(static_cast<char>(byte)) == std::string_view::npos; }

// A random key ends in this byte once in 256 times, but is hardly ever text before it.
bool is_text_with_line_end(ByteView key) {
    return (text_of(key).ends_with('\n') || text_of(key).ends_with('\r')) && std::ranges::none_of(key, is_control) &&
           recoded(key, "UTF-8", "UTF-8").used == key.size();
}

// One long key may be wrapped, but not so that every line is a key of a usual size.
bool has_several_keys(ByteView written, KeyEncoding encoding) {
    const Secret saved = as_utf8(written).text;
    std::size_t keys = 0;
    for (std::string_view text = text_of(saved.view()); text.find_first_not_of(blanks) != std::string_view::npos;
         ++keys) {
        text.remove_prefix(text.find_first_not_of(blanks));
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(line.size());
        line = line.substr(0, line.find_last_not_of(" \t\r=") + 1);
        line.remove_prefix(encoding == KeyEncoding::hex && line.starts_with("0x") ? 2 : 0);
        const std::size_t size = encoding == KeyEncoding::hex ? line.size() / 2 : line.size() * 3 / 4;
        if ((size != 16 && size != 24 && size != 32) || line.find_first_of(" :,") != std::string_view::npos) {
            return false;
        }
    }
    return keys > 1;
}

} // namespace

Secret read_secret(const Descriptor& from, const std::string& what, Amount amount, std::size_t most) {
    Secret bytes(256);
    std::size_t size = 0;
    for (bool has_line = false;
         !has_line || amount == Amount::all || (amount == Amount::what_waits && from.await_input({}));) {
        if (size > most) {
            throw Error(Failure::usage, concat(what, " holds over ", most / mebibyte, " MiB"),
                        "check that it is the right one");
        }
        if (size == bytes.size()) {
            Secret larger(std::min(4 * size, most + 1));
            copy_bytes(bytes.view(), larger.data());
            bytes = std::move(larger);
        }
        const std::size_t more =
            from.read_some(bytes.bytes().subspan(size, amount == Amount::all || has_line ? bytes.size() - size : 1));
        if (more == 0) {
            break;
        }
        size += more;
        has_line = has_line || ends_a_line(bytes.view().first(size));
    }
    bytes.shrink(size);
    return bytes;
}

void check_is_one_line(ByteView saved, Side side) {
    const Secret text = as_utf8(saved).text;
    const std::string_view all = text_of(text.view());
    const bool is_binary = std::ranges::any_of(text.view(), is_control);
    if (is_binary || all.find_first_not_of(blanks, all.find('\n')) != std::string_view::npos) {
        throw Refusal(
            Failure::usage,
            is_binary ? "it is binary, and a passphrase is one line of text"
                      : "it has more than one line, and only the first would be the passphrase",
            Phrase("give that line alone, or make a key with 'lanecrypt keygen' and give it with ", setting::key_file)
                .on(side));
    }
}

void check_is_one_key(ByteView written, KeyEncoding encoding) {
    if (encoding == KeyEncoding::raw && is_text_with_line_end(written)) {
        throw Error(Failure::usage, "the key is text that ends in a newline",
                    "save it with printf %s, not echo; or if that is part of the key, give the key in hex");
    }
    if (encoding != KeyEncoding::raw && has_several_keys(written, encoding)) {
        throw Error(Failure::usage, "it seems to hold several keys, one on each line",
                    "give each a file of its own; or if it is one key, put it on one line");
    }
}

} // namespace lanecrypt::app
