#include "base/status.hpp"

#include <iterator>

namespace {

constexpr const char *names[] = {
    "NK_SUCCESS",
    "NK_ERROR_NULL_POINTER",
    "NK_ERROR_STRIDE",
    "NK_ERROR_SIZE_OVERFLOW",
    "NK_ERROR_DEPTH_OVERFLOW",
    "NK_ERROR_TYPE_MISMATCH",
    "NK_ERROR_SHAPE_MISMATCH",
    "NK_ERROR_NOT_A_PACK",
    "NK_ERROR_UNSUPPORTED_TYPE",
    "NK_ERROR_BUFFER_TOO_SMALL",
    "NK_ERROR_OUT_OF_RANGE",
    "NK_ERROR_INVALID_OPTION",
    "NK_ERROR_OVERLAP",
    "NK_ERROR_OUT_OF_MEMORY",
    "NK_ERROR_THREAD_START",
    "NK_ERROR_CANCELLED",
    "NK_ERROR_PACK_VERSION",
    "NK_ERROR_PACK_CORRUPT",
    "NK_ERROR_PACK_TRUNCATED",
    "NK_ERROR_PACK_UNSEALED",
    "NK_ERROR_MISFIT",
    "NK_ERROR_RANK",
    "NK_ERROR_NOT_CONTIGUOUS",
    "NK_ERROR_OVERFLOW",
    "NK_ERROR_SINGULAR",
    "NK_ERROR_NOT_POSITIVE_DEFINITE",
    "NK_ERROR_NOT_FINITE",
};

} // namespace

int32_t nk_status_is_valid(nk_status_t status) { return status >= 0 && status < std::ssize(names) ? 1 : 0; }

const char *nk_status_name(nk_status_t status) {
    return nk_status_is_valid(status) != 0 ? names[status] : "NK_UNKNOWN_STATUS";
}

const char *nk_last_error(void) { return nk::last_error(); }
