// BLAS on i64: conversions to the engines' operands and from their sums, and the product on 64-bit lanes. See
// contract/blas.hpp.
#include "contract/blas.hpp"
#include "kernels/dots/product.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {
namespace {

constexpr size_t words = lanes_of<I64>;

// All ones where a value is negative.
NK_INLINE U64 signs_of(U64 values) { return 0 - (values >> 63); }
NK_INLINE U64 negated_where(U64 signs, U64 values) { return (values ^ signs) - signs; }

uint64_t largest_magnitude(const Byte *row, size_t count) {
    U64 largest{};
    for_vectors<U64>(count, [&](auto place) {
        const U64 values = place.read(row);
        largest = maximum(largest, negated_where(signs_of(values), values));
    });
    return largest_lane(largest);
}

void to_bytes(const Byte *row, size_t count, Byte *target) {
    size_t index = 0;
    for (; index + lanes <= count; index += lanes)
        store_narrowed<uint8_t>(
            target + index, shuffle<EvenLanes>(load<U32>(row + 8 * index), load<U32>(row + 8 * index + vector_bytes)));
    for (; index < count; ++index) target[index] = row[8 * index];
}

// The f64 2^52 + m has m as its low bits, which converts an integer without an instruction that AVX2 lacks. So a limb
// has at most 52 bits.
void to_reals(const Byte *row, size_t count, Limb limb, Byte *target) {
    for_vectors<U64>(count, [&](auto place) {
        const U64 values = place.read(row);
        const U64 bits = negated_where(signs_of(values), values) >> limb.shift & ((uint64_t{1} << limb.bits) - 1);
        const F64 magnitudes = as<F64>(bits | as<uint64_t>(0x1p52)) - 0x1p52;
        place.write(target, as<U64>(magnitudes) | values >> 63 << 63);
    });
}

// Sums in f64 stay below 2^51 in magnitude, so adding 1.5 x 2^52 leaves them as integers in the low bits, for either
// sign.
template <EngineForm form>
void accumulate(const Byte *terms, size_t count, int shift, Byte *sums) {
    for (size_t index = 0; index < count; index += words) {
        U64 values;
        if constexpr (form == byte_form)
            values = as<U64>(convert<I64>(load<Vector<int32_t, vector_bytes / 2>>(terms + 4 * index)));
        else if constexpr (form == real_form)
            values = as<U64>(load<F64>(terms + 8 * index) + 0x1.8p52) - as<uint64_t>(0x1.8p52);
        else
            values = load<U64>(terms + 8 * index);
        store(sums + 8 * index, load<U64>(sums + 8 * index) + (values << shift));
    }
}

void combine(const Byte *source, size_t count, const IntegerFactors &given, Byte *target) {
    const IntegerFactors factors = given;
    for_vectors<U64>(count, [&](auto place) {
        const U64 old = factors.beta != 0 || factors.adds ? place.read(target) : U64{};
        const U64 sums =
            place.read(source) * static_cast<uint64_t>(factors.alpha) + old * static_cast<uint64_t>(factors.beta);
        const U64 signs = signs_of(sums);
        const U64 quotients = negated_where(signs, negated_where(signs, sums) >> factors.shift);
        place.write(target, factors.adds ? quotients + old : quotients);
    });
}

int64_t dot(const Byte *row, const Byte *vector, size_t count, uint64_t &bound) {
    U64 sums{};
    U64 seen{};
    for_vectors<U64>(count, [&](auto place) {
        const U64 values = place.read(row);
        seen |= negated_where(signs_of(values), values);
        sums += values * place.read(vector);
    });
    bound = across_lanes(seen, [](U64 a, U64 b) { return a | b; })[0];
    return static_cast<int64_t>(sum_of_lanes(sums));
}

constexpr IntegerBlasKernels kernels = {
    .largest_magnitude = largest_magnitude,
    .to_bytes = to_bytes,
    .to_reals = to_reals,
    .accumulate = {accumulate<byte_form>, accumulate<real_form>, accumulate<word_form>},
    .combine = combine,
    .dot = dot,
};

template <class Engine>
constexpr ProductKernel word_products[] = {make_product<Engine, NK_TYPE_F64, NK_TYPE_F64>(NK_TYPE_I64, words_flag)};

template <class Engine>
constexpr KernelSet make_set() {
    KernelSet set{.needs = needed_features};
    if constexpr (has.word_products) set = set_of(word_products<Engine>);
    set.families.integer_blas = &kernels;
    return set;
}

} // namespace

extern constinit const KernelSet integer_blas_kernels = make_set<WordEngine>();

} // namespace nk::NK_ISA
