/* Matrix products and convolutions of 8-bit integers, requantized to 8 bits:
 *
 *     sum = bias + sum of (x - x_zero) (w - w_zero)          in i32, exactly
 *     y = clamp(round(f32(sum) x multiplier) + y_zero)       to the range of y's type; the product is f32
 *
 * `x`, `w` and `y` are each i8 or u8. The results are the same on every path. A depth at which those types, zero points
 * and biases could overflow the sum is NK_ERROR_DEPTH_OVERFLOW. Ties round away from zero. Flags: NK_FLAG_TIES_TO_EVEN.
 */
#ifndef NKERNELS_Q_MATMUL_H
#define NKERNELS_Q_MATMUL_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A zero point outside its type's range, and a multiplier that is not finite, are NK_ERROR_OUT_OF_RANGE. */
typedef struct nk_requantization_t {
    size_t size; /* sizeof(nk_requantization_t) */
    int32_t x_zero;
    int32_t w_zero;
    int32_t y_zero;
    int32_t reserved;    /* 0 */
    const int32_t *bias; /* null, or one for each column or output channel */
    const float *multipliers;
    size_t multiplier_count; /* 1, or one for each column or output channel */
} nk_requantization_t;

/* `x` is [rows, depth] and `w` [columns, depth], each strided or packed. Writes `y`, [rows, columns]. */
nk_status_t nk_q_matmul(const nk_matrix_t *x, const nk_matrix_t *w, const nk_requantization_t *requantization,
                        const nk_output_t *y, const nk_options_t *options);

typedef int32_t nk_image_order_t;
enum { NK_ORDER_NCHW = 0, NK_ORDER_NHWC = 1 };

/* A batch of images, or a bank of filters: [outputs, channels of a group, height, width]. No extent is 0 but the batch
 * of images, and each is below 2^31.
 */
typedef struct nk_images_t {
    void *data; /* written only as the output of a convolution */
    nk_type_t type;
    nk_image_order_t order; /* of dense memory, which is what four strides of 0 mean */
    size_t extents[4];      /* batch, channels, height and width, whatever the order */
    ptrdiff_t strides[4];   /* in bytes, for those four. They may be negative, and must keep the elements apart */
} nk_images_t;

/* Packs filters once, for any images of groups x extents[1] channels. The groups must divide the outputs. The pack's
 * kind is NK_PACK_FILTERS; it can be sealed and saved. The first call gives the bytes that the second needs and writes.
 * Packing takes an executor, but no parts.
 */
nk_status_t nk_q_conv2d_pack_size(const nk_images_t *filters, size_t groups, size_t *bytes);
nk_status_t nk_q_conv2d_pack(const nk_images_t *filters, size_t groups, void *packed, size_t bytes,
                             const nk_options_t *options);

/* The type and the extents of a pack's filters, with null data, and its groups. */
nk_status_t nk_q_conv2d_packed_shape(const void *packed, nk_images_t *filters, size_t *groups);

/* Input row = output row x stride + tap x dilation - padding before; and likewise for columns. Padding equals x_zero.
 */
typedef struct nk_convolution_t {
    size_t size;         /* sizeof(nk_convolution_t) */
    size_t strides[2];   /* down and across; 0 is NK_ERROR_OUT_OF_RANGE, as is anything here from 2^31 on */
    size_t dilations[2]; /* likewise */
    size_t padding[4];   /* top, left, bottom and right */
} nk_convolution_t;

/* The extents of the output; each list has the four of an nk_images_t. Here and below, null `convolution` is strides
 * and dilations of 1 without padding. Channels that do not match the groups, and a window larger than the padded input,
 * are NK_ERROR_SHAPE_MISMATCH.
 */
nk_status_t nk_q_conv2d_shape(const size_t *x_extents, const size_t *filter_extents, size_t groups,
                              const nk_convolution_t *convolution, size_t *y_extents);

/* Convolves `x` with packed filters into `y`, which has the extents of nk_q_conv2d_shape. They may differ in their
 * order. They must not share memory; where their strides leave gaps, only their first bytes are examined. Scratch holds
 * one tile's window and patches, whatever the image's size.
 */
nk_status_t nk_q_conv2d(const nk_images_t *x, const void *packed, const nk_convolution_t *convolution,
                        const nk_requantization_t *requantization, const nk_images_t *y, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
