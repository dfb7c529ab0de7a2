// Attention on the f32 engine, which takes every cache type and rounds nothing.
#include "kernels/attention/in_place_tile.hpp"
#include "kernels/attention/record.hpp"

namespace nk::NK_ISA {
namespace {

constexpr AttentionKernel kernels[] = {
    make_attention<F32Engine, NK_TYPE_F32>(in_place_tiles),
    make_attention<F32Engine, NK_TYPE_BF16>(in_place_tiles),
    make_attention<F32Engine, NK_TYPE_F16>(in_place_tiles),
    make_attention<F32Engine, NK_TYPE_E4M3>(),
    make_attention<F32Engine, NK_TYPE_I8>(),
};

} // namespace

extern constinit const KernelSet float_attention = set_of(kernels);

} // namespace nk::NK_ISA
