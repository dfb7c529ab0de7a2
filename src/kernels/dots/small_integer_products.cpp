// Products with a right operand of small integers: 4-bit and 1-bit types, and the floats that are integers once scaled.
// No pair of such products can saturate an int16.
#include "kernels/dots/integer_product.hpp"
#include "kernels/dots/lookup_product.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_type_t left, nk_type_t right, class RightCodec = Codec<right>>
constexpr ProductKernel make_small_product(nk_type_t result, nk_flags_t flags = 0,
                                           decltype(ProductKernel::settle) settle = nullptr) {
    if constexpr (has.byte_pairs || has.int8_quads)
        return make_int8_product<left, right, elements[left].lowest, elements[left].highest, RightCodec>(result, flags,
                                                                                                         settle);
    else
        return make_product<Int16Engine, left, right, 0, RightCodec>(result, flags, settle);
}

template <nk_flags_t flags, class Bits>
struct BitsProduct {
    // Without a quad instruction, lookups are as fast as multiply-adds. They need no decoding of the bits, so they are
    // faster when there are too few left rows to share that cost.
    template <class>
    static constexpr ProductKernel few_rows = make_lookup_product<NK_TYPE_I8, flags>();

    static constexpr ProductKernel make() {
        ProductKernel kernel = make_small_product<NK_TYPE_I8, NK_TYPE_U1, Bits>(NK_TYPE_I32, flags);
        if constexpr (has.lookup_bits == 4 && !has.int8_quads) {
            kernel.shortcut = &few_rows<void>;
            kernel.suits_shortcut = [](const Byte *, ptrdiff_t, size_t rows, size_t) { return rows <= max_tile_rows; };
        }
        return kernel;
    }
};

template <nk_type_t type>
void settle_scaled(Byte *sums, size_t columns) {
    constexpr float unit = 1.0F / (elements[type].scale * elements[type].scale);
    for (size_t at = 0; at < 4 * columns; at += vector_bytes)
        store(sums + at, convert<F32>(load<I32>(sums + at)) * unit);
}

constexpr ProductKernel products[] = {
    make_small_product<NK_TYPE_E2M3, NK_TYPE_E2M3>(NK_TYPE_F32, 0, settle_scaled<NK_TYPE_E2M3>),
    make_small_product<NK_TYPE_E2M1, NK_TYPE_E2M1>(NK_TYPE_F32, 0, settle_scaled<NK_TYPE_E2M1>),
    make_small_product<NK_TYPE_I4, NK_TYPE_I4>(NK_TYPE_I32),
    make_small_product<NK_TYPE_U4, NK_TYPE_U4>(NK_TYPE_U32),
    make_small_product<NK_TYPE_I8, NK_TYPE_I4>(NK_TYPE_I32),
    make_small_product<NK_TYPE_I8, NK_TYPE_U4>(NK_TYPE_I32),
    BitsProduct<0, Codec<NK_TYPE_U1>>::make(),
    BitsProduct<NK_FLAG_SIGNED_BITS, SignedBits>::make(),
};

} // namespace

extern constinit const KernelSet small_integer_products = set_of(products);

} // namespace nk::NK_ISA
