// The kernels of rotary position embedding.
#pragma once

#include "formats/element.hpp"

namespace nk {

// Rotates `pairs` pairs in each of `heads` heads of one plain row, in place.
using RotateFunction = void (*)(Byte *row, size_t heads, size_t head_bytes, size_t pairs, const Byte *cosines,
                                const Byte *sines);

struct RopeKernels {
    RotateFunction rotate[type_count][2]; // by type and nk_pairing_t; null for a type that is not offered
};

} // namespace nk
