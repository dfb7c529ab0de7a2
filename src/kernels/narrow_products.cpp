// Products with a right operand of 8 bits or fewer, on the f32 engine.
#include "kernels/product.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_type_t right, nk_type_t left = NK_TYPE_F32>
constexpr ProductKernel on_f32() {
    return make_product<F32Engine, left, right>(NK_TYPE_F32);
}

constexpr ProductKernel products[] = {
    on_f32<NK_TYPE_E4M3, NK_TYPE_E4M3>(),
    on_f32<NK_TYPE_E5M2, NK_TYPE_E5M2>(),
    on_f32<NK_TYPE_E3M2, NK_TYPE_E3M2>(),
    on_f32<NK_TYPE_I8>(),
    on_f32<NK_TYPE_U8>(),
    on_f32<NK_TYPE_E4M3>(),
    on_f32<NK_TYPE_E5M2>(),
    on_f32<NK_TYPE_E2M3>(),
    on_f32<NK_TYPE_E3M2>(),
    on_f32<NK_TYPE_E2M1>(),
    on_f32<NK_TYPE_I4>(),
    on_f32<NK_TYPE_U4>(),
    on_f32<NK_TYPE_U1>(),
    make_product<F32Engine, NK_TYPE_F32, NK_TYPE_U1, 0, SignedBits>(NK_TYPE_F32, NK_FLAG_SIGNED_BITS),
};

} // namespace

extern constinit const KernelSet narrow_products = set_of(products);

} // namespace nk::NK_ISA
