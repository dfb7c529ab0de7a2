#include "api/call.hpp"

#include <cinttypes>
#include <cstdio>

namespace nk {
namespace {

constexpr size_t largest_struct_size = 4096; // a larger `size` was surely left unset, and is not safe to follow

Status require_struct_size(size_t size, size_t least, const char *name) {
    if (size >= least && size <= largest_struct_size && size % sizeof size == 0) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s->size is %zu: set it to the size of the struct", name, size);
}

} // namespace

Status read_sized(const void *given, void *known, size_t known_size, const char *name) {
    const auto size = load<size_t>(given);
    NK_TRY(require_struct_size(size, sizeof size, name));
    std::memcpy(known, given, smaller(size, known_size));
    for (size_t at = known_size; at < size; ++at)
        if (static_cast<const Byte *>(given)[at] != 0)
            return NK_FAIL(NK_ERROR_INVALID_OPTION,
                           "%s sets a field at byte %zu, which this version of the library lacks", name, at);
    return NK_SUCCESS;
}

Status require_sized(const void *given, const char *name) {
    NK_TRY(require_pointer(given, name));
    return require_struct_size(load<size_t>(given), 2 * sizeof(size_t), name);
}

Status write_sized(void *given, const void *known, size_t known_size, const char *name) {
    NK_TRY(require_sized(given, name));
    const auto size = load<size_t>(given);
    const size_t shared = smaller(size, known_size);
    std::memcpy(given, known, shared);
    std::memcpy(given, &size, sizeof size);
    std::memset(static_cast<Byte *>(given) + shared, 0, size - shared);
    return NK_SUCCESS;
}

Status read_call(const nk_options_t &options, nk_flags_t allowed, Call &call) {
    if ((options.flags & ~allowed) != 0)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "options->flags has 0x%" PRIx64 ", which this call does not take",
                       options.flags & ~allowed);
    const size_t parts = larger(1, options.parts);
    if (options.part >= parts)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "options->part is %zu, but options->parts is %zu", options.part,
                       options.parts);
    if (options.executor != nullptr && options.executor->parallel_for == nullptr)
        return NK_FAIL(NK_ERROR_NULL_POINTER, "options->executor->parallel_for is null");
    call.flags = options.flags & ~nk_flags_t{NK_FLAG_GRID_OF_PARTS};
    call.workspace = {options.workspace, options.workspace_size};
    call.execution = {.caller_mode = call.mode.outer(),
                      .executor = options.executor,
                      .part = options.part,
                      .parts = parts,
                      .parts_form_grid = (options.flags & NK_FLAG_GRID_OF_PARTS) != 0,
                      .progress = options.progress,
                      .progress_context = options.progress_context};
    return NK_SUCCESS;
}

Status require_one_part(const Call &call) {
    if (call.execution.parts == 1) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_INVALID_OPTION, "options->parts is %zu, but this call is not made in parts",
                   call.execution.parts);
}

void deliver_error(const nk_options_t &options) {
    if (options.error != nullptr) std::snprintf(options.error, options.error_size, "%s", last_error());
}

} // namespace nk
