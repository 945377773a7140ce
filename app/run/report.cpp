#include "run/report.hpp"

#include "base/failure.hpp"
#include "formats/inventory.hpp"
#include "stream/filters.hpp"
#include "stream/input_file.hpp"
#include "ui/messages.hpp"
#include "ui/tables.hpp"

namespace lanecrypt::app {
namespace {

const char* status_word(const Outcome& outcome) {
    if (outcome.failure || outcome.stage == Outcome::Stage::replacing) {
        return outcome.failure ? "failed" : "started";
    }
    return outcome.skipped.empty() ? "done" : "skipped";
}

std::string line_for(const Input& input, const Outcome& outcome) {
    using Value = decltype(Fact::value);
    const Findings& found = outcome.found;
    const bool is_read = outcome.skipped.empty() || !found.cipher.empty();
    Facts facts{{"input", input.path},
                {"output", outcome.output},
                {"status", status_word(outcome)},
                {"format", outcome.format},
                {"cipher", found.cipher},
                {"authenticated", outcome.format.empty() ? Value("") : Value(found.authenticated && !outcome.failure)},
                {"bytes", outcome.bytes ? Value(*outcome.bytes) : Value("")},
                {"error", outcome.failure ? explained(outcome.failure).text : ""}};
    const std::string options = join(as_options(found.choices), " ");
    for (const auto& [name, text] :
         {std::pair<const char*, std::string_view>{"reason", outcome.skipped},
          {"warning", outcome.warnings},
          {"options", options},
          {"secret", found.secret},
          {"standing", is_read ? standing_of(outcome.format, found, outcome.failure != nullptr) : ""},
          {"stored_name", found.stored_name}}) {
        if (!text.empty()) {
            facts.push_back({name, std::string(text)});
        }
    }
    if (found.values > 0) {
        facts.insert(facts.end(), {{"values", found.values}, {"changed", found.changed}});
    }
    if (outcome.removed) {
        facts.push_back({"removed", true});
    }
    Description line{.facts = std::move(facts)};
    for (const Fact& fact : outcome.facts) {
        if (is_listed(fact.name, "format cipher authenticated standing what holds tool caveat", " ")) {
            line.set(fact.name, fact.value);
        } else if (fact.name == "plaintext_size") {
            line.set("bytes", fact.value);
        }
    }
    return as_json(line.facts, EmptyText::is_null) + "\n";
}

// A kill may have cut the last line short.
std::uint64_t size_of_whole_lines(const std::string& name) {
    InputFile file(name);
    Reader text(file);
    std::uint64_t whole = 0;
    for (std::string_view part; !(part = text_of(text.take(64 * kibibyte))).empty();) {
        const std::size_t last = part.rfind('\n');
        whole = last == std::string_view::npos ? whole : text.position() - part.size() + last + 1;
    }
    return whole;
}

} // namespace

std::vector<std::string> as_options(const Findings::Choices& choices) {
    std::vector<std::string> words;
    for (const auto& [setting, value] : choices) {
        words.push_back(spell(*setting, Side::main, true));
        if (!value.empty()) {
            words.push_back(value);
        }
    }
    return words;
}

void Report::check(const std::string& name, ProtectedFiles& protected_files) {
    const auto older = name == "-" ? std::nullopt : status_of(name);
    if (!older || !older->is_regular()) {
        return;
    }
    if (!OutputTarget::checked(name, true, protected_files).is_direct()) {
        constexpr std::string_view start = R"({"input":)";
        InputFile file(name);
        if (Reader text(file); !start.starts_with(text_of(text.peek(start.size())))) {
            throw Refusal(Failure::usage, {name, " exists, and isn't a report"},
                          {"give ", setting::report, " another name"});
        }
    }
    protected_files.try_emplace(older->identity, std::string(role), name);
}

Report::Report(std::string name, bool adding, bool sync, const Inputs& inputs, ProtectedFiles& protected_files)
    : name_(std::move(name)), sync_(sync), inputs_(inputs) {
    OutputTarget target = OutputTarget::named(name_);
    const auto same = [&](const Input& input) {
        return input.is_due() && input.is_regular && input.identity == target.existing->identity;
    };
    if (target.existing && std::ranges::any_of(inputs.files, same)) {
        throw Refusal(Failure::usage, {"the report ", target.name, " is also an input"},
                      {"give ", setting::report, " another name"});
    }
    target.check(target.existing && protected_files.contains(target.existing->identity), {});
    if (target.is_direct()) {
        direct_.emplace(std::move(target), private_file, sync);
        return;
    }
    if (!target.existing) {
        OutputFile(std::move(target), private_file, sync).commit();
    }
    // Where the file system has no locks, a report is still worth having.
    std::optional<Descriptor> lock = Descriptor();
    failure_of([&] { lock = Descriptor::locked(name_, name_); });
    if (!lock) {
        throw Refusal(Failure::io, {"another run is writing the report ", name_},
                      {"give ", setting::report, " another name"});
    }
    lock_ = std::move(*lock);
    size_ = older_size_ = adding ? size_of_whole_lines(name_) : 0;
    file_ = Descriptor::open(name_, Descriptor::Access::write, name_);
    file_.truncate(size_);
    file_.seek(size_);
    lines_.resize(inputs.files.size());
    protected_files.try_emplace(file_.status().identity, std::string(role), name_);
}

void Report::add(std::size_t index, const Outcome& outcome) {
    if (direct_) {
        if (outcome.stage != Outcome::Stage::replacing && outcome.stage != Outcome::Stage::removing) {
            early_.emplace(index, line_for(inputs_.files[index], outcome));
        }
        for (; early_.contains(next_); ++next_) {
            direct_->write(bytes_of(early_.extract(next_).mapped()));
        }
        return;
    }
    if (outcome.stage == Outcome::Stage::ended_after_removing && !outcome.failure) {
        lines_[index].removed = outcome.removed;
        in_order_ = false;
        return;
    }
    const std::string line = line_for(inputs_.files[index], outcome);
    file_.write_all(bytes_of(line));
    lines_[index] = {size_, static_cast<std::uint32_t>(line.size())};
    size_ += line.size();
    in_order_ = in_order_ && index == next_++;
}

void Report::sync() const {
    if (sync_ && !direct_) {
        file_.sync();
    }
}

void Report::put_in_order() {
    InputFile journal(name_);
    OutputFile ordered(OutputTarget::checked(name_, true, {}), private_file, sync_);
    GatheringSink lines(ordered);
    WindowSink(lines, 0, older_size_).take_all(journal);
    for (const Line& line : lines_) {
        std::string text(line.size, ' ');
        journal.seek(line.at);
        text.resize(read_fully(journal, {reinterpret_cast<Byte*>(text.data()), text.size()}));
        lines.write(bytes_of(line.removed ? text.substr(0, text.rfind('}')) + ",\"removed\":true}\n" : text));
    }
    lines.finish();
    journal.close();
    if (!NewFile::replaces_open_files) {
        lock_.close();
    }
    ordered.commit();
}

void Report::finish() {
    if (direct_) {
        direct_->commit();
        return;
    }
    sync();
    file_.close();
    if (!in_order_) {
        put_in_order();
    }
}

} // namespace lanecrypt::app
