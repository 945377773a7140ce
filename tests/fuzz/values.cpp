// Any text as a column or a configuration file. Rows keep their places, and what is encrypted comes back.
#include "values/values.hpp"

#include "support/fuzz.hpp"

using namespace lanecrypt;

namespace {

enum class Way : std::uint8_t { decrypt, encrypt, convert };

struct Result {
    Bytes text;
    bool failed;
};

Result run(const Settings& settings, Way way, ByteView text) {
    const ByteView secret = bytes_of("twenty-four bytes of key");
    Keyring keys(settings.has(setting::kdf) ? Keyring::Kind::passphrase : Keyring::Kind::key, secret);
    const values::Terms side{settings, keys};
    ThreadBudget threads(1);
    const Job job{.keys = keys, .threads = threads, .policy = {.salvaging = true}};
    fuzz::PipeSource input(text, 61);
    MemorySink output;
    const auto failure = fuzz::failure_of([&] {
        values::work_for(settings, way == Way::encrypt ? nullptr : &side,
                         way == Way::decrypt ? nullptr : &side)("", input, output, job, job);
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

void check_embedded(ByteView text) {
    Settings settings;
    settings.add(values::embedded).add(setting::kdf, "PBEWithMD5AndDES:1");
    const bool has_no_mark = text_of(text).find("C(") == std::string_view::npos;
    for (const Way way : {Way::decrypt, Way::encrypt, Way::convert}) {
        const Result result = run(settings, way, text);
        fuzz::require(!has_no_mark || result.failed || std::ranges::equal(result.text, text), "other bytes stay");
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::Picks choices(data, std::min(size, 64 * kibibyte));
    if (const std::size_t choice = choices.below(12); choice < 8) {
        check_column(raw_settings(choice), choices.rest());
    } else {
        check_embedded(choices.rest());
    }
    return 0;
}
