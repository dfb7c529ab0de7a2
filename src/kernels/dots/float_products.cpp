// Products of the types of 16 bits and more, on the f64 and f32 engines.
#include "kernels/dots/product.hpp"

namespace nk::NK_ISA {
namespace {

// Adds each compensated sum's error to its rounded part.
void settle_compensated(Byte *sums, size_t columns) {
    for (size_t at = 0; at < columns * sizeof(double); at += vector_bytes) {
        const auto sum = load<CompensatedEngine::Sum>(sums + 2 * at);
        // An infinite sum makes its error NaN.
        store(sums + at, is_nan(sum.error) ? sum.rounded : sum.rounded + sum.error);
    }
}

constexpr ProductKernel products[] = {
    make_product<F64Engine, NK_TYPE_F64, NK_TYPE_F64>(NK_TYPE_F64),
    make_product<CompensatedEngine, NK_TYPE_F64, NK_TYPE_F64>(NK_TYPE_F64, NK_FLAG_COMPENSATED, settle_compensated),
    make_product<F64Engine, NK_TYPE_F32, NK_TYPE_F64>(NK_TYPE_F64),
    make_product<F64Engine, NK_TYPE_F64, NK_TYPE_F32>(NK_TYPE_F64),
    make_product<F64Engine, NK_TYPE_F32, NK_TYPE_F32>(NK_TYPE_F64),
    make_product<F32Engine, NK_TYPE_F32, NK_TYPE_F32>(NK_TYPE_F32),
    make_product<F32Engine, NK_TYPE_BF16, NK_TYPE_BF16>(NK_TYPE_F32),
    make_product<F32Engine, NK_TYPE_F32, NK_TYPE_BF16>(NK_TYPE_F32),
    make_product<F32Engine, NK_TYPE_F16, NK_TYPE_F16>(NK_TYPE_F32),
    make_product<F32Engine, NK_TYPE_F32, NK_TYPE_F16>(NK_TYPE_F32),
};

} // namespace

extern constinit const KernelSet float_products = set_of(products);

} // namespace nk::NK_ISA
