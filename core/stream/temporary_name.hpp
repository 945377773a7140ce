// The name of an unfinished output. It goes when its owner does, or when a signal ends the program.
#pragma once

#include <functional>
#include <string>

namespace lanecrypt {

class TemporaryName {
public:
    // `create` makes a file at a fresh name in `directory`, or throws.
    TemporaryName(const std::string& directory, const std::function<void(const std::string&)>& create);
    TemporaryName(const TemporaryName&) = delete;
    TemporaryName& operator=(const TemporaryName&) = delete;
    ~TemporaryName();

    [[nodiscard]] const std::string& path() const { return path_; }

    // For a signal handler that will end the process. From then on no new name can appear.
    static void remove_all();

private:
    std::string path_;
    TemporaryName* next_ = nullptr;
};

} // namespace lanecrypt
