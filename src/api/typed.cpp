// The typed calls: one line each over the code of the general ones, stamped from the list of types at the end.
#include "api/arguments.hpp"
#include "api/products.hpp"
#include "dispatch/table.hpp"
#include "ops/pack/pack.hpp"

#include <nkernels/distances_typed.h>
#include <nkernels/dots_typed.h>
#include <nkernels/pack.h>

using namespace nk;

namespace {

Status typed_pack(nk_type_t type, const void *b, size_t columns, size_t depth, size_t stride, void *packed,
                  Range window) {
    Matrix source;
    pack::PackLayout layout;
    NK_TRY(typed_matrix(b, type, columns, depth, stride, "b", source));
    NK_TRY(require_pointer(packed, "packed"));
    NK_TRY(pack::PackLayout::plan(type, columns, depth, columns, layout));
    NK_TRY(Accesses().writes(View(packed, layout.bytes), "packed").reads(source, "b").status());
    return pack::pack(kernel_table(), source, layout, window, static_cast<Byte *>(packed), Call().execution);
}

Status typed_product(nk_metric_t metric, nk_type_t type, nk_type_t result, const void *a, const void *packed, void *c,
                     size_t rows, size_t columns, size_t depth, size_t a_stride, size_t c_stride) {
    Matrix left;
    Output output;
    pack::PackLayout layout;
    NK_TRY(pack::PackLayout::read(packed, "packed", layout));
    if (layout.type != type)
        return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "packed is a pack of %s, not of %s", type_label(layout.type),
                       type_label(type));
    if (layout.rows != columns || layout.depth != depth)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "packed has %zu columns of depth %zu, not %zu of depth %zu",
                       layout.rows, layout.depth, columns, depth);
    NK_TRY(typed_matrix(a, type, rows, depth, a_stride, "a", left));
    NK_TRY(typed_output(c, result, rows, columns, c_stride, "c", output));
    return run_product(metric, left, layout.matrix(packed, 0, columns), "packed", output, Call());
}

Status typed_symmetric(nk_metric_t metric, nk_type_t type, nk_type_t result, const void *vectors, size_t count,
                       size_t depth, size_t stride, void *c, size_t c_stride, Range window) {
    Matrix matrix;
    Output output;
    NK_TRY(typed_matrix(vectors, type, count, depth, stride, "vectors", matrix));
    NK_TRY(typed_output(c, result, count, count, c_stride, "c", output));
    return run_symmetric(metric, matrix, output, window, Call());
}

} // namespace

nk_status_t nk_dots_packed_shape(const void *packed, size_t *columns, size_t *depth) {
    pack::PackLayout layout;
    NK_TRY(pack::PackLayout::read(packed, "packed", layout));
    NK_TRY(require_pointer(columns, "columns"));
    NK_TRY(require_pointer(depth, "depth"));
    *columns = layout.rows;
    *depth = layout.depth;
    return NK_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define NK_TYPED_METRIC(family, METRIC, name, TYPE, result, RESULT)                                                    \
    nk_status_t nk_##family##_packed_##name(const nk_##name##_t *a, const void *packed, nk_##result##_t *c,            \
                                            size_t rows, size_t columns, size_t depth, size_t a_stride,                \
                                            size_t c_stride) {                                                         \
        return typed_product(NK_METRIC_##METRIC, NK_TYPE_##TYPE, NK_TYPE_##RESULT, a, packed, c, rows, columns, depth, \
                             a_stride, c_stride);                                                                      \
    }                                                                                                                  \
    nk_status_t nk_##family##_symmetric_##name(const nk_##name##_t *vectors, size_t count, size_t depth,               \
                                               size_t stride, nk_##result##_t *c, size_t c_stride, size_t rows_begin,  \
                                               size_t rows_end) {                                                      \
        return typed_symmetric(NK_METRIC_##METRIC, NK_TYPE_##TYPE, NK_TYPE_##RESULT, vectors, count, depth, stride, c, \
                               c_stride, {rows_begin, rows_end});                                                      \
    }

#define NK_TYPED_DOTS(name, TYPE, dot, DOT_TYPE)                                                                       \
    nk_status_t nk_dots_pack_size_##name(size_t columns, size_t depth, size_t *bytes) {                                \
        return nk_pack_size(NK_TYPE_##TYPE, columns, depth, bytes);                                                    \
    }                                                                                                                  \
    nk_status_t nk_dots_pack_##name(const nk_##name##_t *b, size_t columns, size_t depth, size_t b_stride,             \
                                    void *packed, size_t columns_begin, size_t columns_end) {                          \
        return typed_pack(NK_TYPE_##TYPE, b, columns, depth, b_stride, packed, {columns_begin, columns_end});          \
    }                                                                                                                  \
    NK_TYPED_METRIC(dots, DOT, name, TYPE, dot, DOT_TYPE)

#define NK_TYPED_NUMBERS(name, TYPE, dot, DOT_TYPE, distance, DISTANCE_TYPE)                                           \
    NK_TYPED_DOTS(name, TYPE, dot, DOT_TYPE)                                                                           \
    NK_TYPED_METRIC(angulars, ANGULAR, name, TYPE, distance, DISTANCE_TYPE)                                            \
    NK_TYPED_METRIC(euclideans, EUCLIDEAN, name, TYPE, distance, DISTANCE_TYPE)
// NOLINTEND(bugprone-macro-parentheses)

NK_TYPED_NUMBERS(f64, F64, f64, F64, f64, F64)
NK_TYPED_NUMBERS(f32, F32, f64, F64, f64, F64)
NK_TYPED_NUMBERS(bf16, BF16, f32, F32, f32, F32)
NK_TYPED_NUMBERS(f16, F16, f32, F32, f32, F32)
NK_TYPED_NUMBERS(e4m3, E4M3, f32, F32, f32, F32)
NK_TYPED_NUMBERS(e5m2, E5M2, f32, F32, f32, F32)
NK_TYPED_NUMBERS(e2m3, E2M3, f32, F32, f32, F32)
NK_TYPED_NUMBERS(e3m2, E3M2, f32, F32, f32, F32)
NK_TYPED_NUMBERS(e2m1, E2M1, f32, F32, f32, F32)
NK_TYPED_NUMBERS(i8, I8, i32, I32, f32, F32)
NK_TYPED_NUMBERS(u8, U8, u32, U32, f32, F32)
NK_TYPED_NUMBERS(i4, I4, i32, I32, f32, F32)
NK_TYPED_NUMBERS(u4, U4, u32, U32, f32, F32)
NK_TYPED_DOTS(u1, U1, u32, U32)
NK_TYPED_METRIC(hammings, HAMMING, u1, U1, u32, U32)
NK_TYPED_METRIC(jaccards, JACCARD, u1, U1, f32, F32)
