#include "values/opener.hpp"

#include "formats/raw/raw.hpp"

namespace lanecrypt::values {
namespace {

// Compressed data may hold far more than its line.
class PlaintextSink final : public Sink {
public:
    explicit PlaintextSink(Bytes& bytes) : bytes_(bytes) {}

    void write(ByteView more) override {
        if (bytes_.size() + more.size() > longest_line) {
            throw Error(Failure::data, "its plaintext is over the limit of 1 MiB", "decrypt that value by itself");
        }
        append(bytes_, more);
    }
    [[nodiscard]] bool is_provisional() const override { return true; }

private:
    Bytes& bytes_;
};

// Raw data words its hints by the encoding that it was read in.
Settings with_encoding(Settings settings) {
    return encoding_of(settings) ? settings : settings.add(setting::encoding, "base64");
}

} // namespace

ReadSide::ReadSide(const Terms& side, const Format* usual)
    : settings(with_encoding(side.settings)), keys(side.keys),
      format(named_format(settings) != nullptr ? named_format(settings) : usual), encoding(*encoding_of(settings)),
      decryption(settings, keys) {
    if (format == &raw::format) {
        recipe.emplace(settings, keys);
    }
}

Attempt open_alone(const Value& value, const Format* format, Decryption& decryption, const Job& job, bool strict) {
    Attempt attempt;
    const auto into = [](std::vector<Phrase>& list) { return [&list](const Phrase& text) { list.push_back(text); }; };
    ThreadBudget alone(1);
    const Job own{.keys = job.keys,
                  .threads = alone,
                  .cap = job.cap,
                  .notes = {job.notes.warn_once, into(attempt.warnings), into(attempt.remarks), into(attempt.details)},
                  .policy = {.verifying = job.policy.verifying, .accepting = !strict}};
    try {
        MemorySource source(value.bytes);
        EncryptedInput input(source, format, Encoding::binary);
        attempt.format = &input.format();
        PlaintextSink sink(attempt.plaintext);
        decryption.run(input, sink, own);
    } catch (const Error& error) {
        if ((error.failure() != Failure::data && error.failure() != Failure::key) || job.keys.failed()) {
            throw;
        }
        attempt.failure = Refusal::of(error);
    }
    attempt.found = std::move(own.found);
    return attempt;
}

} // namespace lanecrypt::values
