// The two ways into gemm, which the general and the typed calls share: a short one for small products, and the long
// one.
#pragma once

#include "contract/blas.hpp"
#include "dispatch/table.hpp"
#include "ops/blas/blas.hpp"

namespace nk {

// The long way, with the arguments of nk_blas_gemm.
Status check_and_multiply(const void *alpha, const nk_tensor_t *a, const nk_tensor_t *b, const void *beta,
                          const nk_output_tensor_t *c, const nk_options_t *options);

// The most rows, columns and depth of a small product. Its three matrices about fit the first-level cache, and a second
// thread would gain nothing.
inline constexpr size_t short_extent = 64;

struct UncheckedRows {
    const void *data;
    size_t rows;
    size_t columns;
    size_t stride;

    [[nodiscard]] bool is_small(size_t size) const {
        return data != nullptr && rows - 1 < short_extent && columns - 1 < short_extent &&
               (stride >= columns * size || rows == 1) && stride <= UINT32_MAX;
    }
    [[nodiscard]] bool is_before(const UncheckedRows &other, size_t size) const {
        return reinterpret_cast<uintptr_t>(data) + (rows - 1) * stride + columns * size <=
               reinterpret_cast<uintptr_t>(other.data);
    }
    [[nodiscard]] Grid grid(size_t size) const {
        return {static_cast<Byte *>(const_cast<void *>(data)), as_stride(stride), as_stride(size)};
    }
};

// A small product takes less time than the checks that can explain any mistake. So one whose arguments are plainly
// right goes straight to the kernel, and any other, right or wrong, the long way.
NK_INLINE bool multiply_if_small(nk_type_t type, const void *alpha, const UncheckedRows &a, const UncheckedRows &b,
                                 const void *beta, const UncheckedRows &c) {
    const size_t size = type == NK_TYPE_F32 ? 4 : 8;
    if ((type != NK_TYPE_F32 && type != NK_TYPE_F64) || !a.is_small(size) || !b.is_small(size) || !c.is_small(size) ||
        a.columns != b.rows || a.rows != c.rows || b.columns != c.columns ||
        !(c.is_before(a, size) || a.is_before(c, size)) || !(c.is_before(b, size) || b.is_before(c, size)))
        return false;
    const FloatModeScope mode;
    const BlasKernels &kernels = kernel_table().blas[type == NK_TYPE_F32];
    kernels.multiply({.left = a.grid(size).read_only(),
                      .right = b.grid(size).read_only(),
                      .target = c.grid(size),
                      .rows = c.rows,
                      .columns = c.columns,
                      .depth = a.columns,
                      .alpha = blas::real_or(type, alpha, 1),
                      .beta = blas::real_or(type, beta, 0)},
                     kernels.strip_bytes);
    return true;
}

} // namespace nk
