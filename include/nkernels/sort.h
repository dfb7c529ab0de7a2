/* Stable sorting of f32, f64, i32 and i64 along one axis of a tensor.
 *
 * Equal elements keep their order, in either direction. -0 equals +0, and all NaNs are equal and above +infinity.
 * `axis` counts from 0, or from -1 at the last axis; one that the tensor lacks is NK_ERROR_OUT_OF_RANGE. The output has
 * the shape of `source`. These calls take options->workspace, and are not made in parts. Flags: NK_FLAG_DESCENDING.
 */
#ifndef NKERNELS_SORT_H
#define NKERNELS_SORT_H

#include <nkernels/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `sorted` has the type of `source`, and may be exactly `source`. Elements keep their bits. */
nk_status_t nk_sort(const nk_tensor_t *source, int32_t axis, const nk_output_tensor_t *sorted,
                    const nk_options_t *options);

/* `indices` is i64, and gets the positions along the axis from which nk_sort would take its elements. */
nk_status_t nk_argsort(const nk_tensor_t *source, int32_t axis, const nk_output_tensor_t *indices,
                       const nk_options_t *options);

/* The options->workspace_size with which either call allocates nothing: for each thread, about four times the bytes of
 * the elements along the axis, and up to 1.3 MiB of counts. Only the type and the shape of `source` are read.
 */
nk_status_t nk_sort_workspace_size(const nk_tensor_t *source, int32_t axis, const nk_options_t *options, size_t *bytes);

#ifdef __cplusplus
}
#endif
#endif
