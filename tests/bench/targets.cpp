// The list of targets, and how results are held against them.
#include "targets.hpp"

#include "attender.hpp"
#include "encoded.hpp"
#include "pattern.hpp"
#include "session.hpp"
#include "support/catalog.hpp"

#include <nkernels/info.h>

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

enum class Figure {
    speed_ratio,
    time_ratio,
    percent_of_limit,
    percent_of_peak,
    microseconds,
    workspace_ratio,
    pack_ratio
};
enum class Over { worst_case, geometric_mean };

struct Target {
    std::string name;
    std::string cases;
    Figure figure;
    double bound;
    Over over = Over::worst_case;
};

bool on_path(std::string_view path) { return nk_isa_name() == path; }
bool on_avx2() { return on_path("avx2"); }

/// `mean` and `worst` bound the speed over oneDNN's, across the shapes of one kernel.
void add_peer_targets(std::vector<Target> &targets, const std::string &kernel, double mean, double worst) {
    const std::string cases = "dots/" + kernel + "/.*/t1";
    targets.push_back({kernel + " / oneDNN, geometric mean", cases, Figure::speed_ratio, mean, Over::geometric_mean});
    targets.push_back({kernel + " / oneDNN, worst shape", cases, Figure::speed_ratio, worst});
}

/// These hold for every kernel, so each case that ran is a target of its own.
void add_limit_targets(std::vector<Target> &targets, const std::vector<Result> &results, const std::string &cases,
                       const std::string &text, double bound) {
    const Pattern pattern = Pattern::whole(cases);
    for (const Result &result : results) {
        if (!pattern.found_in(result.name)) continue;
        const size_t start = result.name.find('/') + 1;
        const std::string kernel = result.name.substr(start, result.name.find('/', start) - start);
        targets.push_back({kernel + text, result.name, Figure::percent_of_limit, bound});
    }
}

void add_type_targets(std::vector<Target> &list, const std::vector<Result> &results) {
    const std::string plain = "(dots/[^/]*|types/(f64.f64.f64|f32.f32.f64|u8.u8.u32))";
    add_limit_targets(list, results, plain + "/512x.*/t1", ", % of peak at 512 rows", 90);
    add_limit_targets(list, results, "types/(e[0-9]m|[iu][14]|f64[^/]*-compensated)[^/]*/512x.*",
                      ", % of peak at 512 rows", 85);
    add_limit_targets(list, results, "dots/[^/]*/128x.*", ", % of peak at 128 rows", 85);
    add_limit_targets(list, results, plain + "/1x.*/t1", ", % of bandwidth at 1 row", 90);

    for (const char *type : {"f64", "f32", "bf16", "f16", "i8", "u8", "u4", "u1"})
        list.push_back({std::string(type) + " / NumKong, worst shape", std::string("types/") + type + "[.].*",
                        Figure::speed_ratio, 1});
    for (const char *type : {"e4m3", "e5m2", "e2m3", "e3m2", "i4"})
        list.push_back({std::string(type) + " / NumKong, worst shape", std::string("types/") + type + "[.].*",
                        Figure::speed_ratio, 2});
}

void add_search_targets(std::vector<Target> &list) {
    for (const std::string metric : {"angular", "euclidean", "hamming", "jaccard"}) {
        list.push_back({metric + ", time / dots'", "distances/" + metric + ".*", Figure::time_ratio, 1.1});
        list.push_back(
            {metric + " with a common offset, time / dots'", "offset/" + metric + ".*", Figure::time_ratio, 4});
    }
    list.push_back({"search, f32 / FAISS's flat index", "search/f32.f64/256x.*", Figure::speed_ratio, 2});
    list.push_back(
        {"search, f32 with f32 values / FAISS's flat index", "search/f32.f32/256x.*", Figure::speed_ratio, 2});
    list.push_back({"search, i8 / FAISS's f32 flat index", "search/i8.f32/256x.*", Figure::speed_ratio, 4});
    list.push_back({"search, Hamming, % of the popcount peak", "search/u1.u32/256x.*", Figure::percent_of_limit, 50});
    list.push_back({"search, Hamming / FAISS's binary index", "search/u1.u32/256x.*", Figure::speed_ratio, 25});
    list.push_back({"search, one query, % of bandwidth", "search/[^/]*/1x.*", Figure::percent_of_limit, 85});
}

