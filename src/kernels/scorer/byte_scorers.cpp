// The scorers of i8 and u8 rows. Their sums wrap around at 32 bits, and so are exact wherever the total fits.
#include "kernels/scorer/scorer.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_type_t type>
struct Bytes {
    static constexpr nk_type_t query_type = type;
    static constexpr nk_type_t row_type = type;
    static constexpr size_t unit = vector_bytes;
    static constexpr bool is_signed = type == NK_TYPE_I8;
    using Element = std::conditional_t<is_signed, int8_t, uint8_t>;
    using Total = std::conditional_t<is_signed, int32_t, uint32_t>;
};

// Widens the bytes to 16 bits, where their differences fit too.
template <nk_type_t type>
struct WideArithmetic : Bytes<type> {
    struct Operand {
        I16 first;
        I16 second;
    };
    struct Sum {
        U32 words;

        [[nodiscard]] NK_INLINE U32 lanes() const { return words; }
    };

    NK_INLINE static Operand read_row(const Byte *bytes) {
        using Element = typename Bytes<type>::Element;
        return {load_widened<I16, Element>(bytes), load_widened<I16, Element>(bytes + vector_bytes / 2)};
    }
    NK_INLINE static Operand read_query(const Byte *bytes) { return read_row(bytes); }

    NK_INLINE static void add_product(Sum &sum, Operand a, Operand b) {
        sum.words += multiply_pairs(a.first, b.first) + multiply_pairs(a.second, b.second);
    }
    NK_INLINE static void add_squared_difference(Sum &sum, Operand a, Operand b) {
        const Operand difference{a.first - b.first, a.second - b.second};
        add_product(sum, difference, difference);
    }
};

// Multiplies the bytes as they are, with the instruction that adds four products to each lane.
template <nk_type_t type>
struct QuadArithmetic : Bytes<type> {
    using Operand = Vector<typename Bytes<type>::Element>;
    // On x86 one factor must be unsigned and the other signed. Flipping the top bit of b changes its type and moves it
    // by 128, and `excess` collects what that adds to the products.
    struct Sum {
        U32 products;
        U32 excess;

        [[nodiscard]] NK_INLINE U32 lanes() const { return products - excess; }
    };

    NK_INLINE static Operand read_row(const Byte *bytes) { return in_register(load<Operand>(bytes)); }
    NK_INLINE static Operand read_query(const Byte *bytes) { return read_row(bytes); }

    template <class Factors>
    NK_INLINE static void add_product(Sum &sum, Factors a, Factors b) {
        const auto top_bits = splat<U8>(0x80);
        const U8 flipped = as<U8>(b) ^ top_bits;
        if constexpr (has.like_signs)
            sum.products = multiply_add_quads(a, b, sum.products);
        else if constexpr (std::is_same_v<Factors, I8>)
            sum = {multiply_add_quads(flipped, a, sum.products), multiply_add_quads(top_bits, a, sum.excess)};
        else
            sum = {multiply_add_quads(a, as<I8>(flipped), sum.products),
                   multiply_add_quads(a, as<I8>(top_bits), sum.excess)};
        sum = {in_register(sum.products), in_register(sum.excess)};
    }
    NK_INLINE static void add_squared_difference(Sum &sum, Operand a, Operand b) {
        const U8 distance = as<U8>(maximum(a, b)) - as<U8>(minimum(a, b));
        add_product(sum, distance, distance);
    }
};

template <nk_type_t type>
using ByteArithmetic = std::conditional_t<has.int8_quads, QuadArithmetic<type>, WideArithmetic<type>>;

constexpr ScorerKernel kernels[] = {
    make_scorer<ByteArithmetic<NK_TYPE_I8>>(),
    make_scorer<ByteArithmetic<NK_TYPE_U8>>(),
    {},
};

} // namespace

extern constinit const KernelSet byte_scorers = {.needs = needed_features, .families = {.byte_scorers = kernels}};

} // namespace nk::NK_ISA
