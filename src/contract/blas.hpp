// The BLAS kernels, which read matrices and vectors in place rather than from packs. Scalars are passed as doubles,
// whatever the element type.
#pragma once

#include "base/grid.hpp"

namespace nk {

// The value of Update::below that asks for every element.
inline constexpr ptrdiff_t whole_target = PTRDIFF_MAX / 2;

// One matrix product: target = alpha left right + beta target. Each sum adds its products in the order of depth, as the
// driver does, so the two give the same bits.
struct Update {
    ConstGrid left;  // [rows, depth]
    ConstGrid right; // [depth, columns]
    Grid target;
    size_t rows;
    size_t columns;
    size_t depth;
    double alpha = 1;
    double beta = 0; // if it is zero, the target is not read
    // For triangular results: an element more than this many rows below the diagonal may or may not be written.
    ptrdiff_t below = whole_target;
    // Plain rows that the sums start from instead of zero, if there are any. They may be the target's.
    Grid start = {};

    // How many rows, from the top, `below` asks for in the first `count` columns.
    [[nodiscard]] NK_INLINE size_t rows_of(size_t count) const {
        const ptrdiff_t end = static_cast<ptrdiff_t>(count) + below;
        return end < 0 ? 0 : smaller(rows, static_cast<size_t>(end));
    }
};

// For f32 or f64. Unless it says otherwise, a kernel needs plain rows.
struct BlasKernels {
    // `left` may have any strides. The columns of `right` are cut into strips that are strip_bytes wide and begin
    // `strip_stride` bytes apart.
    void (*multiply)(const Update &, size_t strip_stride);
    size_t strip_bytes;

    // target = alpha source + beta target, with the bits that `multiply` gives. The two may be the same.
    void (*combine)(ConstGrid source, Grid target, size_t rows, size_t columns, double alpha, double beta);

    // The dot product of each row with `vector`. Each lane keeps its own sums, so the order is not that of `multiply`.
    void (*dots)(ConstGrid matrix, size_t rows, size_t columns, const Byte *vector, double *results);

    double (*largest_magnitude)(ConstGrid matrix, size_t rows, size_t columns); // NaN if any is not finite
    void (*exchange)(Byte *a, Byte *b, size_t count);                           // swaps `count` elements
};

// The result is (alpha source + beta target) / 2^shift, rounded toward zero. If `adds`, the old target is added to it.
struct IntegerFactors {
    int64_t alpha;
    int64_t beta;
    int shift;
    bool adds;
};

// The forms in which engines take integers and give their sums.
enum EngineForm : uint8_t {
    byte_form, // i8 operands and i32 sums
    real_form, // f64 operands and sums
    word_form, // i64 operands that fit i32, and i64 sums
};

// A piece of an integer too wide to multiply exactly: `bits` bits of its magnitude from bit `shift` on, with its sign.
struct Limb {
    int shift;
    int bits;
};

// On plain rows of i64. Arithmetic wraps around, so callers bound the operands first.
struct IntegerBlasKernels {
    uint64_t (*largest_magnitude)(const Byte *row, size_t count);
    void (*to_bytes)(const Byte *row, size_t count, Byte *target);
    void (*to_reals)(const Byte *row, size_t count, Limb limb, Byte *target);
    // Adds terms x 2^shift to the i64 sums. It is indexed by the EngineForm of the terms; `count` is a multiple of 16.
    void (*accumulate[3])(const Byte *terms, size_t count, int shift, Byte *sums);
    void (*combine)(const Byte *source, size_t count, const IntegerFactors &, Byte *target);

    // Also sets `bound` to a number between the largest magnitude in `row` and twice that.
    int64_t (*dot)(const Byte *row, const Byte *vector, size_t count, uint64_t &bound);
};

} // namespace nk
