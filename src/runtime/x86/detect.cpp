// Alone in its file, so that a test can link a made-up CPU in its place.
#include "runtime/cpu.hpp"
#include "runtime/x86/cpuid.hpp"

nk::Features nk::detect_features() { return x86::features_of(x86::read_registers()); }
