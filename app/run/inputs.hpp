// The files that a run is about: those named, those listed, and those found in folders.
#pragma once

#include "run/options.hpp"
#include "stream/output_target.hpp"

#include <deque>
#include <exception>

namespace lanecrypt::app {

inline constexpr std::string_view restored_earlier = "an earlier run's plaintext";

struct Input {
    enum class Origin : std::uint8_t { named, listed, walked };

    std::string path;
    Origin origin = Origin::named;
    bool is_regular = false;
    bool outputs_in_tree = false;  // the walk that found it also meets the run's outputs
    bool is_claimed = false;       // it is where another input's output goes
    bool is_leftover = false;      // it has the name of an unfinished output
    std::size_t mirrored_from = 0; // where the part of the path starts that an output folder keeps
    std::optional<FileIdentity> identity{};
    std::uint64_t size = 0;
    // Either settles the file's outcome before it is opened.
    std::string_view skipped{};
    std::exception_ptr failure{};

    [[nodiscard]] bool is_due() const { return skipped.empty() && !failure; }
};

struct InputFolder {
    std::string mirrored;
    FileStatus status;
};

struct Inputs {
    std::deque<Input> files;
    std::vector<InputFolder> folders; // a parent before its children
};

// In the order given, and each folder's by name. A walk skips the run's own files.
Inputs find_inputs(const RunOptions& options, const ProtectedFiles& own_files);

// What was found, or else an error: never what has since been put in its place.
Descriptor open_input(const Input& input);

} // namespace lanecrypt::app
