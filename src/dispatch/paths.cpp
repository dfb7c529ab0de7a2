#include "dispatch/paths.hpp"

#include <algorithm>
#include <string_view>

namespace nk {
namespace {

struct Path {
    const char *name;
    Features needs;
    bool only_by_name = false;
};

// Used on any AVX-512 path where the CPU has them, and never assumed.
constexpr Features avx512_extras = feature::avx512vpopcntdq;
constexpr Features avx512_engines = feature::avx512_family | feature::avx512vnni | feature::avx512bf16;

// For each architecture, from the weakest to the strongest.
constexpr Path paths[] = {
    {"portable", 0},
    {"avx2", feature::avx2_family},
    {"avxvnni", feature::avx2_family | feature::avxvnni},
    {"avx512", feature::avx512_family},
    {"avx512vnni", feature::avx512_family | feature::avx512vnni},
    {"avx512bf16", avx512_engines},
    {"amx", avx512_engines | feature::amx,
     // AMX is used only if NK_ISA names it: it has been tested only on a model, and asking the system for it affects
     // the whole process.
     true},
    {"neon", feature::neon},
    {"neondot", feature::neon | feature::neondot},
    {"neonbf16", feature::neon | feature::neondot | feature::neonbf16},
};

} // namespace

Choice choose_path(Features cpu, const char *cap, std::span<const char *const> built, bool (*request)(Features)) {
    Choice best{built.front(), 0};
    for (const Path &path : paths) {
        const std::string_view name = path.name;
        const bool is_named = cap != nullptr && name == cap;
        if (includes(cpu, path.needs) && std::find(built.begin(), built.end(), name) != built.end() &&
            (is_named || !path.only_by_name) && request(path.needs))
            best = {path.name, path.needs | (cpu & avx512_extras)};
        // The name of another architecture's path is no cap.
        if (is_named && (path.needs == 0 || ((path.needs ^ cpu) & feature::neon) == 0)) break;
    }
    return best;
}

} // namespace nk
