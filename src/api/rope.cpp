// Rotary position embedding, general and typed.
#include "ops/rope/rope.hpp"

#include "api/attention_arguments.hpp"
#include "contract/rope.hpp"
#include "dispatch/table.hpp"

#include <cmath>
#include <nkernels/attention_typed.h>

using namespace nk;

namespace {

Status require_grids(const Matrix &cosines, const Matrix &sines, size_t rows) {
    if (cosines.rows != rows || sines.rows != rows || sines.columns != cosines.columns)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                       "cosines is %zu x %zu and sines %zu x %zu, but both must be %zu x pairs", cosines.rows,
                       cosines.columns, sines.rows, sines.columns, rows);
    if (cosines.columns <= NK_MAX_HEAD_DEPTH / 2) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "cosines has %zu pairs, but the rotated depth is at most %d", cosines.columns,
                   NK_MAX_HEAD_DEPTH);
}

Status require_even(size_t depth) {
    if (depth % 2 == 0) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "the depth of x is %zu, which is odd: RoPE rotates pairs", depth);
}

Status run_rope(const Output &x, const Matrix &cosines, const Matrix &sines, const nk_rope_t &rope, const Call &call) {
    NK_TRY(require_grids(cosines, sines, x.rows));
    NK_TRY(Accesses().writes(x, "x").reads(cosines, "cosines").reads(sines, "sines").status());
    return rope::rotate(kernel_table(), x, cosines, sines, rope, call.execution);
}

Status typed_rope(nk_type_t type, void *data, size_t rows, size_t heads, size_t depth, size_t stride, const float *cos,
                  const float *sin) {
    Output x;
    Matrix cosines;
    Matrix sines;
    size_t columns = 0;
    NK_TRY(require_even(depth));
    NK_TRY(require_head_depth(depth, "depth"));
    NK_TRY(typed_columns(heads, depth, columns));
    NK_TRY(typed_output(data, type, rows, columns, stride, "x", x));
    NK_TRY(typed_matrix(cos, NK_TYPE_F32, rows, depth / 2, depth / 2 * sizeof(float), "cos", cosines));
    NK_TRY(typed_matrix(sin, NK_TYPE_F32, rows, depth / 2, depth / 2 * sizeof(float), "sin", sines));
    return run_rope(x, cosines, sines, {0, heads, NK_PAIRING_SPLIT_HALF, 0, 0}, Call());
}

bool is_positive(double value) { return std::isfinite(value) && value > 0; }

} // namespace

nk_status_t nk_rope(const nk_output_t *x, const nk_matrix_t *cosines, const nk_matrix_t *sines, const nk_rope_t *rope,
                    const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Output rotated;
        Matrix cosine_grid;
        Matrix sine_grid;
        nk_rope_t settings{};
        size_t depth = 0;
        NK_TRY(read_settings(rope, settings, "rope"));
        if (settings.pairing != NK_PAIRING_SPLIT_HALF && settings.pairing != NK_PAIRING_INTERLEAVED)
            return NK_FAIL(NK_ERROR_INVALID_OPTION, "rope->pairing is %d, which is no pairing", settings.pairing);
        NK_TRY(read_output(x, "x", rotated));
        if (kernel_table().rope->rotate[rotated.type][0] == nullptr)
            return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "x has type %s, but must have f32, bf16, f16 or e4m3",
                           type_label(rotated.type));
        NK_TRY(read_matrix_of(cosines, "cosines", NK_TYPE_F32, cosine_grid));
        NK_TRY(read_matrix_of(sines, "sines", NK_TYPE_F32, sine_grid));
        NK_TRY(depth_of(rotated.columns, settings.heads, "x", "rope->heads", depth));
        NK_TRY(require_even(depth));
        if (settings.heads != 0 && (settings.first > depth || 2 * cosine_grid.columns > depth - settings.first))
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "cosines has %zu pairs and rope->first is %zu, but x has depth %zu",
                           cosine_grid.columns, settings.first, depth);
        return run_rope(rotated, cosine_grid, sine_grid, settings, call);
    });
}

nk_status_t nk_rope_angles(const int64_t *positions, double base, const double *factors, double magnitude,
                           const nk_output_t *cosines, const nk_output_t *sines, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Output cosine_grid;
        Output sine_grid;
        NK_TRY(read_output_of(cosines, "cosines", NK_TYPE_F32, cosine_grid));
        NK_TRY(read_output_of(sines, "sines", NK_TYPE_F32, sine_grid));
        NK_TRY(require_grids(cosine_grid.read_only(), sine_grid.read_only(), cosine_grid.rows));
        Accesses accesses;
        accesses.writes(cosine_grid, "cosines").writes(sine_grid, "sines");
        accesses.reads(View::of_array(positions, cosine_grid.rows), "positions");
        NK_TRY(accesses.reads(View::of_array(factors, cosine_grid.columns), "factors").status());
        if (!is_positive(base))
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "base is %g, but must be finite and positive", base);
        if (!std::isfinite(magnitude))
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "magnitude is %g, but must be finite", magnitude);
        for (size_t pair = 0; pair < cosine_grid.columns && factors != nullptr; ++pair)
            if (const double factor = entry_of(factors, pair); !is_positive(factor))
                return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "factors[%zu] is %g, but must be finite and positive", pair,
                               factor);
        return rope::fill_angles({positions, base, factors, magnitude}, cosine_grid, sine_grid, call.execution);
    });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define NK_TYPED_ROPE(name, TYPE)                                                                                      \
    nk_status_t nk_attention_rope_##name(nk_##name##_t *x, size_t rows, size_t heads, size_t depth, size_t stride,     \
                                         const float *cos, const float *sin) {                                         \
        return typed_rope(NK_TYPE_##TYPE, x, rows, heads, depth, stride, cos, sin);                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)

NK_TYPED_ROPE(f32, F32)
NK_TYPED_ROPE(bf16, BF16)
NK_TYPED_ROPE(f16, F16)
NK_TYPED_ROPE(e4m3, E4M3)
