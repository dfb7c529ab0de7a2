// The frame of every general call: reads the options of any version, and hands a failure's message to their buffer.
#pragma once

#include "base/status.hpp"
#include "runtime/scratch.hpp"
#include "runtime/work.hpp"

#include <cstring>

namespace nk {

// Planning uses floating point too, so the whole call runs in the default mode.
struct Call {
    FloatModeScope mode;
    nk_flags_t flags = 0;
    Execution execution{mode.outer()};
    Workspace workspace{};
};

// Copies a struct that starts with its own size. Fields that the caller's version lacks stay zero, and fields that this
// version lacks must be zero.
Status read_sized(const void *given, void *known, size_t known_size, const char *name);

// The same for a struct that a call needs, and that has a reserved field.
template <class Struct>
Status read_settings(const Struct *given, Struct &known, const char *name) {
    NK_TRY(require_pointer(given, name));
    NK_TRY(read_sized(given, &known, sizeof known, name));
    return known.reserved == 0 ? NK_SUCCESS : NK_FAIL(NK_ERROR_INVALID_OPTION, "%s->reserved is not 0", name);
}

// Checks the pointer and the `size` of a struct that a call will fill in.
Status require_sized(const void *given, const char *name);

// Fills in as much of such a struct as both sides know. Fields that we lack become zero, so that it can be passed back.
Status write_sized(void *given, const void *known, size_t known_size, const char *name);

template <class Struct>
Status write_sized(Struct *given, const Struct &known, const char *name) {
    return write_sized(given, &known, sizeof known, name);
}

Status read_call(const nk_options_t &options, nk_flags_t allowed, Call &call);
Status require_one_part(const Call &call);
void deliver_error(const nk_options_t &options);

// Reads the options and calls body(call). `allowed` holds the flags that the call takes.
template <class Body>
Status with_options(const nk_options_t *given, nk_flags_t allowed, const Body &body) {
    Call call;
    if (given == nullptr) return body(call);
    nk_options_t options{};
    Status status = read_sized(given, &options, sizeof options, "options");
    if (status == NK_SUCCESS) status = read_call(options, allowed, call);
    if (status == NK_SUCCESS) status = body(call);
    if (status != NK_SUCCESS) deliver_error(options);
    return status;
}

} // namespace nk
