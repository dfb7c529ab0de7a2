// The choice of a path, on made-up x86 CPUs.
#include "internal/paths.hpp"
#include "runtime/x86/cpuid.hpp"
#include "support/catch.hpp"

#include <string>

namespace {

using nk::x86::CpuRegisters;

constexpr const char *all_paths[] = {"portable", "avx2", "avxvnni", "avx512", "avx512vnni", "avx512bf16", "amx"};

// Bit positions as the processor manuals give them.
constexpr uint32_t bit(int position) { return 1U << position; }
constexpr uint32_t nehalem_leaf1 = bit(0) | bit(9) | bit(19) | bit(20) | bit(23);
constexpr uint32_t haswell_leaf1 = nehalem_leaf1 | bit(12) | bit(26) | bit(27) | bit(28) | bit(29);
constexpr uint32_t skylake_leaf7 = bit(5) | bit(16) | bit(17) | bit(30) | bit(31);
constexpr uint32_t amx_leaf7 = bit(22) | bit(24) | bit(25);
constexpr uint32_t tile_state = bit(17) | bit(18);

constexpr CpuRegisters nehalem{nehalem_leaf1, 0, 0, 0, 0};
constexpr CpuRegisters haswell{haswell_leaf1, bit(5), 0, 0, 0x7};
constexpr CpuRegisters skylake{haswell_leaf1, skylake_leaf7, 0, 0, 0xE7};
constexpr CpuRegisters cascade_lake{haswell_leaf1, skylake_leaf7, bit(11), 0, 0xE7};
constexpr CpuRegisters cooper_lake{haswell_leaf1, skylake_leaf7, bit(11), bit(5), 0xE7};
constexpr CpuRegisters alder_lake{haswell_leaf1, bit(5), 0, bit(4), 0x7};
constexpr CpuRegisters sapphire_rapids{haswell_leaf1,   skylake_leaf7,     bit(11) | bit(14),
                                       bit(4) | bit(5), 0xE7 | tile_state, amx_leaf7};

// The first word of "AuthenticAMD", and signatures as cpuid's leaf 1 gives them.
constexpr uint32_t amd = 0x68747541;
constexpr CpuRegisters zen3{haswell_leaf1, bit(5), 0, 0, 0x7, 0, amd, 0x00A00F11};
constexpr CpuRegisters zen4{haswell_leaf1, skylake_leaf7, bit(11) | bit(14), bit(5), 0xE7, 0, amd, 0x00A10F11};
constexpr CpuRegisters zen5{haswell_leaf1, skylake_leaf7, bit(11) | bit(14), bit(4) | bit(5), 0xE7, 0, amd, 0x00B00F21};

std::string path_of(const CpuRegisters &cpu, const char *cap = nullptr,
                    std::span<const char *const> built = all_paths) {
    return nk::choose_path(nk::x86::features_of(cpu), nk::x86::core_of(cpu), cap, built, grant).path;
}

nk::Features allowed_on(const CpuRegisters &cpu, const char *cap = nullptr) {
    return nk::choose_path(nk::x86::features_of(cpu), nk::x86::core_of(cpu), cap, all_paths, grant).allowed;
}

} // namespace

TEST_CASE("Each generation of CPU gets its path") {
    CHECK(path_of({}) == "portable");
    CHECK(path_of(nehalem) == "portable");
    CHECK(path_of(haswell) == "avx2");
    CHECK(path_of(alder_lake) == "avxvnni");
    CHECK(path_of(skylake) == "avx512");
    CHECK(path_of(cascade_lake) == "avx512vnni");
    CHECK(path_of(zen3) == "avx2");
}

TEST_CASE("The vector bf16 engine is the default only where it beats f32, and can be named anywhere") {
    for (const CpuRegisters &cpu : {zen4, zen5}) {
        CHECK(path_of(cpu) == "avx512bf16");
        CHECK(std::string(nk::x86::core_of(cpu).name) == "AMD Zen 4 and later");
    }
    for (const CpuRegisters &cpu : {cooper_lake, sapphire_rapids}) {
        CHECK(path_of(cpu) == "avx512vnni");
        CHECK_FALSE(nk::includes(allowed_on(cpu), nk::feature::avx512bf16));
        CHECK(path_of(cpu, "avx512bf16") == "avx512bf16");
    }
    CHECK_FALSE(nk::includes(allowed_on(sapphire_rapids, "amx"), nk::feature::avx512bf16));
    CpuRegisters other_vendor = zen5;
    other_vendor.leaf0_ebx = 0x756E6547; // "Genu"
    CHECK(path_of(other_vendor) == "avx512vnni");
    CHECK(std::string(nk::x86::core_of(zen3).name) == "general");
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
        CpuRegisters cpu = zen4;
        cpu.leaf1_ecx &= ~bit(position);
        CHECK(path_of(cpu) == ((haswell_leaf1 & bit(position)) != 0 ? "portable" : "avx512bf16"));
        cpu = zen4;
        cpu.leaf7_ebx &= ~bit(position);
        if (position == 5)
            CHECK(path_of(cpu) == "portable");
        else
            CHECK(path_of(cpu) == ((skylake_leaf7 & bit(position)) != 0 ? "avx2" : "avx512bf16"));
    }
}

