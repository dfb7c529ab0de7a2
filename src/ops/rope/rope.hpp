// Rotary position embedding, and the grids of its angles.
#pragma once

#include "contract/table.hpp"
#include "ops/matrix.hpp"
#include "runtime/work.hpp"

#include <nkernels/rope.h>

namespace nk::rope {

Status rotate(const KernelTable &table, const Output &x, const Matrix &cosines, const Matrix &sines,
              const nk_rope_t &rope, const Execution &execution);

struct Angles {
    const int64_t *positions;
    double base;
    const double *factors;
    double magnitude;
};

Status fill_angles(const Angles &angles, const Output &cosines, const Output &sines, const Execution &execution);

} // namespace nk::rope
