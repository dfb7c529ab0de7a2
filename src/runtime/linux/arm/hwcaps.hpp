// The words in which Linux describes an AArch64 CPU, and the pure functions from them to its features and its core.
#pragma once

#include "base/core.hpp"
#include "base/features.hpp"

namespace nk::arm {

struct Hwcaps {
    uint64_t first = 0;  // AT_HWCAP
    uint64_t second = 0; // AT_HWCAP2
};

// The bits are spelled out so that this compiles, and is tested, on any architecture.
constexpr Features features_of(Hwcaps caps) {
    constexpr uint64_t neon_bits = 1U << 0 | 1U << 1;                      // FP, ASIMD
    constexpr uint64_t dot_bits = 1U << 7 | 1U << 8 | 1U << 12 | 1U << 20; // CRC32, ATOMICS, ASIMDRDM, ASIMDDP
    constexpr uint64_t bf16_bit = 1U << 14;
    return ((caps.first & neon_bits) == neon_bits ? feature::neon : 0) |
           ((caps.first & dot_bits) == dot_bits ? feature::neondot : 0) |
           ((caps.second & bf16_bit) != 0 ? feature::neonbf16 : 0);
}

// `identity` is the register MIDR_EL1. Its top byte names the core's designer, and 0x41 is Arm itself.
constexpr Core core_of(uint64_t identity) { return (identity >> 24 & 0xFF) == 0x41 ? cores::arm : cores::general; }

} // namespace nk::arm
