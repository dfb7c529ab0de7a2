/* Encoded matrices: GGUF blocks, scaled small floats, affine integers and codebooks, used as they are stored.
 *
 * Such a matrix is an nk_matrix_t of type f32 whose storage is NK_STORAGE_ENCODED and whose `data` points to an
 * nk_encoded_t, or the nk_packed_view of an encoded pack. As with a pack, it is the rows from `first_row` on. It stands
 * for its values, each rounded to f32 after every multiplication below. nk_convert and nk_gather_rows dequantize it,
 * nk_pack makes a plain pack of it, and nk_matmul and nk_grouped_matmul take it as either operand. Other calls refuse
 * it.
 */
#ifndef NKERNELS_ENCODED_H
#define NKERNELS_ENCODED_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t nk_encoding_t;
enum {
    NK_ENCODING_GGUF = 1,    /* `code` is an nk_gguf_t */
    NK_ENCODING_SCALED = 2,  /* code x scale x global scale; `code` is an nk_small_float_t */
    NK_ENCODING_AFFINE = 3,  /* (code - zero) x scale; `code` is NK_TYPE_I4, _U4, _I8 or _U8 */
    NK_ENCODING_CODEBOOK = 4 /* element p of a row is codebook[index[p / d]][p % d] */
};

/* The numbers are those of GGUF files. Any other is NK_ERROR_UNSUPPORTED_TYPE, with its name if it has one. The query
 * and key weights of a GGUF Llama are stored for interleaved pairs, unlike those from Hugging Face: see rope.h.
 */
typedef int32_t nk_gguf_t;
enum {
    NK_GGUF_F32 = 0,
    NK_GGUF_F16 = 1,
    NK_GGUF_Q4_0 = 2,
    NK_GGUF_Q4_1 = 3,
    NK_GGUF_Q5_0 = 6,
    NK_GGUF_Q5_1 = 7,
    NK_GGUF_Q8_0 = 8,
    NK_GGUF_Q2_K = 10,
    NK_GGUF_Q3_K = 11,
    NK_GGUF_Q4_K = 12,
    NK_GGUF_Q5_K = 13,
    NK_GGUF_Q6_K = 14,
    NK_GGUF_IQ2_XXS = 16,
    NK_GGUF_IQ2_XS = 17,
    NK_GGUF_IQ3_XXS = 18,
    NK_GGUF_IQ1_S = 19,
    NK_GGUF_IQ4_NL = 20,
    NK_GGUF_IQ3_S = 21,
    NK_GGUF_IQ2_S = 22,
    NK_GGUF_IQ4_XS = 23,
    NK_GGUF_IQ1_M = 29,
    NK_GGUF_BF16 = 30,
    NK_GGUF_TQ1_0 = 34,
    NK_GGUF_TQ2_0 = 35,
    NK_GGUF_MXFP4 = 39,
    NK_GGUF_NVFP4 = 40,
    NK_GGUF_Q1_0 = 41,
    NK_GGUF_Q2_0 = 42,
    NK_GGUF_F8_E4M3 = 43
};

typedef struct nk_gguf_info_t {
    size_t size;      /* sizeof(nk_gguf_info_t), set by the caller */
    const char *name; /* such as "Q4_K"; it lives as long as the library */
    size_t block_elements;
    size_t block_bytes;
    size_t left_block; /* in which NK_PRECISION_INT8 rounds left rows: 32 or 256, or 0 for the four plain types */
} nk_gguf_info_t;

/* Describes the blocks of a GGUF type. */
nk_status_t nk_gguf_info(nk_gguf_t type, nk_gguf_info_t *info);

/* The type that has the name which nk_gguf_info gives. Any other is NK_ERROR_UNSUPPORTED_TYPE. */
nk_status_t nk_gguf_type(const char *name, nk_gguf_t *type);

typedef int32_t nk_small_float_t;
enum {
    NK_FLOAT_E4M3 = 1,
    NK_FLOAT_E5M2 = 2,
    NK_FLOAT_E4M3FNUZ = 3,
    NK_FLOAT_E5M2FNUZ = 4,
    NK_FLOAT_E2M3 = 5,
    NK_FLOAT_E3M2 = 6,
    NK_FLOAT_E2M1 = 7,
    NK_FLOAT_CUSTOM = 8 /* every code is finite */
};

/* Below, amax is the largest magnitude that is not NaN, and max the format's largest value. A ratio below the range of
 * f32 becomes the least scale above 0. For finite values, a scale under which max would overflow f32 is lowered to fit.
 */
typedef int32_t nk_scaling_t;
enum {
    NK_SCALING_NONE = 0,
    NK_SCALING_TENSOR = 1, /* f32: amax / max, or 1 if amax is 0 */
    NK_SCALING_ROW = 2,    /* the same for each row */
    NK_SCALING_MX = 3,     /* byte b is 2^(b - 127), and 0xFF NaN: floor(log2 amax) - floor(log2 max), within +-127 */
    NK_SCALING_MX_CEILING = 4, /* the same bytes, but ceil(log2(amax / max)), with which nothing saturates */
    NK_SCALING_NVFP4 = 5 /* e4m3(amax / max / g), under an f32 global scale g: amax / (448 max), or 1 if amax is 0 */
};

