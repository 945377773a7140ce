// What decrypt, verify and convert share: the format that the user named, checked before any file is opened.
#pragma once

#include "batch.hpp"
#include "file_names.hpp"
#include "formats/dispatch.hpp"
#include "settings.hpp"

namespace lanecrypt::app {

class Reading {
public:
    Reading(const Arguments& arguments, const Batch& batch) : named_(named_format(arguments)) {
        if (named_ != nullptr) {
            check_options(*named_, batch.options(), Direction::decrypt, batch.keys());
        }
    }

    [[nodiscard]] EncryptedInput open(FileTask& task) const {
        return {task.input, format_for_name(task.path, named_), task.job.options.armor};
    }

private:
    const Format* named_;
};

} // namespace lanecrypt::app
