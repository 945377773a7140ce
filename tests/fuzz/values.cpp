// Any text as lines, CSV or a configuration file. Rows keep their places, and what is encrypted comes back.
#include "values/values.hpp"

#include "support/fuzz.hpp"

using namespace lanecrypt;

namespace {

enum class Way : std::uint8_t { decrypt, encrypt, convert };

struct Result {
    Bytes text;
    bool failed;
};

Result run(const Settings& settings, Way way, ByteView text, std::string_view path = "") {
    const ByteView secret = bytes_of("twenty-four bytes of key");
    Keyring keys(settings.has(setting::kdf) ? Keyring::Kind::passphrase : Keyring::Kind::key, secret);
    const values::Terms side{settings, keys};
    ThreadBudget threads(1);
    const Job job{.keys = keys, .threads = threads, .policy = {.salvaging = true, .accepting = true}};
    fuzz::PipeSource input(text, 61);
    MemorySink output;
    const auto failure = fuzz::failure_of([&] {
        values::work_for(settings, way == Way::encrypt ? nullptr : &side,
                         way == Way::decrypt ? nullptr : &side)(path, input, output, job, job);
    });
    fuzz::require(failure.value_or(Failure::data) == Failure::data, "only the data can be at fault");
    return {std::move(output.bytes), failure.has_value()};
}

Settings raw_settings(std::size_t choice) {
    constexpr std::array schemes{"des-ede3-cbc", "aes-192-ctr", "aes-192-gcm", "des-ede3-cfb8"};
    Settings settings;
    settings.add(setting::raw).add(setting::cipher, schemes.at(choice % 4)).add(setting::iv_prefix);
    return settings.add(setting::encoding, choice < 4 ? "base64" : "hex");
}

void check_column(Settings settings, ByteView text) {
    settings.add(values::lines);
    const auto rows = [](ByteView bytes) {
        return std::ranges::count(bytes, '\n') + (bytes.empty() || bytes.back() == '\n' ? 0 : 1);
    };
    const bool may_have_mark = !text.empty() && text[0] >= 0xef;
    for (const Way way : {Way::decrypt, Way::encrypt, Way::convert}) {
        fuzz::require(rows(run(settings, way, text).text) == rows(text) || may_have_mark, "rows keep their places");
    }
    settings.add(values::null);
    Bytes ended(text.begin(), text.end());
    ended.push_back(0);
    const Result back =
        run(settings, Way::decrypt, run(settings, Way::convert, run(settings, Way::encrypt, ended).text).text);
    fuzz::require(!back.failed && back.text == ended, "plaintexts come back");
}

// What is encrypted is found again, and opens.
void check_in_place(const Settings& settings, ByteView text, std::string_view path, bool has_values) {
    for (const Way way : {Way::decrypt, Way::convert}) {
        const Result result = run(settings, way, text, path);
        fuzz::require(has_values || result.failed || std::ranges::equal(result.text, text), "other bytes stay");
    }
    const Result sealed = run(settings, Way::encrypt, text, path);
    if (!sealed.failed && settings.has(values::column)) {
        fuzz::require(!run(settings, Way::convert, sealed.text).failed, "what is written can be read");
    }
    MemorySource source(text);
    fuzz::failure_of([&] {
        fuzz::require(!values::holds_values(settings, path, source, false) || has_values,
                      "a walk passes over the rest");
    });
}

void check_embedded(ByteView text, std::size_t choice) {
    constexpr std::array paths{"", "a.properties", "a.yml", "a.json", "a.xml"};
    const bool is_utf16 = !text.empty() && text[0] >= 0xfe;
    check_in_place(raw_settings(2).add(values::embedded), text, paths.at(choice),
                   is_utf16 || text_of(text).find("C(") != std::string_view::npos);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::Picks choices(data, std::min(size, 64 * kibibyte));
    if (const std::size_t choice = choices.below(14); choice < 8) {
        check_column(raw_settings(choice), choices.rest());
    } else if (choice < 13) {
        check_embedded(choices.rest(), choice - 8);
    } else {
        check_in_place(raw_settings(2).add(values::column, "a"), choices.rest(), "", true);
    }
    return 0;
}
