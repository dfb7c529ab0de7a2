// One call of a fused product, plain or grouped, after its arguments have been checked.
#pragma once

#include "ops/encoded/quantizer.hpp"

#include <nkernels/matmul.h>
#include <optional>
#include <span>

namespace nk::matmul {

struct Adapter {
    Matrix down; // [rank, depth]
    Matrix up;   // [columns, rank]
    float scale;
};

struct Layer {
    Matrix x;
    Matrix w;    // [experts x y.columns, depth]
    Matrix bias; // NK_TYPE_NONE where there is none
    Output y;
    nk_activation_t activation = NK_ACTIVATION_NONE;
    bool accumulates = false;
    nk_precision_t precision = NK_PRECISION_EXACT;
    bool rounds_to_bf16 = false;
    std::optional<encoded::Format> x_format;
    std::optional<encoded::Format> w_format;
    bool has_bank_scale = false; // whether all the experts share w_format's tensor scale
    std::span<const Adapter> adapters;
    const int32_t *adapter_ids = nullptr;
};

// The rows that meet one expert. Null lists stand for 0, 1, 2 and so on.
struct ExpertRows {
    size_t expert = 0;
    size_t rows = 0;
    const int64_t *x_rows = nullptr;
    const int64_t *y_rows = nullptr;
};

// Where finished values go: `output` begins at column `first_column` of the layer's.
struct Destination {
    Output output;
    size_t first_column = 0;
    bool accumulates = false;
};

} // namespace nk::matmul
