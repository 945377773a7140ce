// A line of JSON for each file. Lines are added as files are committed, so a killed run leaves a true report. At the
// end the run's own lines are put in the order of its inputs.
#pragma once

#include "formats/common/format.hpp"
#include "run/inputs.hpp"
#include "stream/output_file.hpp"

namespace lanecrypt::app {

struct Outcome {
    std::string output{};
    std::string format{};
    Findings found{};
    std::optional<std::uint64_t> bytes{}; // of plaintext
    std::string warnings{};
    Facts facts{}; // of a file that was inspected
    // Its old cipher is in the report before the input goes.
    enum class Stage : std::uint8_t { ended, replacing, removing, ended_after_removing } stage = Stage::ended;
    bool removed = false;
    std::string_view skipped{};
    std::exception_ptr failure{};
};

// As a user would give them.
std::vector<std::string> as_options(const Findings::Choices& choices);

class Report {
public:
    static constexpr std::string_view role = "the report";

    // Refuses a name that holds something else, and adds an older report to `protected_files`.
    static void check(const std::string& name, ProtectedFiles& protected_files);

    // It is `adding` to an older report, or else replaces it.
    Report(std::string name, bool adding, bool sync, const Inputs& inputs, ProtectedFiles& protected_files);

    // A later line for the same input takes this one's place. Not from two threads at once.
    void add(std::size_t index, const Outcome& outcome);
    void sync() const;
    void finish();

private:
    struct Line {
        std::uint64_t at = 0;
        std::uint32_t size = 0;
        bool removed = false;
    };

    void put_in_order();

    std::string name_;
    bool sync_;
    const Inputs& inputs_;

    // A pipe gets only the last word on each file, in order.
    std::optional<OutputFile> direct_;
    std::map<std::size_t, std::string> early_;
    std::size_t next_ = 0;

    Descriptor lock_;
    Descriptor file_;
    std::uint64_t older_size_ = 0;
    std::uint64_t size_ = 0;
    std::vector<Line> lines_;
    bool in_order_ = true;
};

} // namespace lanecrypt::app
