// The name of an unfinished output. It goes when its owner does, or when a signal ends the program. SIGKILL can leave
// it, so it follows from the output's name: the next run finds it, and knows by a lock whether its owner lives.
#pragma once

#include "os/folder.hpp"

#include <functional>

namespace lanecrypt {

class TemporaryName {
public:
    // Gives a file this name in the folder, and returns the file. Null if the name is taken.
    using Create = std::function<const Descriptor*(const std::string& name)>;

    // The folder must outlive this. With no `output`, the name is random.
    TemporaryName(const Folder& folder, const std::string& output, const Create& create);
    TemporaryName(const TemporaryName&) = delete;
    TemporaryName& operator=(const TemporaryName&) = delete;
    ~TemporaryName();

    [[nodiscard]] const std::string& name() const { return name_; }
    // Renames the file. False, with errno set, on a failure.
    [[nodiscard]] bool rename(const std::string& output);
    [[nodiscard]] bool unlink();

    // For a signal handler that will end the process. From then on no new name can appear.
    static void remove_all();

private:
    void remove() const;

    int folder_;
    std::string name_; // empty once it has been renamed, as another run may then take it
    TemporaryName* next_ = nullptr;
};

} // namespace lanecrypt
