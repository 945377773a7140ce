// The work on one file, from its opening until its output has a name.
#pragma once

#include "operation/operation.hpp"
#include "run/inputs.hpp"
#include "run/report.hpp"
#include "stream/input_file.hpp"
#include "stream/output_file.hpp"

namespace lanecrypt::app {

class FileTask final : public Task {
public:
    FileTask(const Operation& operation, const RunOptions& options, std::size_t position, const Input& about,
             ThreadBudget& threads);

    Source& source() override { return input; }
    Sink& open_output(Content content) override;

    // Closes the input, and completes the output but for its name. A command that prints a result calls it first.
    void finish();
    // As far as the work has got.
    [[nodiscard]] Outcome outcome() const;

    [[nodiscard]] const std::string& path() const { return found.path; }

    std::size_t index;
    const Input& found;
    InputFile input;

    std::optional<OutputTarget> target;
    std::optional<OutputFile> output;
    Descriptor older_output;  // in place of `output`, where one from an earlier run is to be checked
    FileStatus output_status; // once it has its name
    bool replaces_input = false;
    bool is_own_output = false; // and may not be replaced

    // What became of it, besides what the operation has noted.
    Outcome result;

private:
    void check_unchanged() const;
    void take_attributes();

    const RunOptions& options_;
    Side written_side_;
    std::unique_ptr<Stage> guard_;
    Content content_ = Content::plaintext;
    bool finished_ = false;
    std::mutex warnings_mutex_;
};

} // namespace lanecrypt::app
