// The registers that describe an x86 CPU, and the pure functions from them to its features, core and cache.
#pragma once

#include "base/core.hpp"
#include "base/features.hpp"

namespace nk::x86 {

struct CpuRegisters {
    uint32_t leaf1_ecx = 0;
    uint32_t leaf7_ebx = 0;
    uint32_t leaf7_ecx = 0;
    uint32_t leaf7_1_eax = 0;
    uint64_t xcr0 = 0; // the register state that the operating system saves
    uint32_t leaf7_edx = 0;
    uint32_t leaf0_ebx = 0; // the first four letters of the vendor's name
    uint32_t leaf1_eax = 0; // the family, model and stepping

    uint32_t leaf4_2_eax = 0; // Intel's description of its third cache, after the two of the first level
    uint32_t leaf4_2_ebx = 0;
    uint32_t leaf4_2_ecx = 0;
    uint32_t extended_leaf6_ecx = 0; // AMD's description of the second-level cache
};

CpuRegisters read_registers();
const char *read_name();

Features features_of(const CpuRegisters &registers);
Core core_of(const CpuRegisters &registers);
long level2_bytes_of(const CpuRegisters &registers);

} // namespace nk::x86
