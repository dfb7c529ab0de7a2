// Products of bits with bits.
#include "kernels/dots/bit_table_tile.hpp"
#include "kernels/dots/bit_tile.hpp"
#include "kernels/dots/product.hpp"

namespace nk::NK_ISA {
namespace {

// A set in which one micro-kernel serves every number of rows.
template <class AnyTile>
constexpr TileSet for_any_rows() {
    TileSet set{.by_rows = {}, .rows = AnyTile::height, .columns = max_strip_columns};
    for (TileSet::Entry &entry : set.by_rows) entry = {AnyTile::multiply, AnyTile::height};
    return set;
}

template <class Engine>
constexpr ProductKernel make_bit_product() {
    if constexpr (has.word_popcount || has.byte_popcount)
        return make_product<Engine, NK_TYPE_U1, NK_TYPE_U1>(NK_TYPE_U32);
    else {
        ProductKernel kernel =
            describe_product<Engine, NK_TYPE_U1, NK_TYPE_U1, LeftRows<Engine, NK_TYPE_U1>>(NK_TYPE_U32, 0);
        kernel.direct = for_any_rows<BitTile>();
        if constexpr (has.table_pairs) {
            kernel.staged = for_any_rows<BitTableTile>();
            kernel.stage = BitTableTile::stage;
            // Staging a strip takes as long as the tables save on four rows, or about twice that if the strip comes
            // from memory.
            kernel.staged_from = 8;
            kernel.stage_group_bytes = BitTableTile::group_size;
            kernel.stage_extra_bytes = BitTableTile::padding_bytes;
        }
        return kernel;
    }
}

constexpr ProductKernel products[] = {
    make_bit_product<std::conditional_t<has.byte_popcount, ByteCountEngine, BitEngine>>()};

} // namespace

extern constinit const KernelSet bit_products = set_of(products);

} // namespace nk::NK_ISA
