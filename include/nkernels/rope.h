/* Rotary position embedding, in place: each pair (a, b) becomes (a cos - b sin, a sin + b cos).
 *
 * Every product and sum is rounded to f32, and the result once more to its type, so the bits are the same on every
 * path.
 *
 * The pairing must be the one for which the query and key weights were stored, and a wrong one gives no error. Llama's
 * weights from Hugging Face need split halves. Converting them to GGUF reorders their rows, so a GGUF file of the
 * architecture "llama" needs interleaved pairs.
 */
#ifndef NKERNELS_ROPE_H
#define NKERNELS_ROPE_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t nk_pairing_t;
enum {
    NK_PAIRING_SPLIT_HALF = 0, /* NeoX, and Llama from Hugging Face: of n pairs, pair i is the elements i and n + i */
    NK_PAIRING_INTERLEAVED = 1 /* Llama from a GGUF file: pair i is the elements 2i and 2i + 1 */
};

typedef struct nk_rope_t {
    size_t size; /* sizeof(nk_rope_t) */
    size_t heads;
    nk_pairing_t pairing;
    int32_t reserved; /* 0 */
    size_t first;     /* the element of each head at which the rotated part begins */
} nk_rope_t;

/* `x` is [rows, heads x depth] in f32, bf16, f16 or e4m3, such as a section of a fused QKV buffer. `cosines` and
 * `sines` are strided [rows, pairs] in f32, shared by the heads, with at most 512 pairs. The 2 x pairs elements from
 * `first` on rotate, and the rest of each head keeps its bits. An odd depth is NK_ERROR_SHAPE_MISMATCH.
 */
nk_status_t nk_rope(const nk_output_t *x, const nk_matrix_t *cosines, const nk_matrix_t *sines, const nk_rope_t *rope,
                    const nk_options_t *options);

/* Fills the f32 grids [rows, pairs] with `magnitude` times the cosine and the sine of
 *
 *     positions[row] base^(-i / pairs) / factors[i]
 *
 * computed in f64 and rounded once. Null positions are 0, 1, 2 and so on, and null factors are 1. The base and the
 * factors are finite and positive, and the magnitude is finite; anything else is NK_ERROR_OUT_OF_RANGE.
 */
nk_status_t nk_rope_angles(const int64_t *positions, double base, const double *factors, double magnitude,
                           const nk_output_t *cosines, const nk_output_t *sines, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
