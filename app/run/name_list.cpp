#include "run/name_list.hpp"

#include "base/refusal.hpp"
#include "codec/unicode.hpp"
#include "os/path.hpp"
#include "stream/input_file.hpp"
#include "values/values.hpp"

namespace lanecrypt::app {

void read_names(const std::string& path, bool zero_ended, const std::function<void(std::string)>& take) {
    constexpr std::size_t longest_name = 4096;
    const std::string what = path == "-" ? "the list of files" : "the list " + path;
    InputFile file(Descriptor::input(path, what));
    Reader bytes(file);
    std::optional<SavedText> saved;
    Reader& text = zero_ended ? bytes : saved.emplace(bytes).reader();
    for (std::uint64_t number = 1; !text.peek(1).empty(); ++number) {
        const std::string_view ahead = text_of(text.peek(longest_name + 2));
        std::string name(ahead.substr(0, ahead.find(zero_ended ? '\0' : '\n')));
        text.take(name.size() + 1);
        if (name.find('\0') != std::string::npos) {
            throw Refusal(Failure::usage, {"line ", number, " of ", what, " holds a zero byte"},
                          {"if such bytes end the names, give ", values::null});
        }
        if (!zero_ended && name.ends_with('\r')) {
            name.pop_back();
        }
        if (name.size() > longest_name) {
            throw Refusal(Failure::usage, {"name ", number, " of ", what, " is over ", longest_name, " bytes long"},
                          zero_ended ? Phrase("if it has a name on each line, leave out ", values::null) : Phrase());
        }
        if (!name.empty()) {
            take(name == "-" ? "./-" : portable_path(name));
        }
    }
    file.close();
}

} // namespace lanecrypt::app
