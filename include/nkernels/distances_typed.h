/* Typed calls: nk_distances and nk_distances_symmetric for one metric and one element type, on the calling thread.
 *
 * They take the arguments of nk_dots_packed_T and nk_dots_symmetric_T, and the packs of nk_dots_pack_T.
 */
#ifndef NKERNELS_DISTANCES_TYPED_H
#define NKERNELS_DISTANCES_TYPED_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

nk_status_t nk_angulars_packed_f64(const nk_f64_t *a, const void *packed, nk_f64_t *c, size_t rows, size_t columns,
                                   size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_f64(const nk_f64_t *vectors, size_t count, size_t depth, size_t stride, nk_f64_t *c,
                                      size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_f64(const nk_f64_t *a, const void *packed, nk_f64_t *c, size_t rows, size_t columns,
                                     size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_f64(const nk_f64_t *vectors, size_t count, size_t depth, size_t stride, nk_f64_t *c,
                                        size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_f32(const nk_f32_t *a, const void *packed, nk_f64_t *c, size_t rows, size_t columns,
                                   size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_f32(const nk_f32_t *vectors, size_t count, size_t depth, size_t stride, nk_f64_t *c,
                                      size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_f32(const nk_f32_t *a, const void *packed, nk_f64_t *c, size_t rows, size_t columns,
                                     size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_f32(const nk_f32_t *vectors, size_t count, size_t depth, size_t stride, nk_f64_t *c,
                                        size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_bf16(const nk_bf16_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_bf16(const nk_bf16_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_bf16(const nk_bf16_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                      size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_bf16(const nk_bf16_t *vectors, size_t count, size_t depth, size_t stride,
                                         nk_f32_t *c, size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_f16(const nk_f16_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                   size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_f16(const nk_f16_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                      size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_f16(const nk_f16_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                     size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_f16(const nk_f16_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                        size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_i8(const nk_i8_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                  size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_i8(const nk_i8_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                     size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_i8(const nk_i8_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_i8(const nk_i8_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_u8(const nk_u8_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                  size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_u8(const nk_u8_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                     size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_u8(const nk_u8_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_u8(const nk_u8_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_e4m3(const nk_e4m3_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_e4m3(const nk_e4m3_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_e4m3(const nk_e4m3_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                      size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_e4m3(const nk_e4m3_t *vectors, size_t count, size_t depth, size_t stride,
                                         nk_f32_t *c, size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_e5m2(const nk_e5m2_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_e5m2(const nk_e5m2_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_e5m2(const nk_e5m2_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                      size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_e5m2(const nk_e5m2_t *vectors, size_t count, size_t depth, size_t stride,
                                         nk_f32_t *c, size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_e2m3(const nk_e2m3_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_e2m3(const nk_e2m3_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_e2m3(const nk_e2m3_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                      size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_e2m3(const nk_e2m3_t *vectors, size_t count, size_t depth, size_t stride,
                                         nk_f32_t *c, size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_e3m2(const nk_e3m2_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_e3m2(const nk_e3m2_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_e3m2(const nk_e3m2_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                      size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_e3m2(const nk_e3m2_t *vectors, size_t count, size_t depth, size_t stride,
                                         nk_f32_t *c, size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_e2m1(const nk_e2m1_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_e2m1(const nk_e2m1_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_e2m1(const nk_e2m1_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                      size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_e2m1(const nk_e2m1_t *vectors, size_t count, size_t depth, size_t stride,
                                         nk_f32_t *c, size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_i4(const nk_i4_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                  size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_i4(const nk_i4_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                     size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_i4(const nk_i4_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_i4(const nk_i4_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_angulars_packed_u4(const nk_u4_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                  size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_angulars_symmetric_u4(const nk_u4_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                     size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_euclideans_packed_u4(const nk_u4_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                    size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_euclideans_symmetric_u4(const nk_u4_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                       size_t c_stride, size_t rows_begin, size_t rows_end);

nk_status_t nk_hammings_packed_u1(const nk_u1_t *a, const void *packed, nk_u32_t *c, size_t rows, size_t columns,
                                  size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_hammings_symmetric_u1(const nk_u1_t *vectors, size_t count, size_t depth, size_t stride, nk_u32_t *c,
                                     size_t c_stride, size_t rows_begin, size_t rows_end);
nk_status_t nk_jaccards_packed_u1(const nk_u1_t *a, const void *packed, nk_f32_t *c, size_t rows, size_t columns,
                                  size_t depth, size_t a_stride, size_t c_stride);
nk_status_t nk_jaccards_symmetric_u1(const nk_u1_t *vectors, size_t count, size_t depth, size_t stride, nk_f32_t *c,
                                     size_t c_stride, size_t rows_begin, size_t rows_end);

#ifdef __cplusplus
}
#endif
#endif
