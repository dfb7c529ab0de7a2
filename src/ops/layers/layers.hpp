// The layer operations, on operands that have been checked. They keep pieces of rows on the stack. Only the
// routers and the softmax may need scratch.
#pragma once

#include "contract/layers.hpp"
#include "contract/table.hpp"
#include "ops/matrix.hpp"
#include "runtime/work.hpp"

namespace nk::layers {

Status activate(const KernelTable &table, nk_activation_t activation, const Matrix &x, const Output &y,
                const Execution &execution);

// The operands of a gated activation, which all have one shape.
struct Gating {
    Matrix gate;
    Matrix up;
    Output y;
};

Status apply_gate(const KernelTable &table, nk_activation_t activation, const Gating &gating,
                  const Execution &execution);
Status apply_swiglu(const KernelTable &table, Swiglu swiglu, const Gating &gating, const Execution &execution);

struct Spline {
    Matrix coefficients;
    double origin = 0;
    double step = 1;
};

Status apply_spline(const KernelTable &table, const Matrix &x, const Spline &spline, const Output &y,
                    const Execution &execution);

// The operands of an operation on equal sections of rows, which all have one shape.
struct Sections {
    Matrix x;
    Output y;
    size_t depth = 0;                 // of a section
    const Matrix *residual = nullptr; // is added to x
    const Output *sum = nullptr;      // receives x + residual
};

struct Norm {
    bool centers = false; // true for layer norm, and false for RMSNorm
    double epsilon = 0;
    const Matrix *weight = nullptr; // one row, as long as a section or as a row of x
    const Matrix *bias = nullptr;   // likewise
};

Status normalize(const KernelTable &table, const Sections &sections, const Norm &norm, const Execution &execution);
Status softmax(const KernelTable &table, const Sections &sections, const Execution &execution);

Status route(const KernelTable &table, const Matrix &logits, bool renormalizes, const Output &ids,
             const Output &weights, const Execution &execution);

struct SigmoidRouter {
    const Matrix *bias = nullptr;
    size_t groups = 1;
    size_t chosen_groups = 1;
    double scale = 1;
    bool renormalizes = false;
};

Status route_sigmoid(const KernelTable &table, const Matrix &logits, const SigmoidRouter &router, const Output &ids,
                     const Output &weights, const Execution &execution);

} // namespace nk::layers
