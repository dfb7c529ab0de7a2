/* Typed calls: nk_pack, nk_dots and nk_dots_symmetric for one element type, on the calling thread.
 *
 * B is [columns, depth] and C = A x B^T. Depth counts elements, and strides bytes. A window [begin, end) has its end
 * clipped to the extent, and is empty if it begins at or after its end. Windows may run in any order, or at once.
 *
 * nk_dots_pack_size_T   The bytes that nk_dots_pack_T needs.
 * nk_dots_pack_T        Packs a window of B's rows; `b` and `packed` are always the whole matrix and the whole pack.
 *                       The pack is complete when the windows have covered [0, columns). The window with row 0 writes
 *                       the header (any window, if there are no rows), and the one with the last row the padding.
 * nk_dots_packed_T      C, [rows, columns], from A, [rows, depth], and a pack of just that type, columns and depth.
 * nk_dots_symmetric_T   A window of the rows of V x V^T, from the diagonal on; `c` is always the whole matrix.
 */
#ifndef NKERNELS_DOTS_TYPED_H
#define NKERNELS_DOTS_TYPED_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The shape of the B that a pack holds. */
nk_status_t nk_dots_packed_shape(const void *packed, size_t *columns, size_t *depth);

nk_status_t nk_dots_pack_size_f64(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_f64(const nk_f64_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                             size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_f64(const nk_f64_t *a, const void *packed, nk_f64_t *c, size_t rows, size_t columns,
                               size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_f64(const nk_f64_t *vectors, size_t count, size_t depth, size_t stride, nk_f64_t *c,
                                  size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_f32(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_f32(const nk_f32_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                             size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_f32(const nk_f32_t *a, const void *packed, nk_f64_t *c, size_t rows, size_t columns,
                               size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_f32(const nk_f32_t *vectors, size_t count, size_t depth, size_t stride, nk_f64_t *c,
                                  size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_bf16(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_bf16(const nk_bf16_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                              size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_bf16(const nk_bf16_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_bf16(const nk_bf16_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                   size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_f16(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_f16(const nk_f16_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                             size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_f16(const nk_f16_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                               size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_f16(const nk_f16_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                  size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_i8(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_i8(const nk_i8_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                            size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_i8(const nk_i8_t *a, const void *packed, nk_i32_t *c, size_t rows, size_t columns,
                              size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_i8(const nk_i8_t *vectors, size_t count, size_t depth, size_t stride, nk_i32_t *c,
                                 size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_u8(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_u8(const nk_u8_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                            size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_u8(const nk_u8_t *a, const void *packed, nk_u32_t *c, size_t rows, size_t columns,
                              size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_u8(const nk_u8_t *vectors, size_t count, size_t depth, size_t stride, nk_u32_t *c,
                                 size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_e4m3(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_e4m3(const nk_e4m3_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                              size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_e4m3(const nk_e4m3_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_e4m3(const nk_e4m3_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                   size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_e5m2(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_e5m2(const nk_e5m2_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                              size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_e5m2(const nk_e5m2_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_e5m2(const nk_e5m2_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                   size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_e2m3(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_e2m3(const nk_e2m3_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                              size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_e2m3(const nk_e2m3_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_e2m3(const nk_e2m3_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                   size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_e3m2(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_e3m2(const nk_e3m2_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                              size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_e3m2(const nk_e3m2_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_e3m2(const nk_e3m2_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                   size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_e2m1(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_e2m1(const nk_e2m1_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                              size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_e2m1(const nk_e2m1_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_e2m1(const nk_e2m1_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                   size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_i4(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_i4(const nk_i4_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                            size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_i4(const nk_i4_t *a, const void *packed, nk_i32_t *c, size_t rows, size_t columns,
                              size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_i4(const nk_i4_t *vectors, size_t count, size_t depth, size_t stride, nk_i32_t *c,
                                 size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_u4(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_u4(const nk_u4_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                            size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_u4(const nk_u4_t *a, const void *packed, nk_u32_t *c, size_t rows, size_t columns,
                              size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_u4(const nk_u4_t *vectors, size_t count, size_t depth, size_t stride, nk_u32_t *c,
                                 size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_dots_pack_size_u1(size_t columns, size_t depth, size_t *bytes);
nk_status_t nk_dots_pack_u1(const nk_u1_t *b, size_t columns, size_t depth, size_t b_stride, void *packed,
                            size_t columns_begin, size_t columns_end);
nk_status_t nk_dots_packed_u1(const nk_u1_t *a, const void *packed, nk_u32_t *c, size_t rows, size_t columns,
                              size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_dots_symmetric_u1(const nk_u1_t *vectors, size_t count, size_t depth, size_t stride, nk_u32_t *c,
                                 size_t c_stride, size_t rows_begin, size_t rows_end);

#ifdef __cplusplus
}
#endif
#endif
