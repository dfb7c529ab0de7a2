// Failures travel as return values; the place that detects one also writes the calling thread's message.
#pragma once

#include <nkernels/status.h>

// Returns from the enclosing function if `call` fails.
#define NK_TRY(call)                                                                                                   \
    do {                                                                                                               \
        if (const ::nk::Status tried = (call); tried != NK_SUCCESS) return tried;                                      \
    } while (false)

namespace nk {

using Status = nk_status_t;

[[gnu::cold, gnu::format(printf, 1, 2)]] void set_last_error(const char *format, ...);
const char *last_error();

// Prefixes the last message with "in ARGUMENT, ", where `format` gives the argument's name. Returns `status`.
[[gnu::cold, gnu::format(printf, 2, 3)]] Status blame(Status status, const char *format, ...);

// Records the printf-style message and returns `status`.
#define NK_FAIL(status, ...) (::nk::set_last_error(__VA_ARGS__), ::nk::Status{status})

inline Status require_pointer(const void *pointer, const char *name) {
    return pointer != nullptr ? NK_SUCCESS : NK_FAIL(NK_ERROR_NULL_POINTER, "%s is null", name);
}

} // namespace nk
