// Failures as values, for work in which each file succeeds or fails alone.
#pragma once

#include <exception>

namespace lanecrypt {

// What the action throws, or null.
template <typename Action>
std::exception_ptr failure_of(Action action) {
    try {
        action();
        return nullptr;
    } catch (const std::exception&) {
        return std::current_exception();
    }
}

} // namespace lanecrypt
