// The kernels that quantize rows to scaled codes, and turn panels of such codes into f32.
#pragma once

#include "contract/panel.hpp"
#include "formats/small_float.hpp"

namespace nk {

// One stretch of a panel of codes. Integers become (code - zero) x scale, and floats code x scale x row scale.
struct CodeRun {
    const Byte *groups;
    size_t count; // of elements
    SmallFloat format;
    const Byte *scales; // [blocks][16] f32
    const Byte *zeros;  // likewise, or null
    size_t block;
    size_t first_block; // the elements that remain of the first
    const Byte *row_scales;
    Byte *floats; // [count][16]
};

using DecodeFunction = void (*)(const CodeRun &);

// Which values of a block count towards its largest magnitude.
enum class Side : uint8_t { both, positive, negative };

struct EncodedKernels {
    DecodeFunction decode[type_count]; // for codes of an element type
    DecodeFunction decode_any[2];      // for floats of run.format, in 4 bits and in 8
    DecodeFunction decode_powers;      // for the scale bytes of MX

    // The largest magnitude of each block of a row of f32. A NaN is passed over, or else is the result.
    void (*measure)(const Byte *row, size_t count, size_t block, Side side, bool keeps_nan, float *magnitudes);

    // Divides each block by its divisor, of which 0 makes all but NaN 0. With zeros, it rounds and then adds those.
    void (*divide)(const Byte *row, size_t count, size_t block, const float *divisors, const float *zeros,
                   Byte *target);

    // Rounds to a small float, in 4 bits and in 8. Both buffers have room for a multiple of 16 elements.
    void (*encode[2])(const Byte *row, size_t count, const SmallFloat &format, Byte *codes);
};

} // namespace nk
