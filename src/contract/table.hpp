// The kernel table: for each job, the best record that this CPU supports.
#pragma once

#include "contract/kernels.hpp"
#include "contract/tuning.hpp"

#include <span>

namespace nk {

struct KernelTable : FamilyKernels {
    static constexpr size_t max_products = 12; // for one type of right operand

    const char *path = nullptr;
    Tuning tuning;
    const ProductKernel *products[type_count][max_products] = {};
    size_t product_counts[type_count] = {};
    const ElementKernel *elements[type_count] = {};
    const AttentionKernel *attention[type_count][2] = {}; // by cache type, then by AttentionKernel::rounds

    [[nodiscard]] std::span<const ProductKernel *const> products_against(nk_type_t right) const {
        return {products[right], product_counts[right]};
    }

    [[nodiscard]] const ProductKernel *product(nk_type_t left, nk_type_t right, nk_type_t result,
                                               nk_flags_t flags) const {
        for (const ProductKernel *kernel : products_against(right))
            if (kernel->left == left && kernel->result == result && kernel->flags == flags) return kernel;
        return nullptr;
    }

    [[nodiscard]] bool has_bf16_engine() const {
        const ProductKernel &kernel = *product(NK_TYPE_BF16, NK_TYPE_BF16, NK_TYPE_F32, 0);
        return kernel.unit_bytes >> kernel.unit_shift == sizeof(uint16_t); // the f32 engine widens its left rows
    }

    [[nodiscard]] TransposeFunction transpose(size_t element_bytes) const {
        return transposes->by_size[__builtin_ctzll(element_bytes)];
    }
};

} // namespace nk
