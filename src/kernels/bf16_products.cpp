// Products on the bf16 engine, for instruction sets that have one.
#include "kernels/product.hpp"

namespace nk::NK_ISA {
namespace {

static_assert(has.bf16_pairs);

// Rounds two groups of an f32 panel into one of bf16 pairs.
size_t stage_rounded(const Byte *panel, size_t groups, Byte *decoded) {
    for (size_t group = 0; group < groups; group += 2)
        for (size_t at = group * line_bytes; at < (group + 1) * line_bytes;
             at += vector_bytes, decoded += vector_bytes) {
            const U32 second = group + 1 < groups ? round_to_bf16(load<F32>(panel + at + line_bytes)) : U32{};
            store(decoded, round_to_bf16(load<F32>(panel + at)) | second << 16);
        }
    return divide_up(groups, 2);
}

// f32 x f32 at the speed and the precision of bf16, for search to screen with.
constexpr ProductKernel make_screening_product() {
    ProductKernel kernel = describe_product<Bf16Engine, NK_TYPE_F32, NK_TYPE_F32, 1>(NK_TYPE_F32, screening_flag);
    add_staging<Bf16Engine>(kernel, stage_rounded, 1, 0);
    return kernel;
}

constexpr ProductKernel products[] = {
    make_screening_product(),
    make_product<Bf16Engine, NK_TYPE_BF16, NK_TYPE_BF16>(NK_TYPE_F32),
    make_product<Bf16Engine, NK_TYPE_E4M3, NK_TYPE_E4M3>(NK_TYPE_F32),
    make_product<Bf16Engine, NK_TYPE_E5M2, NK_TYPE_E5M2>(NK_TYPE_F32),
    make_product<Bf16Engine, NK_TYPE_E3M2, NK_TYPE_E3M2>(NK_TYPE_F32),
};

} // namespace

extern constinit const KernelSet bf16_products = set_of(products);

} // namespace nk::NK_ISA
