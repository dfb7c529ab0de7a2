// Products of bytes with bytes. Also the upper bounds on other products that come from rounding them to bytes.
#include "kernels/dots/integer_product.hpp"
#include "kernels/search/bound_product.hpp"

namespace nk::NK_ISA {
namespace {

// Whether every byte is in [lowest, lowest + 127]. Rows must be at least a line long.
template <int lowest>
bool has_seven_bits(const Byte *source, ptrdiff_t stride, size_t rows, size_t depth) {
    for (size_t row = 0; row < rows; ++row) {
        const Byte *bytes = source + offset(row, stride);
        U8 seen{};
        for (size_t index = 0; index < depth; index += vector_bytes)
            seen |= load<U8>(bytes + smaller(index, depth - vector_bytes)) - static_cast<uint8_t>(lowest);
        if (any_sign(as<I8>(seen))) return false;
    }
    return true;
}

template <nk_type_t left, nk_type_t right, nk_type_t result>
struct ByteProduct {
    // Models for CPUs without a quad instruction are often quantized to 7 bits. Pairs of such products cannot saturate
    // an int16, which makes the byte-pair instruction exact, and a third faster than widening.
    static constexpr int lowest = elements[left].lowest / 2;
    template <class>
    static constexpr ProductKernel seven_bits = make_int8_product<left, right, lowest, lowest + 127>(result);

    static constexpr ProductKernel make() {
        if constexpr (has.int8_quads)
            return make_int8_product<left, right>(result);
        else {
            ProductKernel kernel = make_product<Int16Engine, left, right>(result);
            if constexpr (has.byte_pairs) {
                kernel.shortcut = &seven_bits<void>;
                kernel.suits_shortcut = has_seven_bits<lowest>;
            }
            return kernel;
        }
    }
};

template <nk_type_t... bounded>
constexpr ProductKernel products[4 + sizeof...(bounded)] = {
    ByteProduct<NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32>::make(),
    ByteProduct<NK_TYPE_U8, NK_TYPE_I8, NK_TYPE_I32>::make(),
    ByteProduct<NK_TYPE_U8, NK_TYPE_U8, NK_TYPE_U32>::make(),
    ByteProduct<NK_TYPE_I8, NK_TYPE_U8, NK_TYPE_I32>::make(),
    make_bound_product<bounded>()...,
};

// Bounds pay only where bytes multiply faster than floats.
template <bool bytes_are_fast>
constexpr KernelSet make_set() {
    if constexpr (bytes_are_fast)
        return set_of(
            products<NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3, NK_TYPE_E5M2, NK_TYPE_I8, NK_TYPE_U8>);
    else
        return set_of(products<>);
}

} // namespace

extern constinit const KernelSet byte_products = make_set < has.int8_quads || has.byte_pairs > ();

} // namespace nk::NK_ISA
