// Products with a right operand of 8 bits or fewer, summed in f32.
#include "kernels/dots/lookup_product.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_type_t right, nk_type_t left = NK_TYPE_F32>
constexpr ProductKernel on_f32() {
    return make_product<F32Engine, left, right>(NK_TYPE_F32);
}

template <nk_flags_t flags, class Bits>
constexpr ProductKernel with_bits() {
    if constexpr (has.lookup_bits != 0)
        return make_lookup_product<NK_TYPE_F32, flags>();
    else
        return make_product<F32Engine, NK_TYPE_F32, NK_TYPE_U1, 0, Bits>(NK_TYPE_F32, flags);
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
    with_bits<0, Codec<NK_TYPE_U1>>(),
    with_bits<NK_FLAG_SIGNED_BITS, SignedBits>(),
};

} // namespace

extern constinit const KernelSet narrow_products = set_of(products);

} // namespace nk::NK_ISA
