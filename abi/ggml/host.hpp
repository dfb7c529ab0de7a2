// The ggml that the process has loaded. The plug-in links none, and finds the few functions that it needs at run time.
#pragma once

#include <ggml-cpu.h>
#include <ggml-impl.h>
#include <traits.h>

namespace nk::plugin {

struct Host {
    decltype(&ggml_backend_cpu_get_extra_buffer_types) buffer_types;
    decltype(&ggml_backend_cpu_reg) cpu_registration;
    decltype(&ggml_backend_buffer_init) make_buffer;
    decltype(&ggml_barrier) barrier;
    decltype(&ggml_nbytes) bytes_of;
    decltype(&ggml_prec_get_src) source_precision;
    decltype(&ggml_log_internal) log;
};

// Valid once find_host has returned Found::usable.
extern Host host;

enum class Found {
    nothing,
    without_cpu_backend, // as in a build with GGML_BACKEND_DL, before it has loaded its backends
    other_version,       // which has been reported on standard error
    usable,
};

Found find_host();

// Logs the library's last error and ends the process. It is for where ggml could neither step in nor be told.
[[noreturn]] void give_up(const ggml_tensor &tensor);

} // namespace nk::plugin
