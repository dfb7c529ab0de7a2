// Products on the integer engines.
#include "kernels/product.hpp"

namespace nk::NK_ISA {
namespace {

constexpr ProductKernel products[] = {
    make_integer_product<NK_TYPE_I8, NK_TYPE_I8>(NK_TYPE_I32),
    make_integer_product<NK_TYPE_U8, NK_TYPE_I8>(NK_TYPE_I32),
    make_integer_product<NK_TYPE_U8, NK_TYPE_U8>(NK_TYPE_U32),
    make_integer_product<NK_TYPE_I8, NK_TYPE_U8>(NK_TYPE_I32),
};

} // namespace

extern constinit const KernelSet integer_products = set_of(products);

} // namespace nk::NK_ISA
