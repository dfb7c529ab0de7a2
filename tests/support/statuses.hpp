// Short names for the statuses, so that a list of refusals has one to a line.
#pragma once

#include <nkernels/status.h>

namespace support::statuses {

enum : nk_status_t {
    null = NK_ERROR_NULL_POINTER,
    shape = NK_ERROR_SHAPE_MISMATCH,
    range = NK_ERROR_OUT_OF_RANGE,
    invalid = NK_ERROR_INVALID_OPTION,
    unsupported = NK_ERROR_UNSUPPORTED_TYPE,
    overlap = NK_ERROR_OVERLAP,
    overflow = NK_ERROR_SIZE_OVERFLOW,
    too_small = NK_ERROR_BUFFER_TOO_SMALL,
};

} // namespace support::statuses
