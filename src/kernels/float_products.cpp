// Products on the f64 and f32 engines.
#include "kernels/product.hpp"

namespace nk::NK_ISA {
namespace {

constexpr ProductKernel products[] = {
    make_product<F64Engine, NK_TYPE_F64, NK_TYPE_F64>(NK_TYPE_F64),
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
