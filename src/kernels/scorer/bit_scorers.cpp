// The scorer of rows of bits. Their product is an AND and their squared difference an XOR, whose set bits are counted.
#include "kernels/lanes/popcount.hpp"
#include "kernels/scorer/scorer.hpp"

namespace nk::NK_ISA {
namespace {

struct BitArithmetic {
    static constexpr nk_type_t query_type = NK_TYPE_U1;
    static constexpr nk_type_t row_type = NK_TYPE_U1;
    static constexpr size_t unit = 8 * vector_bytes;
    using Total = uint32_t;

    struct Sum {
        U32 counts;

        [[nodiscard]] NK_INLINE U32 lanes() const { return counts; }
        NK_INLINE void add(U32 words) {
            if constexpr (has.word_popcount)
                counts += count_bits(words);
            else
                counts += sum_bytes(count_byte_bits<1>(words));
        }
    };

    NK_INLINE static U32 read_query(const Byte *bytes) { return load<U32>(bytes); }
    NK_INLINE static U32 read_row(const Byte *bytes) { return load<U32>(bytes); }
    NK_INLINE static void add_product(Sum &sum, U32 a, U32 b) { sum.add(a & b); }
    NK_INLINE static void add_squared_difference(Sum &sum, U32 a, U32 b) { sum.add(a ^ b); }
};

constexpr ScorerKernel kernels[] = {make_scorer<BitArithmetic>(), {}};

} // namespace

extern constinit const KernelSet bit_scorers = {.needs = needed_features, .families = {.bit_scorers = kernels}};

} // namespace nk::NK_ISA
