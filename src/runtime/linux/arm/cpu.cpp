// Programs cannot read the registers that describe an AArch64 CPU, so Linux is asked.
#include "runtime/linux/arm/hwcaps.hpp"
#include "runtime/system.hpp"

#include <array>
#include <cstdio>
#include <sys/auxv.h>

namespace nk::system {
namespace {

// MIDR_EL1 is a privileged register. Linux emulates reading it if it reports HWCAP_CPUID; otherwise this gives 0.
uint64_t read_identity() {
    uint64_t identity = 0;
    if ((getauxval(AT_HWCAP) & HWCAP_CPUID) != 0) __asm__ volatile("mrs %0, midr_el1" : "=r"(identity));
    return identity;
}

} // namespace

Core detect_core() { return arm::core_of(read_identity()); }

// An Arm CPU has no name, only the numbers of its designer and its design.
const char *cpu_name() {
    static const auto name = [] {
        const uint64_t identity = read_identity();
        std::array<char, 48> text{};
        std::snprintf(text.data(), text.size(), "AArch64, implementer 0x%02x, part 0x%03x",
                      static_cast<unsigned>(identity >> 24 & 0xFF), static_cast<unsigned>(identity >> 4 & 0xFFF));
        return text;
    }();
    return name.data();
}

long level2_bytes() {
    long kibibytes = 0;
    if (std::FILE *file = std::fopen("/sys/devices/system/cpu/cpu0/cache/index2/size", "re")) {
        if (std::fscanf(file, "%9ld", &kibibytes) != 1) kibibytes = 0;
        std::fclose(file);
    }
    return kibibytes << 10;
}

} // namespace nk::system
