// Sums of squared differences. They are ordinary product kernels whose engine subtracts and squares. Left types that
// are not listed are converted to f32 or f64 first.
#include "kernels/dots/product.hpp"

namespace nk::NK_ISA {
namespace {

template <class Engine, nk_type_t left, nk_type_t right>
constexpr ProductKernel wide() {
    return make_product<DifferenceEngine<Engine>, left, right>(
        std::is_same_v<Engine, F64Engine> ? NK_TYPE_F64 : NK_TYPE_F32, differences_flag);
}

// Narrow types need differences too rarely to deserve tiles that decode them, so they are always staged as f32.
template <nk_type_t right>
constexpr ProductKernel narrow() {
    using Reader = Decoder<F32Engine, right, Codec<right>>;
    ProductKernel kernel =
        describe_product<F32Engine, NK_TYPE_F32, right, LeftRows<F32Engine, NK_TYPE_F32, Reader::steps>>(
            NK_TYPE_F32, differences_flag);
    add_staging<DifferenceEngine<F32Engine>>(kernel, stage<F32Engine, Reader>, Reader::steps, 0);
    return kernel;
}

constexpr ProductKernel products[] = {
    wide<F64Engine, NK_TYPE_F64, NK_TYPE_F64>(),
    wide<F64Engine, NK_TYPE_F64, NK_TYPE_F32>(),
    wide<F64Engine, NK_TYPE_F32, NK_TYPE_F32>(),
    wide<F32Engine, NK_TYPE_F32, NK_TYPE_F32>(),
    wide<F32Engine, NK_TYPE_F32, NK_TYPE_BF16>(),
    wide<F32Engine, NK_TYPE_BF16, NK_TYPE_BF16>(),
    wide<F32Engine, NK_TYPE_F32, NK_TYPE_F16>(),
    wide<F32Engine, NK_TYPE_F16, NK_TYPE_F16>(),
    narrow<NK_TYPE_I8>(),
    narrow<NK_TYPE_U8>(),
    narrow<NK_TYPE_E4M3>(),
    narrow<NK_TYPE_E5M2>(),
    narrow<NK_TYPE_E2M3>(),
    narrow<NK_TYPE_E3M2>(),
    narrow<NK_TYPE_E2M1>(),
    narrow<NK_TYPE_I4>(),
    narrow<NK_TYPE_U4>(),
    narrow<NK_TYPE_U1>(),
};

} // namespace

extern constinit const KernelSet difference_products = set_of(products);

} // namespace nk::NK_ISA
