// The kernels that quantize rows to scaled codes, turn panels of such codes into f32, and multiply them by one row.
#pragma once

#include "contract/kernels.hpp"
#include "formats/small_float.hpp"

namespace nk {

// Asks for part of the depth of one panel of codes to be decoded to f32. Integers become (code - zero) x scale, and
// floats become code x scale x row scale.
struct DecodeJob {
    const Byte *groups;
    size_t count;           // the elements to decode of each row
    SmallFloat format;      // read only by decode_any
    const Byte *scales;     // [blocks][16] f32
    const Byte *zeros;      // likewise, or null
    size_t block;           // the elements that share a scale
    size_t first_block;     // the elements that share the first scale, since the job may start inside a block
    const Byte *row_scales; // [16] f32, for float codes
    Byte *floats;           // the result: [count][16] f32
};

using DecodeFunction = void (*)(const DecodeJob &);

// How the scales of blocks are stored.
enum class ScaleType : uint8_t { none, f32, e8m0, e4m3 };

// A piece of the depth of up to four panels of scaled or affine codes.
struct CodePiece {
    struct Panel {
        const Byte *codes;
        const Byte *scales;     // the groups of a panel of ScaleType
        const Byte *zeros;      // [blocks][16] f32, or null
        const Byte *row_scales; // [16] f32
    };
    Panel panels[max_strip_panels];
    size_t count;   // the elements of each row
    size_t block;   // the elements that share a scale
    size_t skipped; // the elements before the piece that `scales` and `zeros` also cover
    ScaleType scale_type;
    bool has_row_scales; // whether they may differ from 1
    SmallFloat format;   // for codes that are no element type
};

// Adds the products of a row of f32 with each row of the four panels to `sums`, with the bits that decoding them first
// would give. The piece starts at a whole lane, and so does each block.
using RowProductFunction = void (*)(const CodePiece &, const Byte *row, Byte *sums);

// Which values of a block count towards its largest magnitude.
enum class Side : uint8_t { both, positive, negative };

struct EncodedKernels {
    DecodeFunction decode[type_count]; // for codes of an element type
    DecodeFunction decode_any[2];      // for floats of job.format, in 4 bits and in 8
    DecodeFunction decode_powers;      // for the E8M0 scales of the MX formats, which are powers of two
    RowProductFunction multiply_row[type_count];
    RowProductFunction multiply_row_any[2];

    // The largest magnitude of each block of a row of f32. A NaN is the result if `keeps_nan`, and is otherwise
    // ignored.
    void (*measure)(const Byte *row, size_t count, size_t block, Side side, bool keeps_nan, float *magnitudes);

    // Divides each block by its divisor. A divisor of 0 gives 0 for everything but NaN. If `zeros` is not null, each
    // quotient is rounded to an integer and the block's zero point is added.
    void (*divide)(const Byte *row, size_t count, size_t block, const float *divisors, const float *zeros,
                   Byte *target);

    // Does all the steps of rounding a row to i8 without zero points, in one pass. `block` is a multiple of 16 that
    // divides `count`. Returns false, and leaves the results unspecified, if a block needs more care: if its largest
    // magnitude is not finite, or is near either end of the range of f32 without being 0.
    bool (*round_to_i8)(const Byte *row, size_t count, size_t block, float *scales, Byte *codes);

    // Write whole blocks of 32 elements as GGUF stores them.
    void (*make_q8_0)(const Byte *row, size_t blocks, Byte *target);
    void (*make_q4_0)(const Byte *row, size_t blocks, Byte *target);

    // Rounds to a small float: entry 0 writes 4-bit codes and entry 1 bytes. Both buffers must have room for `count`
    // rounded up to a multiple of 16.
    void (*encode[2])(const Byte *row, size_t count, const SmallFloat &format, Byte *codes);
};

} // namespace nk
