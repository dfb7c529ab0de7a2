// Replaces the library's detection: a CPU with the base AVX-512 set claims the modelled extensions.
#include "runtime/cpu.hpp"
#include "runtime/x86/cpuid.hpp"

nk::Features nk::detect_features() {
    const Features real = x86::features_of(x86::read_registers());
    return includes(real, feature::avx512_family)
               ? real | feature::avx512vnni | feature::avx512bf16 | feature::avx512vpopcntdq
               : real;
}
