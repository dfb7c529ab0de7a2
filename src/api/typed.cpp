// The typed calls: one line each over the code of the general ones, stamped from the list of types at the end.
#include "api/arguments.hpp"
#include "api/products.hpp"
#include "dispatch/table.hpp"
#include "ops/pack/pack.hpp"

#include <nkernels/dots_typed.h>
#include <nkernels/pack.h>

using namespace nk;

namespace {

Status typed_pack(nk_type_t type, const void *b, size_t columns, size_t depth, size_t stride, void *packed,
                  Range window) {
    Matrix source;
    PackLayout layout;
    NK_TRY(typed_matrix(b, type, columns, depth, stride, "b", source));
    NK_TRY(require_pointer(packed, "packed"));
    NK_TRY(PackLayout::plan(type, columns, depth, columns, layout));
    NK_TRY(require_apart(bytes_output(packed, layout.bytes), "packed", source, "b"));
    return pack(kernel_table(), source, layout, window, static_cast<Byte *>(packed), Call().execution);
}

Status typed_product(nk_type_t type, nk_type_t result, const void *a, const void *packed, void *c, size_t rows,
                     size_t columns, size_t depth, size_t a_stride, size_t c_stride) {
    Matrix left;
    Output output;
    PackLayout layout;
    NK_TRY(PackLayout::read(packed, "packed", layout));
    if (layout.type != type)
        return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "packed is a pack of %s, not of %s", type_label(layout.type),
                       type_label(type));
    if (layout.rows != columns || layout.depth != depth)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "packed has %zu columns of depth %zu, not %zu of depth %zu",
                       layout.rows, layout.depth, columns, depth);
    NK_TRY(typed_matrix(a, type, rows, depth, a_stride, "a", left));
    NK_TRY(typed_output(c, result, rows, columns, c_stride, "c", output));
    return run_product(left, layout.matrix(packed, 0, columns), "packed", output, Call());
}

Status typed_symmetric(nk_type_t type, nk_type_t result, const void *vectors, size_t count, size_t depth, size_t stride,
                       void *c, size_t c_stride, Range window) {
    Matrix matrix;
    Output output;
    NK_TRY(typed_matrix(vectors, type, count, depth, stride, "vectors", matrix));
    NK_TRY(typed_output(c, result, count, count, c_stride, "c", output));
    return run_symmetric(matrix, output, window, Call());
}

} // namespace

nk_status_t nk_dots_packed_shape(const void *packed, size_t *columns, size_t *depth) {
    PackLayout layout;
    NK_TRY(PackLayout::read(packed, "packed", layout));
    NK_TRY(require_pointer(columns, "columns"));
    NK_TRY(require_pointer(depth, "depth"));
    *columns = layout.rows;
    *depth = layout.depth;
    return NK_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define NK_TYPED_DOTS(name, TYPE, result, RESULT)                                                                      \
    nk_status_t nk_dots_pack_size_##name(size_t columns, size_t depth, size_t *bytes) {                                \
        return nk_pack_size(NK_TYPE_##TYPE, columns, depth, bytes);                                                    \
    }                                                                                                                  \
    nk_status_t nk_dots_pack_##name(const nk_##name##_t *b, size_t columns, size_t depth, size_t b_stride,             \
                                    void *packed, size_t columns_begin, size_t columns_end) {                          \
        return typed_pack(NK_TYPE_##TYPE, b, columns, depth, b_stride, packed, {columns_begin, columns_end});          \
    }                                                                                                                  \
    nk_status_t nk_dots_packed_##name(const nk_##name##_t *a, const void *packed, nk_##result##_t *c, size_t rows,     \
                                      size_t columns, size_t depth, size_t a_stride, size_t c_stride) {                \
        return typed_product(NK_TYPE_##TYPE, NK_TYPE_##RESULT, a, packed, c, rows, columns, depth, a_stride,           \
                             c_stride);                                                                                \
    }                                                                                                                  \
    nk_status_t nk_dots_symmetric_##name(const nk_##name##_t *vectors, size_t count, size_t depth, size_t stride,      \
                                         nk_##result##_t *c, size_t c_stride, size_t rows_begin, size_t rows_end) {    \
        return typed_symmetric(NK_TYPE_##TYPE, NK_TYPE_##RESULT, vectors, count, depth, stride, c, c_stride,           \
                               {rows_begin, rows_end});                                                                \
    }
// NOLINTEND(bugprone-macro-parentheses)

NK_TYPED_DOTS(f64, F64, f64, F64)
NK_TYPED_DOTS(f32, F32, f64, F64)
NK_TYPED_DOTS(bf16, BF16, f32, F32)
NK_TYPED_DOTS(f16, F16, f32, F32)
NK_TYPED_DOTS(i8, I8, i32, I32)
NK_TYPED_DOTS(u8, U8, u32, U32)
