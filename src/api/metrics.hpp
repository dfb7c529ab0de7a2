// Which types go together under a metric, and the kernel that computes their dot products.
#pragma once

#include "base/status.hpp"
#include "ops/dots/plan.hpp"

#include <nkernels/distances.h>

namespace nk {

// The flags that choose among kernels of the same types.
inline constexpr nk_flags_t kernel_flags = NK_FLAG_COMPENSATED | NK_FLAG_SIGNED_BITS;

// What the arguments of a product are called in messages.
struct Names {
    const char *left;
    const char *right;
    const char *result;
};

Status require_metric(nk_metric_t metric);

// The result type of nk_result_type.
Status default_result(nk_metric_t metric, nk_type_t left, nk_type_t right, const Names &names, nk_type_t &result);

// Checks the depths and the types of a product whose results have the type `result`.
Status find_kernel(nk_metric_t metric, const Matrix &left, const Matrix &right, nk_type_t result, nk_flags_t flags,
                   const Names &names, const ProductKernel *&kernel);

} // namespace nk
