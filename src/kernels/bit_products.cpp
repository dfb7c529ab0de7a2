// Products of bits with bits.
#include "kernels/bit_tile.hpp"
#include "kernels/product.hpp"

namespace nk::NK_ISA {
namespace {

template <class Engine>
constexpr ProductKernel make_bit_product() {
    if constexpr (has.word_popcount || has.byte_popcount)
        return make_product<Engine, NK_TYPE_U1, NK_TYPE_U1>(NK_TYPE_U32);
    else {
        ProductKernel kernel =
            describe_product<Engine, NK_TYPE_U1, NK_TYPE_U1, LeftRows<Engine, NK_TYPE_U1>>(NK_TYPE_U32, 0);
        kernel.direct = {{}, BitTile::height, max_strip_columns};
        for (TileSet::Entry &entry : kernel.direct.by_rows) entry = {BitTile::multiply, BitTile::height};
        return kernel;
    }
}

constexpr ProductKernel products[] = {
    make_bit_product<std::conditional_t<has.byte_popcount, ByteCountEngine, BitEngine>>()};

} // namespace

extern constinit const KernelSet bit_products = set_of(products);

} // namespace nk::NK_ISA
