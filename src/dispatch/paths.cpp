#include "dispatch/paths.hpp"

#include <algorithm>
#include <string_view>

namespace nk {
namespace {

struct Path {
    const char *name;
    Features needs;
};

constexpr Features vnni_family = feature::avx512_family | feature::avx512vnni;
constexpr Features vector_bf16 = feature::avx512bf16 | feature::neonbf16;

// For each architecture, from the weakest to the strongest.
constexpr Path paths[] = {
    {"portable", 0},
    {"avx2", feature::avx2_family},
    {"avxvnni", feature::avx2_family | feature::avxvnni},
    {"avx512", feature::avx512_family},
    {"avx512vnni", vnni_family},
    {"avx512bf16", vnni_family | feature::avx512bf16},
    {"amx", vnni_family | feature::amx},
    {"neon", feature::neon},
    {"neondot", feature::neon | feature::neondot},
    {"neonbf16", feature::neon | feature::neondot | feature::neonbf16},
};

// Whether a path is taken although NK_ISA does not name it. AMX has been tested only on a model, and asking the system
// for it affects the whole process.
bool is_default(const Path &path, const Core &core) {
    return !includes(path.needs, feature::amx) && (core.has_fast_bf16 || (path.needs & vector_bf16) == 0);
}

} // namespace

Choice choose_path(Features cpu, const Core &core, const char *cap, std::span<const char *const> built,
                   bool (*request)(Features)) {
    Choice best{built.front(), 0};
    const std::string_view named = cap != nullptr ? cap : "";
    // The popcount instruction joins any AVX-512 path where the CPU has it. The CPUs whose best path is avx512 lack it,
    // so naming that path leaves it out, and a newer CPU can still test their kernels.
    const Features extras = named == "avx512" ? 0 : cpu & feature::avx512vpopcntdq;
    for (const Path &path : paths) {
        const std::string_view name = path.name;
        const bool is_named = name == named;
        if (includes(cpu, path.needs) && std::find(built.begin(), built.end(), name) != built.end() &&
            (is_named || is_default(path, core)) && request(path.needs))
            best = {path.name, path.needs | extras};
        // The name of another architecture's path is no cap.
        if (is_named && (path.needs == 0 || ((path.needs ^ cpu) & feature::neon) == 0)) break;
    }
    return best;
}

} // namespace nk
