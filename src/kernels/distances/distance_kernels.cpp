// The kernels that turn finished tiles into distances. See contract/distances.hpp.
#include "contract/kernels.hpp"
#include "kernels/distances/metrics.hpp"

namespace nk::NK_ISA {
namespace {

template <class Values, class Function>
NK_INLINE void transform(const TileValues &tile, const Function &function) {
    const size_t bytes = tile.columns * sizeof(LaneOf<Values>);
    Byte *row = tile.data;
    for (size_t left = tile.rows, stride = static_cast<size_t>(tile.stride); left != 0; --left, row += stride)
        for (size_t at = 0; at < bytes; at += vector_bytes) store(row + at, function(load<Values>(row + at)));
}

template <class Reals>
void take_roots(const TileValues &tile) {
    transform<Reals>(tile, [](Reals values) { return square_root(values); });
}

template <class Integers>
void to_f32(const TileValues &tile) {
    transform<Integers>(tile, [](Integers values) { return convert<F32>(values); });
}

template <class Reals>
constexpr RealFinishes real_finishes = {
    .angular = finish_kernel<Angular<Reals>>,
    .euclidean = finish_kernel<Euclidean<Reals, true>>,
    .squared_euclidean = finish_kernel<Euclidean<Reals, false>>,
    .take_roots = take_roots<Reals>,
};

constexpr DistanceKernels kernels = {
    .f32 = real_finishes<F32>,
    .f64 = real_finishes<F64>,
    .exact_euclidean = finish_kernel<ExactEuclidean<true>>,
    .exact_squared_euclidean = finish_kernel<ExactEuclidean<false>>,
    .hamming = finish_kernel<Hamming>,
    .jaccard = finish_kernel<Jaccard>,
    .i32_to_f32 = to_f32<I32>,
    .u32_to_f32 = to_f32<U32>,
    .lengths = make_terms<Length>,
};

} // namespace

extern constinit const KernelSet distance_kernels = {.needs = needed_features, .families = {.distances = &kernels}};

} // namespace nk::NK_ISA