void add_attention_targets(std::vector<Target> &list) {
    const auto add = [&](const std::string &name, const std::string &cases, Figure figure, double bound) {
        list.push_back({name, "attention-" + cases + "/.*", figure, bound});
    };
    for (const nk_type_t cache_type : cache_types) {
        const std::string type = nk_type_name(cache_type);
        add(type + " prefill, % of peak", "prefill/" + type, Figure::percent_of_limit, 75);
        add(type + " ragged batch, % of peak", "ragged/" + type + "(-bidirectional)?", Figure::percent_of_limit, 55);
        if (nk_type_bits(cache_type) == 8)
            add(type + " decode / bf16", "decode/" + type, Figure::speed_ratio, 1);
        else
            add(type + " decode, % of bandwidth", "decode/" + type, Figure::percent_of_limit, type == "f16" ? 60 : 80);
    }
    // The factors are what 75% of a bf16 engine's peak comes to. Without one, 75% of the peak is half as fast.
    add("bf16 prefill / PyTorch's best type", "pytorch/bf16-prefill-[^/]*", Figure::speed_ratio, 5);
    add("bf16 prefill / ggml's best type", "ggml/bf16-prefill-[^/]*", Figure::speed_ratio, 7);
    for (const std::string page_size : {"16", "256"})
        add("pages of " + page_size + ", time / a pack's", "paged/[^/]*-" + page_size, Figure::time_ratio, 1.1);
    add("prefill, two threads / one", "scaling/[^/]*-prefill", Figure::speed_ratio, 1.8);
    // Halfway between one thread at work and both.
    add("one long sequence, two threads / one", "scaling/[^/]*-long", Figure::speed_ratio, 1.5);
    // The same, to within what the noise of one run lets a ratio show.
    add("sliding window, time at 65,536 keys / at 4,096", "window/[^/]*", Figure::time_ratio, 1.1);
    add("scores 90 to 100 below the maximum, time / ordinary ones'", "subnormal/[^/]*", Figure::time_ratio, 1.1);
    add("append, time at 65,536 keys / at 64", "append/[^/]*", Figure::time_ratio, 1.1);
}

void add_gguf_targets(std::vector<Target> &list) {
    const auto add = [&](const std::string &name, const std::string &types, const std::string &rows, Figure figure,
                         double bound) {
        list.push_back({name, "gguf-int8/(" + types + ")/" + rows + "x.*/t1", figure, bound});
    };
    if (on_avx2()) {
        add("GGUF / ggml for AVX2, worst case", "[^/]*", "[0-9]*", Figure::speed_ratio, 1);
    } else {
        const std::vector<std::string> first_group{"Q4_0", "Q8_0", "Q4_K", "Q5_K", "IQ4_NL", "IQ4_XS", "MXFP4"};
        for (const nk_gguf_t type : catalog::gguf_block_types()) {
            const nk_gguf_info_t info = gguf_info(type);
            const std::string name = info.name;
            const bool first = std::ranges::count(first_group, name) != 0;
            add(name + ", % of the int8 peak at 512 rows", name, "512", Figure::percent_of_peak, first ? 60 : 45);
            add(name + " / ggml at 512 rows", name, "512", Figure::speed_ratio, 2.5);
            if (first) add(name + ", % of the int8 peak at 16 rows", name, "16", Figure::percent_of_peak, 40);
            add(name + " / ggml at 16 rows", name, "16", Figure::speed_ratio, 1.8);
            if (8 * info.block_bytes >= 4 * info.block_elements)
                add(name + ", % of bandwidth at 1 row", name, "1", Figure::percent_of_limit, 80);
            add(name + " / ggml at 1 row", name, "1", Figure::speed_ratio, 1.4);
        }
    }
    list.push_back({"GGUF in place / its pack at 512 rows", "gguf-in-place/[^/]*/512x.*", Figure::speed_ratio, 0.7});
    list.push_back({"GGUF in place / ggml at 1 row", "gguf-in-place/[^/]*/1x.*", Figure::speed_ratio, 0.8});
    list.push_back({"GGUF pack's bytes / the file's", "gguf-pack/.*", Figure::pack_ratio, 1.1});
}

