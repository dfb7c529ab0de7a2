#include "runtime/x86/cpuid.hpp"

#include <array>
#include <cpuid.h>
#include <cstring>

namespace nk::x86 {

CpuRegisters read_registers() {
    CpuRegisters registers;
    uint32_t unused = 0;
    uint32_t last_subleaf = 0;
    __get_cpuid(0, &unused, &registers.leaf0_ebx, &unused, &unused);
    __get_cpuid(1, &registers.leaf1_eax, &unused, &registers.leaf1_ecx, &unused);
    __get_cpuid_count(7, 0, &last_subleaf, &registers.leaf7_ebx, &registers.leaf7_ecx, &registers.leaf7_edx);
    if (last_subleaf >= 1) __get_cpuid_count(7, 1, &registers.leaf7_1_eax, &unused, &unused, &unused);
    __get_cpuid_count(4, 2, &registers.leaf4_2_eax, &registers.leaf4_2_ebx, &registers.leaf4_2_ecx, &unused);
    __get_cpuid(0x80000006, &unused, &unused, &registers.extended_leaf6_ecx, &unused);
    if ((registers.leaf1_ecx & bit_OSXSAVE) != 0) {
        uint32_t low = 0;
        uint32_t high = 0;
        __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
        registers.xcr0 = uint64_t{high} << 32 | low;
    }
    return registers;
}

const char *read_name() {
    static const auto words = [] {
        constexpr uint32_t first_leaf = 0x80000002;
        std::array<uint32_t, 13> brand{}; // three leaves of four words, and a terminator
        for (size_t word = 0; word < 12; word += 4)
            __get_cpuid(first_leaf + word / 4, &brand[word], &brand[word + 1], &brand[word + 2], &brand[word + 3]);
        return brand;
    }();
    const auto *name = reinterpret_cast<const char *>(words.data());
    return name + std::strspn(name, " ");
}

Features features_of(const CpuRegisters &registers) {
    constexpr uint64_t ymm_state = 0x06; // SSE and AVX
    constexpr uint64_t zmm_state = 0xE6; // and the masks, the upper halves and the upper 16 registers

    constexpr uint64_t tile_state = 0x60000; // the configuration and the data
    constexpr uint32_t amx_bits =
        1U << 22 | 1U << 24 | 1U << 25; // BF16, TILE and INT8, which gcc and clang spell differently

    Features found = 0;
    const auto note = [&](Features feature, uint32_t word, uint32_t bits) {
        if ((word & bits) == bits) found |= feature;
    };
    note(feature::sse4, registers.leaf1_ecx, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT);
    if ((registers.xcr0 & ymm_state) != ymm_state) return found;
    note(feature::avx, registers.leaf1_ecx, bit_AVX | bit_XSAVE | bit_OSXSAVE);
    note(feature::fma, registers.leaf1_ecx, bit_FMA);
    note(feature::f16c, registers.leaf1_ecx, bit_F16C);
    note(feature::avx2, registers.leaf7_ebx, bit_AVX2);
    note(feature::avxvnni, registers.leaf7_1_eax, bit_AVXVNNI);
    if ((registers.xcr0 & zmm_state) != zmm_state) return found;
    note(feature::avx512f, registers.leaf7_ebx, bit_AVX512F);
    note(feature::avx512dq, registers.leaf7_ebx, bit_AVX512DQ);
    note(feature::avx512bw, registers.leaf7_ebx, bit_AVX512BW);
    note(feature::avx512vl, registers.leaf7_ebx, bit_AVX512VL);
    note(feature::avx512vnni, registers.leaf7_ecx, bit_AVX512VNNI);
    note(feature::avx512vpopcntdq, registers.leaf7_ecx, bit_AVX512VPOPCNTDQ);
    note(feature::avx512bf16, registers.leaf7_1_eax, bit_AVX512BF16);
    if ((registers.xcr0 & tile_state) == tile_state) note(feature::amx, registers.leaf7_edx, amx_bits);
    return found;
}

// Zen 3 and Zen 4 share family 0x19, in which only Zen 4 has AVX-512.
Core core_of(const CpuRegisters &registers) {
    const uint32_t family = (registers.leaf1_eax >> 8 & 0xF) + (registers.leaf1_eax >> 20 & 0xFF);
    const bool is_zen4 =
        registers.leaf0_ebx == signature_AMD_ebx && family >= 0x19 && (registers.leaf7_ebx & bit_AVX512F) != 0;
    return is_zen4 ? cores::zen4 : cores::general;
}

// Intel's CPUs fill in AMD's leaf too, but a Skylake-SP reports 256 KiB there for its 1 MiB. Leaf 4 is zero on AMD's.
long level2_bytes_of(const CpuRegisters &registers) {
    if ((registers.leaf4_2_eax >> 5 & 7) != 2) return static_cast<long>(registers.extended_leaf6_ecx >> 16) << 10;
    const long ways = (registers.leaf4_2_ebx >> 22) + 1L;
    const long partitions = (registers.leaf4_2_ebx >> 12 & 0x3FF) + 1L;
    const long line = (registers.leaf4_2_ebx & 0xFFF) + 1L;
    const long sets = registers.leaf4_2_ecx + 1L;
    return ways * partitions * line * sets;
}

} // namespace nk::x86
