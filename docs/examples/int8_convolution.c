/* Packs int8 weights straight from a blocked layout and multiplies by them, then convolves a small image. Both results
 * are checked against plain loops.
 */
#include "require.h"

#include <math.h>
#include <nkernels/nkernels.h>

enum { OUTPUTS = 32, INPUTS = 27, BLOCK = 16, CHANNELS = 3, SIDE = 8, TAPS = 3, RESULT_SIDE = SIDE - TAPS + 1 };
enum { X_ZERO = 128 };

static const float multiplier = 1.0F / 512;
static const nk_requantization_t requantization = {
    .size = sizeof requantization, .x_zero = X_ZERO, .multipliers = &multiplier, .multiplier_count = 1};

static uint8_t image[CHANNELS][SIDE][SIDE];
static int8_t blocked[OUTPUTS / BLOCK][INPUTS][BLOCK]; /* as another library might have saved its weights */

static int weight(int output, int input) { return blocked[output / BLOCK][input][output % BLOCK]; }

static void check(int8_t result, int32_t sum) {
    if ((float)result == fminf(fmaxf(roundf((float)sum * multiplier), -128), 127)) return;
    fprintf(stderr, "the sum %d gave %d\n", (int)sum, result);
    exit(EXIT_FAILURE);
}

/* The weights as a matrix [outputs, inputs] whose outputs are split into blocks. */
static nk_box_t describe_weights(nk_layout_t *layout) {
    static const size_t extents[] = {OUTPUTS, INPUTS};
    layout->size = sizeof *layout;
    require(nk_layout_init(layout, 2));
    require(nk_layout_add_axis(layout, 0, OUTPUTS));
    require(nk_layout_add_axis(layout, 1, INPUTS));
    require(nk_layout_split(layout, 0, BLOCK));
    return (nk_box_t){.size = sizeof(nk_box_t),
                      .layout = layout,
                      .data = blocked,
                      .bytes = sizeof blocked,
                      .type = NK_TYPE_I8,
                      .extents = extents};
}

static void multiply(const nk_box_t *weights) {
    size_t bytes = 0;
    require(nk_pack_size(NK_TYPE_I8, OUTPUTS, INPUTS, &bytes));
    void *packed = allocate(bytes, 1);
    require(nk_layout_pack(weights, 1, NK_TYPE_I8, 0, packed, bytes, NULL));

    const uint8_t *row = (const uint8_t *)image;
    int8_t results[OUTPUTS];
    const nk_matrix_t x = {.data = row, .type = NK_TYPE_U8, .rows = 1, .columns = INPUTS};
    const nk_output_t y = {.data = results, .type = NK_TYPE_I8, .rows = 1, .columns = OUTPUTS};
    nk_matrix_t w;
    require(nk_packed_view(packed, &w));
    require(nk_q_matmul(&x, &w, &requantization, &y, NULL));
    free(packed);

    for (int output = 0; output < OUTPUTS; ++output) {
        int32_t sum = 0;
        for (int input = 0; input < INPUTS; ++input) sum += (row[input] - X_ZERO) * weight(output, input);
        check(results[output], sum);
    }
}

/* The same weights as 3 x 3 filters of three channels, from an NCHW image to an NHWC one. */
static void convolve(const nk_box_t *weights) {
    int8_t plain[OUTPUTS][INPUTS];
    const nk_output_t rows = {
        .data = plain, .type = NK_TYPE_I8, .rows = OUTPUTS, .columns = INPUTS, .row_stride = sizeof plain[0]};
    require(nk_layout_gather(weights, &rows, NULL));

    const nk_images_t filters = {plain, NK_TYPE_I8, NK_ORDER_NCHW, {OUTPUTS, CHANNELS, TAPS, TAPS}, {0}};
    size_t bytes = 0;
    require(nk_q_conv2d_pack_size(&filters, 1, &bytes));
    void *packed = allocate(bytes, 1);
    require(nk_q_conv2d_pack(&filters, 1, packed, bytes, NULL));

    int8_t results[RESULT_SIDE][RESULT_SIDE][OUTPUTS];
    const nk_images_t x = {image, NK_TYPE_U8, NK_ORDER_NCHW, {1, CHANNELS, SIDE, SIDE}, {0}};
    nk_images_t y = {results, NK_TYPE_I8, NK_ORDER_NHWC, {0}, {0}};
    require(nk_q_conv2d_shape(x.extents, filters.extents, 1, NULL, y.extents));
    require(nk_q_conv2d(&x, packed, NULL, &requantization, &y, NULL));
    free(packed);

    for (int pixel = 0; pixel < RESULT_SIDE * RESULT_SIDE; ++pixel) {
        const int top = pixel / RESULT_SIDE, left = pixel % RESULT_SIDE;
        for (int output = 0; output < OUTPUTS; ++output) {
            int32_t sum = 0;
            for (int tap = 0; tap < INPUTS; ++tap) {
                const int value = image[tap / (TAPS * TAPS)][top + tap / TAPS % TAPS][left + tap % TAPS];
                sum += (value - X_ZERO) * weight(output, tap);
            }
            check(results[top][left][output], sum);
        }
    }
}

int main(void) {
    for (size_t at = 0; at < sizeof image; ++at) ((uint8_t *)image)[at] = (uint8_t)(at * at % 251);
    for (size_t at = 0; at < sizeof blocked; ++at) ((int8_t *)blocked)[at] = (int8_t)((int)(at * 37 % 241) - 120);

    nk_layout_t layout;
    const nk_box_t weights = describe_weights(&layout);
    multiply(&weights);
    convolve(&weights);
    puts("the product and the convolution equal the plain loops");
    return EXIT_SUCCESS;
}