void add_matmul_targets(std::vector<Target> &list) {
    const auto add_exact = [&](const std::string &name, const std::string &cases) {
        list.push_back({name + ", % of peak at 512 rows", cases + "/512x.*", Figure::percent_of_limit, 75});
    };
    add_exact("GGUF at precision exact", "gguf-exact/[^/]*");
    add_exact("scaled, from codes", "scaled/[^/]*-codes");
    add_exact("scaled, rows on the fly", "scaled/[^/]*-fly-rows");
    add_exact("scaled, both on the fly", "scaled/[^/]*-fly-both");
    add_exact("affine", "affine/[^/]*");
    add_exact("codebook", "codebook/[^/]*");
    for (const std::string activation : {"gelu", "silu"})
        list.push_back({"bias with " + activation + ", time / the product's", "fused/.*-" + activation + "/.*",
                        Figure::time_ratio, 1.05});
    list.push_back({"rank-16 LoRA, time / the product's", "fused/.*-lora-1/.*", Figure::time_ratio, 1.1});
    list.push_back(
        {"rank-16 LoRA with four adapters, time / the product's", "fused/.*-lora-4/.*", Figure::time_ratio, 1.1});
    list.push_back({"MoE / one matrix at 32 rows", "moe-matrix/.*", Figure::speed_ratio, 0.75});
    list.push_back({"MoE / ggml", "moe-ggml/.*", Figure::speed_ratio, on_avx2() ? 1.0 : 2.0});
}

void add_layout_targets(std::vector<Target> &list) {
    for (const std::string place : {"cached", "memory"}) {
        const auto add = [&](const std::string &name, const std::string &cases, double bound) {
            list.push_back(
                {name + " / memcpy, " + place, cases + "[^/]*-" + place + "/.*", Figure::speed_ratio, bound});
        };
        add("contiguous gather", "gather/contiguous", 0.7);
        add("blocked gather", "gather/(nchw16c|tiles)", 0.7);
        add("2-D transpose", "transpose/", 0.35);
    }
}

void add_requantized_targets(std::vector<Target> &list) {
    for (const std::string variant : {"i8", "i8-7bit", "u8-zero-points"})
        list.push_back(
            {"q_matmul " + variant + ", time / i8 dots'", "q-matmul/" + variant + "/.*", Figure::time_ratio, 1.1});
    for (const std::string weights : {"", "-7bit"}) {
        const auto add = [&](const std::string &order, const std::string &family, double bound) {
            list.push_back({order + " conv" + weights + " / oneDNN, geometric mean",
                            family + "/[^-/]*" + weights + "/.*", Figure::speed_ratio, bound, Over::geometric_mean});
        };
        add("NCHW", "conv-nchw", 1.1);
        add("NHWC", "conv-nhwc", 0.9);
    }
}

/// The same bounds are held against one thread and against all, with a peer that has as many.
void add_tensor_targets(std::vector<Target> &list, size_t threads) {
    const auto add = [&](const std::string &name, const std::string &cases, Figure figure, double bound) {
        list.push_back(
            {threads == 1 ? name : name + ", all threads", cases + "/t" + std::to_string(threads), figure, bound});
    };
    for (const std::string type : {"f32", "f64"}) {
        const std::string gemm = "blas/" + type + "(-typed|-transposed)?";
        add(type + " gemm / OpenBLAS, worst size", gemm + "/.*", Figure::speed_ratio, 1);
        add(type + " gemm / NumPy, worst size", gemm + "-numpy/.*", Figure::speed_ratio, 1);
        for (const std::string operation : {"-lu", "-cholesky", "-triangular", "-qr"}) {
            const std::string subject = type + operation;
            add(subject + " / SciPy or NumPy", "linalg/" + subject + "/.*", Figure::speed_ratio, 1.1);
            if (type == "f64")
                add(subject + ", % of peak at 1024", "linalg/" + subject + "/1024x1024", Figure::percent_of_peak, 50);
        }
        add(type + "-svd, time / SciPy's or NumPy's", "linalg/" + type + "-svd/.*", Figure::time_ratio, 1.5);
        add(type + " solves of 8 x 8 / NumPy", "linalg/" + type + "-solve/.*", Figure::speed_ratio, 5);
    }
    add("i64 gemm within 1000 / PyTorch", "blas/i64-within-.*", Figure::speed_ratio, 1.5);
    add("i64 gemm near 2^26, % of the 64-bit peak", "blas/i64-26-bits/.*", Figure::percent_of_peak, 50);
    add("stable argsort / NumPy", "sort/f32-argsort-stable/.*", Figure::speed_ratio, 5);
}

