// The choice of a path, on made-up AArch64 CPUs. Nothing here needs a real one.
#include "internal/paths.hpp"
#include "runtime/linux/arm/hwcaps.hpp"
#include "support/catch.hpp"

#include <string>

namespace {

using nk::arm::Hwcaps;

constexpr const char *all_paths[] = {"portable", "neon", "neondot", "neonbf16"};

// Bit positions as Linux's asm/hwcap.h gives them.
constexpr uint64_t bit(int position) { return uint64_t{1} << position; }
constexpr uint64_t neon_bits = bit(0) | bit(1);                    // FP, ASIMD
constexpr uint64_t dot_bits = bit(7) | bit(8) | bit(12) | bit(20); // CRC32, ATOMICS, ASIMDRDM, ASIMDDP
constexpr uint64_t bf16_bit = bit(14);

constexpr Hwcaps cortex_a53{0x8FF, 0};
constexpr Hwcaps armv8_2_without_dots{0x11FFF, 0};
constexpr Hwcaps neoverse_n1{0x10119FFF, 0};
constexpr Hwcaps neoverse_v1{0xDFFFFFFF, 0x1F201};

// Values of MIDR_EL1.
constexpr nk::Core graviton3 = nk::arm::core_of(0x411FD401);
constexpr nk::Core apple_m2 = nk::arm::core_of(0x611F0330);

std::string path_of(Hwcaps cpu, const char *cap = nullptr, std::span<const char *const> built = all_paths,
                    const nk::Core &core = graviton3) {
    return nk::choose_path(nk::arm::features_of(cpu), core, cap, built, grant).path;
}

} // namespace

TEST_CASE("Each generation of Arm CPU gets its path") {
    CHECK(path_of({}) == "portable");
    CHECK(path_of(cortex_a53) == "neon");
    CHECK(path_of(armv8_2_without_dots) == "neon");
    CHECK(path_of(neoverse_n1) == "neondot");
    CHECK(path_of(neoverse_v1) == "neonbf16");
}

TEST_CASE("Only Arm's own cores take the bf16 engine unasked") {
    for (const nk::Core &core : {apple_m2, nk::arm::core_of(0)}) {
        CHECK(path_of(neoverse_v1, nullptr, all_paths, core) == "neondot");
        CHECK(path_of(neoverse_v1, "neonbf16", all_paths, core) == "neonbf16");
    }
}

TEST_CASE("An Arm path needs every one of its hwcaps, and no other") {
    for (int position = 0; position < 64; ++position) {
        CAPTURE(position);
        const uint64_t lacking = bit(position);
        const char *without_dots = (lacking & neon_bits) != 0 ? "portable" : "neon";
        CHECK(path_of({~lacking, UINT64_MAX}) == ((lacking & (neon_bits | dot_bits)) != 0 ? without_dots : "neonbf16"));
        CHECK(path_of({UINT64_MAX, ~lacking}) == (lacking == bf16_bit ? "neondot" : "neonbf16"));
    }
    CHECK(path_of({neon_bits | dot_bits, bf16_bit}) == "neonbf16");
}

TEST_CASE("NK_ISA lowers an Arm path, never raises it, and ignores the names of x86") {
    for (const char *cap : all_paths) CHECK(path_of(neoverse_v1, cap) == cap);
    CHECK(path_of(cortex_a53, "neonbf16") == "neon");
    for (const char *cap : {"", "sve", "avx2", "avxvnni", "avx512bf16", "amx"}) {
        CAPTURE(cap);
        CHECK(path_of(neoverse_v1, cap) == "neonbf16");
    }
}

TEST_CASE("A build without the portable path falls back on neon") {
    constexpr const char *built[] = {"neon", "neondot", "neonbf16"};
    CHECK(path_of(neoverse_n1, nullptr, built) == "neondot");
    const nk::Choice choice = nk::choose_path(nk::arm::features_of(neoverse_v1), graviton3, "portable", built, grant);
    CHECK(std::string(choice.path) == "neon");
    CHECK_FALSE(nk::includes(choice.allowed, nk::feature::neondot));
}
