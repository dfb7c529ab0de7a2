#include "base/status.hpp"

#include <array>
#include <cstdarg>
#include <cstdio>

namespace nk {
namespace {

// Plain bytes need no thread-exit destructor, which would keep the library from being unloaded.
thread_local char message[256];

} // namespace

void set_last_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
}

Status blame(Status status, const char *format, ...) {
    char argument[32];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(argument, sizeof argument, format, arguments);
    va_end(arguments);
    const auto cause = std::to_array(message);
    set_last_error("in %s, %s", argument, cause.data());
    return status;
}

const char *last_error() { return message; }

} // namespace nk
