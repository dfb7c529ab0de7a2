// Products on the bf16 engine, for instruction sets that have one.
#include "kernels/dots/product.hpp"

namespace nk::NK_ISA {
namespace {

static_assert(has.bf16_pairs);

constexpr ProductKernel products[] = {
    make_product<Bf16Engine, NK_TYPE_BF16, NK_TYPE_BF16>(NK_TYPE_F32),
    make_product<Bf16Engine, NK_TYPE_E4M3, NK_TYPE_E4M3>(NK_TYPE_F32),
    make_product<Bf16Engine, NK_TYPE_E5M2, NK_TYPE_E5M2>(NK_TYPE_F32),
    make_product<Bf16Engine, NK_TYPE_E3M2, NK_TYPE_E3M2>(NK_TYPE_F32),
};

} // namespace

extern constinit const KernelSet bf16_products = set_of(products);

} // namespace nk::NK_ISA
