// The choice of a path, on made-up CPUs.
#include "dispatch/paths.hpp"
#include "runtime/x86/cpuid.hpp"
#include "support/catch.hpp"

#include <string>

namespace {

using nk::x86::CpuRegisters;

constexpr const char *all_paths[] = {"portable", "avx2", "avx512", "avx512vnni", "avx512bf16"};

// Bit positions as the processor manuals give them.
constexpr uint32_t bit(int position) { return 1U << position; }
constexpr uint32_t nehalem_leaf1 = bit(0) | bit(9) | bit(19) | bit(20) | bit(23);
constexpr uint32_t haswell_leaf1 = nehalem_leaf1 | bit(12) | bit(26) | bit(27) | bit(28) | bit(29);
constexpr uint32_t skylake_leaf7 = bit(5) | bit(16) | bit(17) | bit(30) | bit(31);

constexpr CpuRegisters nehalem{nehalem_leaf1, 0, 0, 0, 0};
constexpr CpuRegisters haswell{haswell_leaf1, bit(5), 0, 0, 0x7};
constexpr CpuRegisters skylake{haswell_leaf1, skylake_leaf7, 0, 0, 0xE7};
constexpr CpuRegisters cascade_lake{haswell_leaf1, skylake_leaf7, bit(11), 0, 0xE7};
constexpr CpuRegisters cooper_lake{haswell_leaf1, skylake_leaf7, bit(11), bit(5), 0xE7};

std::string path_of(const CpuRegisters &cpu, const char *cap = nullptr,
                    std::span<const char *const> built = all_paths) {
    return nk::choose_path(nk::x86::features_of(cpu), cap, built).path;
}

} // namespace

TEST_CASE("Each generation of CPU gets its path") {
    CHECK(path_of({}) == "portable");
    CHECK(path_of(nehalem) == "portable");
    CHECK(path_of(haswell) == "avx2");
    CHECK(path_of(skylake) == "avx512");
    CHECK(path_of(cascade_lake) == "avx512vnni");
    CHECK(path_of(cooper_lake) == "avx512bf16");
}

TEST_CASE("Registers that the system does not save are not used") {
    CpuRegisters cpu = cooper_lake;
    cpu.xcr0 = 0x3;
    CHECK(path_of(cpu) == "portable");
    for (const uint64_t partial : {0x07, 0x27, 0x67, 0xC7}) {
        cpu.xcr0 = partial;
        CHECK(path_of(cpu) == "avx2");
    }
}

TEST_CASE("A path needs every one of its features") {
    for (int position = 0; position < 32; ++position) {
        CAPTURE(position);
        CpuRegisters cpu = cooper_lake;
        cpu.leaf1_ecx &= ~bit(position);
        CHECK(path_of(cpu) == ((haswell_leaf1 & bit(position)) != 0 ? "portable" : "avx512bf16"));
        cpu = cooper_lake;
        cpu.leaf7_ebx &= ~bit(position);
        if (position == 5)
            CHECK(path_of(cpu) == "portable");
        else
            CHECK(path_of(cpu) == ((skylake_leaf7 & bit(position)) != 0 ? "avx2" : "avx512bf16"));
    }
}

TEST_CASE("NK_ISA lowers the path and never raises it") {
    for (const char *cap : all_paths) CHECK(path_of(cooper_lake, cap) == cap);
    CHECK(path_of(haswell, "avx512bf16") == "avx2");
    CHECK(path_of(skylake, "") == "avx512");
    CHECK(path_of(skylake, "fastest") == "avx512");
}

TEST_CASE("An extra feature is allowed where present and never assumed") {
    const auto counts_bits = [](const CpuRegisters &cpu) {
        return nk::includes(nk::choose_path(nk::x86::features_of(cpu), nullptr, all_paths).allowed,
                            nk::feature::avx512vpopcntdq);
    };
    CpuRegisters ice_lake = cascade_lake;
    ice_lake.leaf7_ecx |= bit(14);
    CHECK(counts_bits(ice_lake));
    CHECK_FALSE(counts_bits(cooper_lake));
}

TEST_CASE("Only paths that were built are chosen") {
    constexpr const char *built[] = {"portable", "avx2"};
    CHECK(path_of(cooper_lake, nullptr, built) == "avx2");
    CHECK(path_of(cooper_lake, "avx512", built) == "avx2");
}
