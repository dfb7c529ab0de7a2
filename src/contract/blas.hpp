// Kernels on matrices and vectors that are read where they lie. Scalars travel as doubles, whatever the type.
#pragma once

#include "base/grid.hpp"

namespace nk {

inline constexpr ptrdiff_t whole_target = PTRDIFF_MAX / 2;

// target = alpha left right + beta target, where each sum runs from zero in the order of depth, as in the driver.
struct Update {
    ConstGrid left;  // [rows, depth]
    ConstGrid right; // [depth, columns]
    Grid target;
    size_t rows;
    size_t columns;
    size_t depth;
    double alpha = 1;
    double beta = 0;                // zero does not read the target
    ptrdiff_t below = whole_target; // what lies more rows than this below the diagonal may be written or not
    Grid start = {};                // plain rows that the sums start from instead, which may be the target's

    // The rows that are wanted of the first `count` columns.
    [[nodiscard]] NK_INLINE size_t rows_of(size_t count) const {
        const ptrdiff_t end = static_cast<ptrdiff_t>(count) + below;
        return end < 0 ? 0 : smaller(rows, static_cast<size_t>(end));
    }
};

// For f32 or f64. Unless it says otherwise, a kernel needs plain rows.
struct BlasKernels {
    // `left` may have any strides. `right` goes in strips of strip_bytes, which begin `strip_stride` bytes apart.
    void (*multiply)(const Update &, size_t strip_stride);
    size_t strip_bytes;

    // target = alpha source + beta target, with the bits that `multiply` gives. The two may be the same.
    void (*combine)(ConstGrid source, Grid target, size_t rows, size_t columns, double alpha, double beta);

    // The dot product of each row with `vector`, summed in stripes of lanes.
    void (*dots)(ConstGrid matrix, size_t rows, size_t columns, const Byte *vector, double *results);

    double (*largest_magnitude)(ConstGrid matrix, size_t rows, size_t columns); // NaN if any is not finite
    void (*exchange)(Byte *a, Byte *b, size_t count);
};

// (alpha source + beta target) / 2^shift toward zero, plus the target if `adds`.
struct IntegerFactors {
    int64_t alpha;
    int64_t beta;
    int shift;
    bool adds;
};

// The forms in which engines take integers and give their sums.
enum EngineForm : uint8_t { byte_form, real_form, word_form }; // i8 and i32; f64; i64 with operands that fit i32

// Some bits of each magnitude, with the sign of the whole.
struct Limb {
    int shift;
    int bits;
};

// On plain rows of i64. Arithmetic wraps around, so callers bound the operands first.
struct IntegerBlasKernels {
    uint64_t (*largest_magnitude)(const Byte *row, size_t count);
    void (*to_bytes)(const Byte *row, size_t count, Byte *target);
    void (*to_reals)(const Byte *row, size_t count, Limb limb, Byte *target);
    void (*accumulate[3])(const Byte *terms, size_t count, int shift, Byte *sums); // by form; `count` in whole panels
    void (*combine)(const Byte *source, size_t count, const IntegerFactors &, Byte *target);

    // Also gives a number that no magnitude in `row` exceeds, and that is at most twice the largest.
    int64_t (*dot)(const Byte *row, const Byte *vector, size_t count, uint64_t &bound);
};

} // namespace nk
