/* What a model needs between its products: activations, normalization, gating and routing.
 *
 * Inputs are strided matrices of any type, and outputs are f32, bf16 or f16. Everything is computed in f32 (a norm's
 * sums in f64), row by row, so a row's bits do not depend on the others. An output may be exactly an input of its type
 * and shape. NaN stays NaN.
 */
#ifndef NKERNELS_LAYERS_H
#define NKERNELS_LAYERS_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t nk_activation_t;
enum {
    NK_ACTIVATION_NONE = 0,
    NK_ACTIVATION_RELU = 1,
    NK_ACTIVATION_GELU = 2, /* with erf */
    NK_ACTIVATION_GELU_TANH = 3,
    NK_ACTIVATION_SILU = 4,
    NK_ACTIVATION_SIGMOID = 5,
    NK_ACTIVATION_TANH = 6,
    NK_ACTIVATION_SOFTPLUS = 7,
    NK_ACTIVATION_MISH = 8,
    NK_ACTIVATION_LOG_SIGMOID = 9,
    NK_ACTIVATION_ELU = 10, /* alpha is 1 */
    NK_ACTIVATION_SOFTSIGN = 11,
    NK_ACTIVATION_HARD_SIGMOID = 12, /* x / 6 + 1 / 2, within [0, 1] */
    NK_ACTIVATION_HARD_SWISH = 13,
    NK_ACTIVATION_EXP = 14,
    NK_ACTIVATION_LOG = 15,
    NK_ACTIVATION_SQRT = 16,
    NK_ACTIVATION_RSQRT = 17,
    NK_ACTIVATION_RECIPROCAL = 18,
    NK_ACTIVATION_NEG = 19,
    NK_ACTIVATION_ABS = 20,
    NK_ACTIVATION_SIGN = 21,
    NK_ACTIVATION_ERF = 22,
    NK_ACTIVATION_FLOOR = 23,
    NK_ACTIVATION_CEIL = 24,
    NK_ACTIVATION_ROUND = 25, /* ties to even */
    NK_ACTIVATION_SIN = 26,
    NK_ACTIVATION_COS = 27,
    NK_ACTIVATION_TAN = 28,
    NK_ACTIVATION_ATAN = 29
};

/* The activation's name, such as "gelu_tanh" or "none", or null for a number that is none of them. */
const char *nk_activation_name(nk_activation_t activation);

/* y = activation(x), with the bits that nk_matmul's own activation gives. */
nk_status_t nk_activate(nk_activation_t activation, const nk_matrix_t *x, const nk_output_t *y,
                        const nk_options_t *options);

/* y = activation(gate) x up, element by element. */
nk_status_t nk_gated(nk_activation_t activation, const nk_matrix_t *gate, const nk_matrix_t *up, const nk_output_t *y,
                     const nk_options_t *options);

/* y = g sigmoid(alpha g) (u + offset), where g is `gate` cut off above `limit`, and u is `up` kept within +-limit.
 * gpt-oss has an alpha of 1.702, a limit of 7 and an offset of 1. `alpha` is finite and positive, `limit` is positive
 * and may be infinite, and `offset` is finite. Here and in nk_gated, it is fast for `gate` and `up` to be the even and
 * the odd columns of one matrix.
 */
nk_status_t nk_clamped_swiglu(const nk_matrix_t *gate, const nk_matrix_t *up, float alpha, float limit, float offset,
                              const nk_output_t *y, const nk_options_t *options);

/* The spline (KAN) activation. `x` is [rows, channels] and `coefficients` [channels, knots]. With a step h of
 * (grid_max - grid_min) / (knots - 1), or 1 for one knot, y is the sum over g of
 * coefficients[channel][g] exp(-((x - grid_min - g h) / h)^2). The grid's ends are finite, and for several knots
 * differ.
 */
nk_status_t nk_spline(const nk_matrix_t *x, const nk_matrix_t *coefficients, float grid_min, float grid_max,
                      const nk_output_t *y, const nk_options_t *options);

/* y = x / sqrt(mean of x^2 + epsilon) x weight, for each of the `heads` equal sections of a row; 1 for whole rows.
 * `weight` is null, or one row as long as a section or as a row of `x`. `epsilon` is finite and not negative.
 */
nk_status_t nk_rms_norm(const nk_matrix_t *x, size_t heads, const nk_matrix_t *weight, float epsilon,
                        const nk_output_t *y, const nk_options_t *options);

typedef int32_t nk_norm_kind_t;
enum {
    NK_NORM_LAYER = 0,  /* y = (x - mean) / sqrt(variance + epsilon) x weight + bias; the variance divides by n */
    NK_NORM_RMS = 1,    /* y = x / sqrt(mean of x^2 + epsilon) x weight + bias, with the bits of nk_rms_norm */
    NK_NORM_SOFTMAX = 2 /* y = exp(x) / sum of exp(x), or zeros if every x is -infinity; no epsilon, weight or bias */
};

typedef struct nk_norm_t {
    size_t size; /* sizeof(nk_norm_t) */
    nk_norm_kind_t kind;
    float epsilon; /* finite and not negative; where the root is then 0, so is the quotient */
    size_t heads;  /* the equal sections of a row, each of which is normalized on its own; 0 counts as 1 */

    /* Each is null, or one row as long as a section or as a row of `x`. */
    const nk_matrix_t *weight;
    const nk_matrix_t *bias;

    /* Null, or a matrix of the shape of `x` that is first added to it, in f32. For a softmax it is an additive mask. */
    const nk_matrix_t *residual;
    /* Null, or where x + residual is written too; it needs a residual. `y` comes from the sum before that is rounded to
     * this type. `sum` and `y` may each be exactly `x` or `residual`, but share no memory with each other.
     */
    const nk_output_t *sum;
} nk_norm_t;

/* Layer norm, RMSNorm or the softmax of each row of `x`. Null `norm` is one whose fields are zero. */
nk_status_t nk_normalize(const nk_matrix_t *x, const nk_norm_t *norm, const nk_output_t *y,
                         const nk_options_t *options);

/* The router of a mixture of experts: the softmax of each row of `logits`, [rows, experts], and its k largest in
 * order, with ties to the lower id and NaN last. `ids` is i32 and `weights` f32, both [rows, k], with k at most the
 * experts. Flags: NK_FLAG_RENORMALIZE.
 */
nk_status_t nk_route(const nk_matrix_t *logits, const nk_output_t *ids, const nk_output_t *weights,
                     const nk_options_t *options);

typedef struct nk_router_t {
    size_t size;             /* sizeof(nk_router_t) */
    const nk_matrix_t *bias; /* null, or [1, experts] */

    /* The experts form this many equal groups of consecutive ids; 0 counts as 1. A group is worth the sum of its two
     * largest merits, or its only one. Just the experts of the `chosen_groups` best groups can be chosen; 0 is all.
     */
    size_t groups;
    size_t chosen_groups;

    float scale;      /* multiplies the weights last; finite, and a zero of either sign counts as 1 */
    int32_t reserved; /* 0 */
} nk_router_t;

/* The router of DeepSeek-V3 and GLM. An expert's merit is sigmoid(logit) + bias. The k experts of the largest merits
 * are chosen in order, with ties to the lower id and NaN last, and their weights are their sigmoids without the bias.
 * Null `router` is one whose fields are zero. The rest is as for nk_route. Flags: NK_FLAG_RENORMALIZE.
 */
nk_status_t nk_route_sigmoid(const nk_matrix_t *logits, const nk_router_t *router, const nk_output_t *ids,
                             const nk_output_t *weights, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
