// The list of targets, and how results are held against them.
#include "targets.hpp"

#include "pattern.hpp"

#include <nkernels/info.h>

#include <cmath>

namespace bench {
namespace {

enum class Figure {
    speed_ratio,
    time_ratio,
    percent_of_limit,
    percent_of_peak,
    workspace_ratio,
    pack_ratio,
    imbalance
};
enum class Over { worst_case, geometric_mean };

/// The paths on which a target can hold.
enum class Cpus {
    all,
    byte_dots,  // with an instruction that adds four products of bytes: VNNI, AMX or Arm's dot product
    byte_pairs, // AVX2 or AVX-512 without VNNI
};

struct Target {
    const char *name;
    const char *cases;
    Figure figure;
    double bound;
    Cpus cpus = Cpus::all;
    Over over = Over::worst_case;
};

using enum Figure;
using enum Cpus;

// Each is for one thread, unless it says otherwise. In a pattern, group 1 is the whole name.
constexpr Target targets[] = {
    {"packed f32 / oneDNN, worst shape", "dots/f32.f32.f32/.*/t1", speed_ratio, 0.95},
    {"packed f32 / oneDNN, geometric mean", "dots/f32.f32.f32/.*/t1", speed_ratio, 1.15, all, Over::geometric_mean},
    {"packed f32 / our gemm", "gemm/.*", speed_ratio, 1},
    {"float engines, % of peak at 512 rows", "(dots|types)/(b?f|e[345])[^/]*/512x.*/t1", percent_of_limit, 85},
    {"i8 / oneDNN, worst shape", "dots/i8.i8.i32/.*/t1", speed_ratio, 1, byte_dots},
    // Without VNNI, oneDNN is exact only on these.
    {"i8 of 7 bits / oneDNN, worst shape", "dots/i8.i8.i32-7bit/.*/t1", speed_ratio, 1, byte_pairs},
    {"dense types, % of bandwidth at 1 row", "dots/(f32.f32.f32|bf16.*|f16.*|i8.i8.i32)/1x.*", percent_of_limit, 85},

    {"attention prefill, % of peak", "attention-prefill/.*", percent_of_limit, 75},
    {"attention of a ragged batch, % of peak", "attention-ragged/.*", percent_of_limit, 60},
    {"attention decode in 16 bits, % of bandwidth", "attention-decode/b?f16/.*", percent_of_limit, 75},
    {"strided decode in f16, % of bandwidth", "attention-strided/f16-decode.*", percent_of_limit, 75},
    {"strided prefill, time / a pack's", "attention-strided/[^/]*-prefill.*", time_ratio, 1.1},

    {"layer norm / PyTorch", "layers-pytorch/[a-z_]*layer_norm-.*", speed_ratio, 1},
    {"softmax / PyTorch", "layers-pytorch/softmax-.*", speed_ratio, 1},
    {"clamped SwiGLU and sigmoid router / PyTorch", "layers-pytorch/(clamped|route)_.*", speed_ratio, 2},

    {"gemm / OpenBLAS, squares", "blas/f[0-9]*(-typed)?/([0-9]*)x\\3x\\3/t1", speed_ratio, 0.95},
    {"gemm / OpenBLAS, transposed squares", "blas/[^/]*-transposed-./([0-9]*)x\\2x\\2/t1", speed_ratio, 0.95},
    {"gemm / OpenBLAS, 2 to 32 rows", "blas/f[0-9]*(-transposed-b)?/[0-9]{1,2}x[0-9]{4}x.*", speed_ratio, 0.95},
    {"LU, Cholesky and QR / SciPy or NumPy", "linalg/f[0-9]*-(lu|cholesky|qr)/.*/t1", speed_ratio, 1.1},
    {"NHWC convolution / oneDNN, geometric mean", "conv-nhwc/[^-/]*/.*", speed_ratio, 0.95, byte_dots,
     Over::geometric_mean},
    {"NHWC convolution of 7 bits / oneDNN, geometric mean", "conv-nhwc/[^/]*-7bit/.*", speed_ratio, 0.95, byte_pairs,
     Over::geometric_mean},

    {"batched search / FAISS's flat index", "search/(f32|bf16|i8)[^/]*/256x.*", speed_ratio, 2, byte_dots},
    {"many rows against one, time / NumPy's", "thin/.*", time_ratio, 1.5},
    {"search of zero, NaN or infinite rows, time / random ones'", "awkward/(zero|nan|infinite)-.*", time_ratio, 1.5},
    {"search of ever better rows, time / random ones'", "awkward/improving-.*", time_ratio, 1.5},
    {"search for 10,000 of 100,000, time / NumPy's", "long-list/search-.*", time_ratio, 1.5},
    {"route to 2048 experts, time / NumPy's", "long-list/route-.*", time_ratio, 1.5},
    {"i8 x u1 of 3 to 8 rows, time / without VNNI", "path-dots/i8.u1.*", time_ratio, 1.5, byte_dots},
    {"conversion of short rows, time / a square's", "cast/[^/]*/[0-9]*x[0-9]/.*", time_ratio, 2},
    {"sort, time / NumPy's default", "sort/f32-sort-default/.*/t1", time_ratio, 2},

    {"scorer in cache / FAISS's four at a time", "scorer/f32-[a-z]*-(level1|level2)/.*", speed_ratio, 1},
    {"scorer on the cached rows of a large matrix / FAISS's", "scorer/f32-[a-z]*-hot/.*", speed_ratio, 1},
    {"scorer from memory / FAISS's four at a time", "scorer/f32-[a-z]*-memory/.*", speed_ratio, 1.2},
    {"one pair of 128, time / an inlined loop's", "pair/f32/1x1x128/.*", time_ratio, 1.5},
    {"candidates from memory, time / FAISS's", "candidates/f32.f[0-9]*-[a-z]*-memory/.*", time_ratio, 1.4},

    {"dots as 64 tasks, total time / one task's", "cores/dots-.*/t64", time_ratio, 1.3},
    {"matmul as 64 tasks, total time / one task's", "cores/matmul-.*/t64", time_ratio, 1.3},
    {"search as 64 tasks, total time / one task's", "cores/search-.*-tasks/.*/t64", time_ratio, 1.3},
    {"attention as 64 tasks, total time / one task's", "cores/(prefill|decode)-.*/t64", time_ratio, 1.3},
    {"the longest of 64 tasks / their mean", "cores/.*/t64", imbalance, 1.3},
    {"two threads / one, at 512 rows", "scaling/.*/512x.*", speed_ratio, 1.85},
    {"memory for 10 times the job / for 1", "growth/.*", workspace_ratio, 11},

    {"512 rows, a scale for each 32, % of the int8 peak",
     "gguf-int8/(Q[458]_[01]|Q[45]_K|IQ4_.*|MXFP4)/512x.*/t1|fast/(mxfp4|..-32)/512x.*", percent_of_peak, 62,
     byte_dots},
    {"512 rows, other types, % of the int8 peak",
     "gguf-int8/(Q[236]_K|.?Q[12]_0|IQ[123]_.*|NVFP4)/512x.*|fast/nvfp4/512x.*", percent_of_peak, 45, byte_dots},
    {"512 rows, a scale for each 32 / ggml", "gguf-int8/(Q[458]_[01]|Q[45]_K|IQ4_.*|MXFP4)/512x.*/t1", speed_ratio, 1.5,
     byte_pairs},
    {"512 rows, other types / ggml", "gguf-int8/(Q[236]_K|.?Q[12]_0|IQ[123]_.*|NVFP4)/512x.*", speed_ratio, 1.3,
     byte_pairs},
    {"512 rows, per-channel int8 / our i8 dots", "fast/i8-row/512x.*", speed_ratio, 0.85},
    {"one row, 4 bits and more, % of bandwidth", "(gguf-int8/(I?Q[4-8]_.*|..FP4)|fast/.*)/1x.*/t1", percent_of_limit,
     85, byte_dots},
    {"one row, 4 bits and more / ggml", "gguf-int8/(I?Q[4-8]_.*|..FP4)/1x.*/t1", speed_ratio, 1.2, byte_pairs},
    {"one row, fewer bits / ggml", "gguf-int8/.?Q[123]_.*/1x.*", speed_ratio, 1.3, byte_dots},
    {"one row, fewer bits / ggml", "gguf-int8/.?Q[123]_.*/1x.*", speed_ratio, 1.1, byte_pairs},
    {"one exact row, % of bandwidth", "(scaled/.*-codes|affine/.*)/1x.*", percent_of_limit, 45, byte_dots},
    {"one exact row, % of bandwidth", "(scaled/.*-codes|affine/.*)/1x.*", percent_of_limit, 30, byte_pairs},
    {"GGUF pack's bytes / the file's", "gguf-pack/.*", pack_ratio, 1.15},
};

bool applies_here(Cpus cpus) {
    const std::string_view path = nk_isa_name();
    const bool has_only_pairs = path == "avx2" || path == "avx512";
    const bool has_dots = !has_only_pairs && path != "portable" && path != "neon";
    return cpus == all || (cpus == byte_dots ? has_dots : has_only_pairs);
}

std::optional<double> figure_of(const Result &result, Figure figure) {
    const std::optional<double> ratio = result.ratio();
    const std::optional<double> share = result.share_of_limit();
    switch (figure) {
    case Figure::speed_ratio: return ratio;
    case Figure::time_ratio: return ratio ? std::optional(1 / *ratio) : std::nullopt;
    case Figure::percent_of_limit: return share ? std::optional(100 * *share) : std::nullopt;
    case Figure::percent_of_peak:
        return result.peak ? std::optional(100 * result.peak->seconds / result.ours.seconds) : std::nullopt;
    case Figure::imbalance: return result.imbalance ? std::optional(result.imbalance->median) : std::nullopt;
    case Figure::workspace_ratio:
        if (!result.baseline) return std::nullopt;
        return static_cast<double>(result.workspace_bytes) / static_cast<double>(result.baseline->workspace_bytes);
    case Figure::pack_ratio: return static_cast<double>(result.pack_bytes) / result.bytes;
    }
    return std::nullopt;
}

/// The results as if every round had been the fastest.
std::vector<Result> at_their_best(std::vector<Result> results) {
    for (Result &result : results) {
        result.ours.seconds = result.ours.best;
        if (result.baseline) result.baseline->timing.seconds = result.baseline->timing.best;
        if (result.limit) result.limit->seconds = result.limit->best_seconds;
        if (result.imbalance) result.imbalance->median = result.imbalance->best;
        if (result.peak) result.peak->seconds = result.peak->best_seconds;
    }
    return results;
}

Verdict verdict_on(const Target &target, const std::vector<Result> &results) {
    const bool at_most = target.figure != Figure::speed_ratio && target.figure != Figure::percent_of_limit &&
                         target.figure != Figure::percent_of_peak;
    Verdict verdict{target.name, target.bound, at_most, 0, 0, 0, {}};
    const Pattern pattern = Pattern::whole(target.cases);
    double sum_of_logarithms = 0;
    bool inexact = false;
    for (const Result &result : results) {
        const std::optional<double> figure = figure_of(result, target.figure);
        if (!figure || !pattern.found_in(result.name)) continue;
        if (verdict.cases++ == 0 || (at_most ? *figure > verdict.measured : *figure < verdict.measured)) {
            verdict.measured = *figure;
            verdict.worst_case = result.name;
        }
        sum_of_logarithms += std::log(*figure);
        inexact = inexact || (result.baseline && result.baseline->inexact);
    }
    if (target.over == Over::geometric_mean && verdict.cases != 0)
        verdict.measured = std::exp(sum_of_logarithms / static_cast<double>(verdict.cases));
    if (inexact && target.figure == Figure::speed_ratio) verdict.target += " (peer inexact)";
    return verdict;
}

} // namespace

std::vector<Verdict> judge(const std::vector<Result> &results) {
    std::vector<Verdict> verdicts;
    const std::vector<Result> best = at_their_best(results);
    for (const Target &target : targets) {
        if (!applies_here(target.cpus)) continue;
        Verdict verdict = verdict_on(target, results);
        verdict.best_rounds = verdict_on(target, best).measured;
        if (verdict.cases != 0) verdicts.push_back(std::move(verdict));
    }
    return verdicts;
}

} // namespace bench
