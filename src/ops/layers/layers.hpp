// The layer operations, on operands that have been checked. They keep pieces of rows on the stack. Only the
// router may need scratch.
#pragma once

#include "contract/layers.hpp"
#include "contract/table.hpp"
#include "ops/matrix.hpp"
#include "runtime/work.hpp"

namespace nk::layers {

// y = activation(x), times `up` unless that is null.
Status activate(const KernelTable &table, nk_activation_t activation, const Matrix &x, const Matrix *up,
                const Output &y, const Execution &execution);

struct Spline {
    Matrix coefficients;
    double origin = 0;
    double step = 1;
};

Status apply_spline(const KernelTable &table, const Matrix &x, const Spline &spline, const Output &y,
                    const Execution &execution);

struct RmsNorm {
    size_t depth = 0;               // of a section
    const Matrix *weight = nullptr; // one row, as long as a section or as a row of x
    double epsilon = 0;
};

Status rms_norm(const KernelTable &table, const Matrix &x, const RmsNorm &norm, const Output &y,
                const Execution &execution);

Status route(const KernelTable &table, const Matrix &logits, bool renormalizes, const Output &ids,
             const Output &weights, const Execution &execution);

} // namespace nk::layers
