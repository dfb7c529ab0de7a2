// Calls that get no memory. Only for a child process that ends soon: see run_in_child.
#pragma once

#include <nkernels/status.h>
#include <nkernels/threads.h>

#include <functional>

namespace support {

// The status of `call` while the process can map no more writable memory.
nk_status_t with_data_limit(const std::function<nk_status_t()> &call);

// The status of `call` when the heap has no free block either. The library keeps the scratch that it has.
nk_status_t with_full_heap(const std::function<nk_status_t()> &call);

// The same after the library has released its scratch.
nk_status_t without_memory(const std::function<nk_status_t()> &call);

// Seven threads in name, which need no memory to start.
extern const nk_executor_t serial_host;

} // namespace support
