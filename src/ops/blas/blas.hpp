// The operations of BLAS, once for f32 and f64 and once for i64.
#pragma once

#include "contract/table.hpp"
#include "ops/tensor.hpp"
#include "runtime/work.hpp"

namespace nk::blas {

struct Blas {
    const KernelTable &table;
    const Execution &execution;
    nk_type_t type;
    const void *alpha = nullptr; // one element, or null for one
    const void *beta = nullptr;  // likewise, or null for zero
};

inline double real_or(nk_type_t type, const void *element, double otherwise) {
    return element == nullptr ? otherwise : type == NK_TYPE_F32 ? load<float>(element) : load<double>(element);
}

struct Gemm {
    Batch batch;
    Stack a;
    Stack b;
    Stack c;
};

struct BlasOperations {
    Status (*gemm)(const Blas &, const Gemm &);
    Status (*gemv)(const Blas &, const Dense &a, const Dense &x, const Dense &y);
    Status (*dot)(const Blas &, const Dense &x, const Dense &y, void *result);
    Status (*scale)(const Blas &, const Dense &x, bool adds, const Dense &y); // y = alpha x, plus y if `adds`
};

extern const BlasOperations real_blas;
extern const BlasOperations integer_blas;

} // namespace nk::blas
