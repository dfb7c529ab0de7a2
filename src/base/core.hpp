// The designs of core that the library tells apart. Feature bits say which instructions a CPU has, but not how fast
// they are, so each architecture also maps its identifying registers to one of these.
#pragma once

namespace nk {

struct Core {
    const char *name; // of its tuning, as nk_describe reports it
    // Whether the vector bf16 instruction multiplies twice as fast as f32. Where it does not, it is about half as fast,
    // as on Sapphire Rapids and Apple's cores, and the f32 engine is also the more accurate.
    bool has_fast_bf16;
};

namespace cores {
inline constexpr Core general{.name = "general", .has_fast_bf16 = false};
inline constexpr Core zen4{.name = "AMD Zen 4 and later", .has_fast_bf16 = true};
inline constexpr Core arm{.name = "Arm Cortex and Neoverse", .has_fast_bf16 = true};
} // namespace cores

} // namespace nk
