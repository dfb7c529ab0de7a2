// An x86 CPU describes itself, so these need nothing from Linux.
#include "runtime/system.hpp"
#include "runtime/x86/cpuid.hpp"

namespace nk::system {

const char *cpu_name() { return x86::read_name(); }

Core detect_core() { return x86::core_of(x86::read_registers()); }

long level2_bytes() { return x86::level2_bytes_of(x86::read_registers()); }

} // namespace nk::system
