// Attention on the bf16 engine, for instruction sets that have one.
#include "kernels/attention/record.hpp"

namespace nk::NK_ISA {
namespace {

constexpr AttentionKernel kernels[] = {
    make_attention<Bf16Engine, NK_TYPE_BF16>(),
    make_attention<Bf16Engine, NK_TYPE_E4M3>(),
    make_attention<Bf16Engine, NK_TYPE_I8>(),
};

} // namespace

extern constinit const KernelSet bf16_attention = set_of(kernels);

} // namespace nk::NK_ISA
