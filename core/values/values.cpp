#include "values/values.hpp"

#include "formats/age/age.hpp"
#include "formats/jasypt/jasypt.hpp"
#include "formats/raw/raw.hpp"
#include "formats/sealed/sealed.hpp"
#include "values/layout.hpp"
#include "values/opener.hpp"
#include "values/sealer.hpp"
#include "values/value_text.hpp"

namespace lanecrypt::values {
namespace {

void check_side(const Settings& settings, const Setting& layout) {
    for (const Setting* range : {&setting::offset, &setting::length}) {
        if (settings.has(*range)) {
            throw Refusal(Failure::usage, {*range, " doesn't work with ", layout}, "leave it out");
        }
    }
    if (encoding_of(settings) == Encoding::binary) {
        throw Refusal(Failure::usage, {"the values of ", layout, " are text"},
                      {"give ", setting::encoding, " base64 or hex"});
    }
    if (settings.number(setting::wrap, 0, mebibyte) > 0U) {
        throw Refusal(Failure::usage, {"with ", layout, " each value is on one line"}, {"leave out ", setting::wrap});
    }
}

// The checked settings of a run.
struct Conversion {
    bool is_embedded = false;
    LayoutMaker layout;
    std::optional<ReadSide> read;
    std::optional<WrittenSide> written;
};

class FileRun {
public:
    FileRun(const Conversion& conversion, std::string_view path, Source& input, const Job& reading, const Job& writing)
        : conversion_(conversion), job_(conversion.read ? reading : writing), tally_(job_), input_(input),
          layout_(conversion.layout(path, input_)) {
        if (const auto& side = conversion.read) {
            opener_ =
                (side->recipe && RawLanes::suits(*side->recipe) ? lane_opener : single_opener)(*side, reading, tally_);
        }
        if (conversion.written) {
            sealer_.emplace(*conversion.written, writing, tally_);
        }
    }

    // After a failure the rest is still read, to count what else fails.
    std::string_view run(Sink& output) {
        const auto saving = layout_->saving(output);
        while (!has_given_up() && layout_->read(batch_, tally_)) {
            layout_->cut(batch_, tally_);
            decode(batch_.values);
            std::span<Value> rest = batch_.values;
            do {
                const std::span<Value> values = rest.first(opener_ ? opener_->open(rest, batch_.results) : rest.size());
                finish(values, saving ? *saving : output);
                rest = rest.subspan(values.size());
            } while (!rest.empty() && !has_given_up());
        }
        if (saving) {
            saving->finish();
        }
        tally_.report(opener_ && !job_.policy.verifying ? layout_->salvaged() : "", has_given_up());
        if (tally_.total() == 0) {
            note_no_values();
        }
        const Format* const format =
            opener_ ? opener_->format() : &conversion_.written->writing_for({}).encryption.format();
        return format != nullptr ? format->name : "";
    }

private:
    [[nodiscard]] bool has_given_up() const { return opener_ && opener_->has_given_up(); }

    void decode(std::span<Value> batch) {
        if (const auto& side = conversion_.read) {
            decode_values(batch, side->encoding, side->format != &raw::format, batch_.arena, tally_);
        }
    }

    void finish(std::span<Value> values, Sink& output) {
        layout_->review(values, batch_, tally_);
        if (sealer_) {
            sealer_->seal(values, batch_.results);
            encode_values(values, conversion_.written->encoding(), batch_.results);
        }
        const ByteView text = job_.policy.verifying ? ByteView{} : layout_->join(values, batch_, tally_);
        tally_.count(values);
        if (tally_.failures() == 0 || job_.policy.salvaging) {
            output.write(text);
        }
        batch_.results.release();
    }

    void note_no_values() const {
        if (job_.policy.verifying) {
            throw Error(Failure::data, "it holds no value to verify");
        }
        if (conversion_.is_embedded) {
            job_.doubt({"it holds no ", opener_ ? "ENC" : "DEC", "(...), so nothing is changed"});
        }
    }

    const Conversion& conversion_;
    const Job& job_;
    Tally tally_;
    Reader input_;
    std::unique_ptr<Layout> layout_;
    std::unique_ptr<Opener> opener_;
    std::optional<Sealer> sealer_;
    Batch batch_;
};

const Format* usual_to_write(const Settings& settings, bool is_embedded) {
    if (settings.has(setting::identity)) {
        return &age::format;
    }
    return is_embedded ? &jasypt::format : &sealed::format;
}

} // namespace

Work work_for(const Settings& call, const Terms* read, const Terms* written) {
    const auto conversion = std::make_shared<Conversion>();
    conversion->is_embedded = call.has(embedded);
    conversion->layout =
        layout_for(call, read != nullptr ? &read->settings : nullptr, written != nullptr ? &written->settings : nullptr,
                   {read == nullptr, written == nullptr});
    const Setting& layout = *layout_of(call);
    if (read != nullptr) {
        check_side(read->settings, layout);
        conversion->read.emplace(*read, conversion->is_embedded ? &jasypt::format : nullptr);
    }
    if (written != nullptr) {
        const SideScope scope(written->settings.side);
        check_side(written->settings, layout);
        const Format* const usual =
            read != nullptr ? conversion->read->format : usual_to_write(written->settings, conversion->is_embedded);
        conversion->written.emplace(*written, read, usual);
    }
    return [conversion](std::string_view path, Source& input, Sink& output, const Job& reading, const Job& writing) {
        return FileRun(*conversion, path, input, reading, writing).run(output);
    };
}

} // namespace lanecrypt::values