TEST_CASE("NK_ISA lowers the path and never raises it") {
    for (const char *cap : all_paths) CHECK(path_of(sapphire_rapids, cap) == cap);
    CHECK(path_of(cooper_lake, "avxvnni") == "avx2");
    CHECK(path_of(alder_lake, "avx512") == "avxvnni");
    CHECK(path_of(haswell, "avx512bf16") == "avx2");
    CHECK(path_of(skylake, "") == "avx512");
    CHECK(path_of(skylake, "fastest") == "avx512");
    CHECK(path_of(skylake, "neon") == "avx512");
}

TEST_CASE("An extra feature is allowed where present and never assumed") {
    CpuRegisters ice_lake = cascade_lake;
    ice_lake.leaf7_ecx |= bit(14);
    CHECK(nk::includes(allowed_on(ice_lake), nk::feature::avx512vpopcntdq));
    CHECK_FALSE(nk::includes(allowed_on(cooper_lake), nk::feature::avx512vpopcntdq));
    // So the suite's run on avx512 tests the older popcount kernels, and that on avx512vnni the newer.
    CHECK_FALSE(nk::includes(allowed_on(ice_lake, "avx512"), nk::feature::avx512vpopcntdq));
    CHECK(nk::includes(allowed_on(ice_lake, "avx512vnni"), nk::feature::avx512vpopcntdq));
}

TEST_CASE("Only paths that were built are chosen") {
    constexpr const char *built[] = {"portable", "avx2"};
    CHECK(path_of(cooper_lake, nullptr, built) == "avx2");
    CHECK(path_of(cooper_lake, "avx512", built) == "avx2");
}

TEST_CASE("The avxvnni path needs the AVX state and AVX2, and serves where AVX-512 is turned off") {
    CpuRegisters cpu = alder_lake;
    cpu.xcr0 = 0x3;
    CHECK(path_of(cpu) == "portable");
    cpu = alder_lake;
    cpu.leaf7_ebx = 0;
    CHECK(path_of(cpu) == "portable");
    cpu = sapphire_rapids;
    cpu.xcr0 = 0x7;
    CHECK(path_of(cpu) == "avxvnni");
    CHECK(path_of(cpu, "amx") == "avxvnni");
    CHECK_FALSE(nk::includes(allowed_on(alder_lake, "avx2"), nk::feature::avxvnni));
}

TEST_CASE("The amx path is taken only by name, with each of its features and its state") {
    for (const char *cap : {"", "fastest", "neonbf16"}) CHECK(path_of(sapphire_rapids, cap) == "avx512vnni");
    CHECK(nk::includes(allowed_on(sapphire_rapids, "amx"), nk::feature::amx));
    CHECK_FALSE(nk::includes(allowed_on(sapphire_rapids), nk::feature::amx));
    CHECK(path_of(cooper_lake, "amx") == "avx512vnni");
    for (int position = 0; position < 32; ++position) {
        CAPTURE(position);
        CpuRegisters cpu = sapphire_rapids;
        cpu.leaf7_edx = ~bit(position);
        CHECK(path_of(cpu, "amx") == ((amx_leaf7 & bit(position)) != 0 ? "avx512vnni" : "amx"));
    }
    for (const uint32_t partial : {0U, bit(17), bit(18)}) {
        CpuRegisters cpu = sapphire_rapids;
        cpu.xcr0 = 0xE7 | partial;
        CHECK(path_of(cpu, "amx") == "avx512vnni");
    }
}

TEST_CASE("The system is asked for tiles only when they would be used, and may refuse") {
    static int requests;
    requests = 0;
    const auto choose = [](const CpuRegisters &cpu, const char *cap, std::span<const char *const> built = all_paths) {
        return nk::choose_path(nk::x86::features_of(cpu), nk::x86::core_of(cpu), cap, built, [](nk::Features features) {
            requests += nk::includes(features, nk::feature::amx) ? 1 : 0;
            return !nk::includes(features, nk::feature::amx);
        });
    };
    choose(sapphire_rapids, nullptr);
    choose(sapphire_rapids, "avx512bf16");
    choose(sapphire_rapids, "amx", std::span(all_paths).first(2));
    choose(cooper_lake, "amx");
    CHECK(requests == 0);

    const nk::Choice refused = choose(sapphire_rapids, "amx");
    CHECK(requests == 1);
    CHECK(std::string(refused.path) == "avx512vnni");
    CHECK_FALSE(nk::includes(refused.allowed, nk::feature::amx));
}

TEST_CASE("The second-level cache is read from the leaf that each maker fills in rightly") {
    CpuRegisters intel;
    intel.leaf4_2_eax = 0x143;      // a unified cache of level 2
    intel.leaf4_2_ebx = 0x03C0003F; // with 16 ways and lines of 64 bytes
    intel.leaf4_2_ecx = 1023;       // in 1024 sets
    intel.extended_leaf6_ecx = 0x01006040;
    CHECK(nk::x86::level2_bytes_of(intel) == 1 << 20);

    CpuRegisters zen;
    zen.extended_leaf6_ecx = 0x02006140;
    CHECK(nk::x86::level2_bytes_of(zen) == 512 << 10);
    CHECK(nk::x86::level2_bytes_of({}) == 0);
}
