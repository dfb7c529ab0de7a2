// Counts the process's requests for memory and threads, and refuses them after a given number.
//
// It replaces the C library's functions, as sanitizers do, so it has a test program of its own.
#pragma once

#include <nkernels/status.h>

#include <cstdint>
#include <functional>

namespace support {

struct Rationed {
    nk_status_t status;
    std::size_t requests; // granted or not
};

Rationed with_ration(std::size_t granted, const std::function<nk_status_t()> &call);

} // namespace support
