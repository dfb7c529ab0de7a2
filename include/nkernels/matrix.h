/* Element types, and the descriptors through which general calls read and write matrices.
 *
 * A descriptor borrows memory for one call: the library keeps no pointer. No address or stride needs any alignment,
 * and a matrix without elements may have a null `data`.
 */
#ifndef NKERNELS_MATRIX_H
#define NKERNELS_MATRIX_H

#include <nkernels/options.h>
#include <nkernels/status.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t nk_type_t;
enum {
    NK_TYPE_NONE = 0,
    NK_TYPE_F64 = 1,
    NK_TYPE_F32 = 2,
    NK_TYPE_BF16 = 3,
    NK_TYPE_F16 = 4,
    NK_TYPE_I8 = 5,
    NK_TYPE_U8 = 6,
    NK_TYPE_I32 = 7, /* results, pivots and sorting */
    NK_TYPE_U32 = 8, /* results only */
    NK_TYPE_I64 = 9, /* ids, BLAS and sorting */
    NK_TYPE_E4M3 = 10,
    NK_TYPE_E5M2 = 11,
    NK_TYPE_E2M3 = 12, /* 6-bit codes take the low bits of a byte each; the other two are ignored */
    NK_TYPE_E3M2 = 13,
    NK_TYPE_E2M1 = 14, /* 4-bit and 1-bit elements fill a byte from its low end, and each row starts on a byte. */
    NK_TYPE_I4 = 15,   /* A row's spare bits are ignored when read and zero when written. Its elements must be */
    NK_TYPE_U4 = 16,   /* adjacent: column_stride is 0. */
    NK_TYPE_U1 = 17
};

typedef double nk_f64_t;
typedef float nk_f32_t;
typedef uint16_t nk_bf16_t; /* the bits of a bfloat16 */
typedef uint16_t nk_f16_t;  /* the bits of an IEEE binary16 */
typedef int8_t nk_i8_t;
typedef uint8_t nk_u8_t;
typedef int32_t nk_i32_t;
typedef uint32_t nk_u32_t;
typedef uint8_t nk_e4m3_t;
typedef uint8_t nk_e5m2_t;
typedef uint8_t nk_e2m3_t;
typedef uint8_t nk_e3m2_t;
typedef uint8_t nk_e2m1_t; /* two elements */
typedef uint8_t nk_i4_t;   /* two elements */
typedef uint8_t nk_u4_t;   /* two elements */
typedef uint8_t nk_u1_t;   /* eight elements */

/* The type's name, such as "bf16", or null for a number that is no type. Types are numbered from 1 without gaps. */
const char *nk_type_name(nk_type_t type);

/* The bits that one element takes in a row, or 0 for a number that is no type. */
size_t nk_type_bits(nk_type_t type);

typedef int32_t nk_storage_t;
enum {
    NK_STORAGE_STRIDED = 0, /* element (i, j) is at data + i * row_stride + j * column_stride */
    NK_STORAGE_PACKED = 1,  /* `data` is a pack; nk_packed_view fills in such a descriptor */
    NK_STORAGE_ENCODED = 2  /* `data` is an nk_encoded_t: see encoded.h */
};

/* A matrix to read, strided or packed. Products, distances, search and conversions take both.
 *
 * Strides are in bytes and may be negative. They must keep the elements apart; the stride of an axis of length 1 is
 * ignored. A transposed matrix is the same memory with the two extents and the two strides swapped.
 */
typedef struct nk_matrix_t {
    const void *data;
    nk_type_t type;
    nk_storage_t storage;
    size_t rows;
    size_t columns;
    ptrdiff_t row_stride;    /* ignored for a pack */
    ptrdiff_t column_stride; /* 0 means that a row's elements are adjacent; ignored for a pack */
    size_t first_row;        /* packed or encoded only: the matrix is their rows [first_row, first_row + rows) */
} nk_matrix_t;

/* A strided matrix to write. It must not share memory with an input of the same call. One shared byte is
 * NK_ERROR_OVERLAP. Matrices with gaps between their rows or elements may interleave, as the columns of one array do.
 */
typedef struct nk_output_t {
    void *data;
    nk_type_t type;
    int32_t reserved; /* 0 */
    size_t rows;
    size_t columns;
    ptrdiff_t row_stride;
    ptrdiff_t column_stride; /* 0 means that a row's elements are adjacent */
} nk_output_t;

/* Copies `source` into `target`, of the same shape, converting between any two element types. With a packed source
 * this reads rows back out of a pack.
 *
 * Equal types keep their bits. Otherwise each value is rounded once, to nearest with ties to even. Integers saturate
 * and take NaN as 0; bf16 and f16 overflow to infinity; a converted NaN is the type's positive quiet NaN.
 * The 8-, 6- and 4-bit floats saturate, except that e5m2 keeps an infinity; NaN becomes 0x7F in e4m3, 0x7E in e5m2 and
 * 0 in the others. A value becomes the bit 1 if it is above zero.
 */
nk_status_t nk_convert(const nk_matrix_t *source, const nk_output_t *target, const nk_options_t *options);

/* Row i of `target` becomes row ids[i] of `source`, converted as by nk_convert. `ids` has target->rows entries; one
 * outside [0, source->rows) is NK_ERROR_OUT_OF_RANGE.
 */
nk_status_t nk_gather_rows(const nk_matrix_t *source, const int64_t *ids, const nk_output_t *target,
                           const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