/* The usual blocks, in elements. */
enum { NK_MX_BLOCK = 32, NK_NVFP4_BLOCK = 16 };

/* Fields that do not apply to the encoding are 0. */
typedef struct nk_format_t {
    size_t size; /* sizeof(nk_format_t) */
    nk_encoding_t encoding;
    int32_t code;
    nk_scaling_t scaling;

    /* NK_FLOAT_CUSTOM has 1 exponent bit or more, and at most 7 bits beside its sign. Its bias is
     * 2^(exponent_bits - 1) - 1 + bias_offset, and must keep every magnitude but 0 between 2^-100 and 2^101.
     */
    int32_t exponent_bits;
    int32_t mantissa_bits;
    int32_t bias_offset;

    /* The elements that share a scale, of any number; 0 means NK_MX_BLOCK, NK_NVFP4_BLOCK or, for affine integers, a
     * whole row. Blocks restart on each row, and the last may be short.
     */
    size_t block;

    float global_scale; /* quantizing to NVFP4 only: g, finite and positive, or 0 to compute it */
    int32_t reserved;   /* 0 */
} nk_format_t;

/* The parts are strided matrices, and null where they do not apply. For a matrix of [rows, depth]:
 *
 *              codes                                scales                          others
 *   GGUF       u8 [rows, bytes of a row], or one
 *              row of all the bytes; bytes adjacent
 *   scaled     [rows, depth], any type of 4 bits    tensor: f32 [slabs, 1]          NVFP4: optional global_scales,
 *              if the codes fit that, else of 8     row: f32 [rows, 1]              f32 [slabs, 1]
 *                                                   MX, NVFP4: [rows, blocks],
 *                                                   any type of 8 bits
 *   affine     [rows, depth], of type `code`        [rows, blocks], 8 bits or more  optional zeros, like the scales
 *   codebook   u8 [rows, depth / d]                                                 codebook [entries, d], which may be
 *                                                                                   packed or encoded
 *
 * Of a type that is given by its width, only the width counts. `slabs` divides the rows: it is 1, or the experts of a
 * bank that each have a scale. A codebook's entries and d are at most 256.
 */
typedef struct nk_encoded_t {
    size_t size; /* sizeof(nk_encoded_t) */
    size_t rows; /* all that the parts hold */
    const nk_format_t *format;
    const nk_matrix_t *codes;
    const nk_matrix_t *scales;
    const nk_matrix_t *zeros;
    const nk_matrix_t *global_scales;
    const nk_matrix_t *codebook;
} nk_encoded_t;

/* Writes the parts of a scaled, affine or GGUF matrix, shaped as above; affine scales and zeros are f32. Parts that do
 * not apply are null. Takes an executor and a progress callback. The results are the same on every path.
 *
 * Scaled: a value is divided by its scale in f32 and takes the nearest code, a tie the even one. It saturates, except
 * that e5m2 keeps an infinity; but an infinity spoils every value that shares a computed scale with it. A zero block or
 * scale gives zero codes. NaN takes the format's NaN; if there is none, its scale becomes NaN, and without scaling the
 * code 0. For NVFP4 with null global_scales and no given g, g is 1.
 *
 * Affine: with null zeros, which only i4 and i8 allow, the scale is amax over 7 or 127. With zeros, the scale spreads
 * the codes over the block's range widened to include 0, and the zero is the integer code nearest to 0. A scale of 0
 * becomes 1, one that would overflow a code is lowered, and that of a block with NaN or an infinity becomes NaN.
 *
 * GGUF: only Q8_0 and Q4_0, with the bytes of the gguf Python package. Their scales are f16, so a block with NaN, an
 * infinity, or a magnitude from 65,520 x 127 (Q8_0) or 65,520 x 8 (Q4_0) on has no finite values. The
 * source may instead be encoded, if it has the GGUF block type of `format`, whichever that is. Its blocks are then
 * copied unchanged, which is how a pack gives back the bytes of its file.
 */
nk_status_t nk_quantize(const nk_matrix_t *source, const nk_format_t *format, const nk_output_t *codes,
                        const nk_output_t *scales, const nk_output_t *zeros, const nk_output_t *global_scales,
                        const nk_options_t *options);

/* An encoded pack holds the same codes and scales in panels, which is faster. Its kind is NK_PACK_ENCODED; it can be
 * sealed, saved and viewed, but not edited. `source` has NK_STORAGE_ENCODED. GGUF's F32, F16, BF16 and F8_E4M3 make
 * a plain pack. The first call gives the bytes that the second needs and writes.
 */
nk_status_t nk_encoded_pack_size(const nk_matrix_t *source, size_t *bytes);
nk_status_t nk_encoded_pack(const nk_matrix_t *source, void *packed, size_t bytes, const nk_options_t *options);

/* The format of an encoded pack, with its block filled in: for a codebook d, and 0 without block scales or for GGUF.
 * The caller sets format->size. */
nk_status_t nk_packed_format(const void *packed, nk_format_t *format);

#ifdef __cplusplus
}
#endif
#endif
