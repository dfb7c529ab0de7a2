#include "base/status.hpp"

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

const char *last_error() { return message; }

} // namespace nk
