// Replaces the library's detection: a CPU with the base AVX2 or AVX-512 set claims that set's modelled extensions.
#include "runtime/system.hpp"
#include "runtime/x86/cpuid.hpp"
#include "tile_traps.hpp"

nk::Features nk::system::detect_features() {
    const Features real = x86::features_of(x86::read_registers());
    Features claimed = real;
    if (includes(real, feature::avx2_family)) claimed |= feature::avxvnni;
    if (includes(real, feature::avx512_family))
        claimed |= feature::avx512vnni | feature::avx512bf16 | feature::avx512vpopcntdq | feature::amx;
    // Real tile instructions do not trap, and the suite's own run tests them.
    return claimed & ~(real & feature::amx);
}

// As on Linux, tile instructions end a program that has not asked for them.
bool nk::system::request_features(Features features) {
    if (includes(features, feature::amx)) model::trap_tile_instructions();
    return true;
}