/// Linear or constant, to within what the noise of one run lets a ratio show.
void add_growth_targets(std::vector<Target> &list) {
    for (const std::string operation : {"dots", "distances", "search", "pack", "prefill", "decode", "gguf", "moe",
                                        "gather", "transpose", "conv", "gemm", "lu", "argsort"})
        list.push_back({operation + " of 10 times the size, time / 10 jobs'", "growth/" + operation + "-.*",
                        Figure::time_ratio, 1.1});
    list.push_back({"memory for 10 times the job / for 1", "growth/.*", Figure::workspace_ratio, 11});
    list.push_back({"memory for 10 times the vectors or keys / for 1", "growth/(search-columns|decode-keys)/.*",
                    Figure::workspace_ratio, 1.1});
}

void add_path_targets(std::vector<Target> &list) {
    if (on_path("portable"))
        list.push_back({"portable f32, % of the baseline's peak at 512 rows", "dots/f32.f32.f32/512x.*/t1",
                        Figure::percent_of_peak, 60});
    if (on_path("avxvnni")) {
        list.push_back({"i8 dots / the avx2 path's", "path-dots/.*", Figure::speed_ratio, 1.7});
        list.push_back({"GGUF at 512 rows / the avx2 path's", "path-gguf/.*", Figure::speed_ratio, 1.25});
    }
}

std::vector<Target> targets(const std::vector<Result> &results) {
    std::vector<Target> list;
    if (on_avx2()) {
        add_peer_targets(list, "f32.f32.f32", 1.0, 0.95);
        list.push_back({"bf16 / f32", "narrow/bf16.*", Figure::speed_ratio, 0.85});
        list.push_back({"f16 / f32", "narrow/f16.*", Figure::speed_ratio, 0.85});
    } else {
        for (const char *kernel : {"f32.f32.f32", "bf16.bf16.f32", "i8.i8.i32", "i8.i8.i32-7bit"})
            add_peer_targets(list, kernel, 1.15, 0.95);
    }

    add_path_targets(list);
    add_type_targets(list, results);
    add_search_targets(list);
    add_attention_targets(list);
    add_gguf_targets(list);
    add_matmul_targets(list);
    add_layout_targets(list);
    add_requantized_targets(list);
    add_growth_targets(list);
    for (const size_t threads : Session::thread_counts()) add_tensor_targets(list, threads);
    list.push_back({"symmetric, time / full product's", "symmetric/.*", Figure::time_ratio, 0.6});
    list.push_back({"two threads / one, at 512 rows", "scaling/.*/512x.*", Figure::speed_ratio, 1.85});
    list.push_back({"pool start and join, microseconds", "pool/.*", Figure::microseconds, 2});
    list.push_back({"eight threads on one core, time / one thread's", "crowded/.*", Figure::time_ratio, 1.1});
    list.push_back({"packing / memcpy", "pack/[^-]*", Figure::speed_ratio, 1.0 / 3});
    list.push_back({"packing a transposed source / memcpy", "pack/.*-transposed/.*", Figure::speed_ratio, 1.0 / 3});
    return list;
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
    case Figure::microseconds: return result.ours.seconds * 1e6;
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
    for (const Target &target : targets(results)) {
        Verdict verdict = verdict_on(target, results);
        verdict.best_rounds = verdict_on(target, best).measured;
        if (verdict.cases != 0) verdicts.push_back(std::move(verdict));
    }
    return verdicts;
}

} // namespace bench
