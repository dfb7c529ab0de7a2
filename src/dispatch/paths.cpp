#include "dispatch/paths.hpp"

#include <algorithm>
#include <string_view>

namespace nk {
namespace {

struct Path {
    const char *name;
    Features needs;
};

// Used on any AVX-512 path where the CPU has them, and never assumed.
constexpr Features avx512_extras = feature::avx512vpopcntdq;

// From the weakest to the strongest.
constexpr Path paths[] = {
    {"portable", 0},
    {"avx2", feature::avx2_family},
    {"avx512", feature::avx512_family},
    {"avx512vnni", feature::avx512_family | feature::avx512vnni},
    {"avx512bf16", feature::avx512_family | feature::avx512vnni | feature::avx512bf16},
};

} // namespace

Choice choose_path(Features cpu, const char *cap, std::span<const char *const> built) {
    for (const Path &path : paths)
        if (cap != nullptr && std::string_view(path.name) == cap) cpu &= path.needs | avx512_extras;
    const Path *best = &paths[0];
    for (const Path &path : paths)
        if (includes(cpu, path.needs) &&
            std::find(built.begin(), built.end(), std::string_view(path.name)) != built.end())
            best = &path;
    return {best->name, best->needs | (cpu & avx512_extras)};
}

} // namespace nk
