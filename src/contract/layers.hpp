// The kernels of the activations, on plain rows of f32 of any length and alignment.
#pragma once

#include "base/basics.hpp"

#include <nkernels/layers.h>

namespace nk {

inline constexpr size_t activation_count = NK_ACTIVATION_ATAN + 1;

// An element's result does not depend on its place or on its neighbours. `target` may be `row`.
using ActivateFunction = void (*)(const Byte *row, size_t count, Byte *target);

struct LayerKernels {
    ActivateFunction activate[activation_count];
};

} // namespace nk
