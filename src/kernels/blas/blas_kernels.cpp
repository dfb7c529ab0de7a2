// BLAS on f32 and f64 in place: see contract/blas.hpp.
#include "contract/kernels.hpp"
#include "kernels/blas/gemm_tile.hpp"

namespace nk::NK_ISA {
namespace {

template <class Real>
void combine(ConstGrid source, Grid target, size_t rows, size_t columns, double alpha, double beta) {
    using Reals = Vector<Real>;
    const Blend<Reals> blend(alpha, beta);
    for (size_t row = 0; row < rows; ++row) {
        const Byte *const from = source.data + offset(row, source.row_stride);
        Byte *const to = target.data + offset(row, target.row_stride);
        for_vectors<Reals>(columns, [&](auto place) {
            const Reals values = place.read(from);
            if (blend.reads)
                blend.template write<true>(values, to + place.byte_offset(), place.part);
            else
                blend.template write<false>(values, to + place.byte_offset(), place.part);
        });
    }
}

// Each row has four independent sums, which hide the multiply-add's latency even when `height` is 1.
template <class Real, size_t height>
void dot_rows(const Byte *first, ptrdiff_t stride, size_t bytes, const Byte *vector, double *results) {
    using Reals = Vector<Real>;
    constexpr size_t stripes = 4;
    Reals sums[height][stripes] = {};
    const auto add = [&](size_t stripe, size_t at, auto part) __attribute__((always_inline)) {
        const auto factors = part.template read<Reals>(vector + at);
        NK_UNROLL
        for (size_t row = 0; row < height; ++row)
            sums[row][stripe] =
                multiply_add(factors, part.template read<Reals>(first + offset(row, stride) + at), sums[row][stripe]);
    };
    size_t at = 0;
    for (; at + stripes * vector_bytes <= bytes; at += stripes * vector_bytes) {
        NK_UNROLL
        for (size_t stripe = 0; stripe < stripes; ++stripe) add(stripe, at + stripe * vector_bytes, AllBytes{});
    }
    for_vectors<Reals>((bytes - at) / sizeof(Real), [&](auto place) __attribute__((always_inline)) {
        add(0, at + place.byte_offset(), place.part);
    });
    NK_UNROLL
    for (size_t row = 0; row < height; ++row)
        results[row] = sum_of_lanes((sums[row][0] + sums[row][1]) + (sums[row][2] + sums[row][3]));
}

template <class Real>
void dots(ConstGrid matrix, size_t rows, size_t columns, const Byte *vector, double *results) {
    constexpr size_t height = vector_registers / 8;
    const ptrdiff_t stride = matrix.row_stride;
    size_t row = 0;
    for (; row + height <= rows; row += height)
        dot_rows<Real, height>(matrix.data + offset(row, stride), stride, columns * sizeof(Real), vector,
                               results + row);
    for (; row < rows; ++row)
        dot_rows<Real, 1>(matrix.data + offset(row, stride), stride, columns * sizeof(Real), vector, results + row);
}

template <class Real>
double largest_magnitude(ConstGrid matrix, size_t rows, size_t columns) {
    using Reals = Vector<Real>;
    const size_t bytes = columns * sizeof(Real);
    Largest<Reals> even;
    Largest<Reals> odd;
    for (size_t row = 0; row < rows; ++row) {
        const Byte *const values = matrix.data + offset(row, matrix.row_stride);
        size_t at = 0;
        for (; at + 2 * vector_bytes <= bytes; at += 2 * vector_bytes) {
            even.see(load<Reals>(values + at));
            odd.see(load<Reals>(values + at + vector_bytes));
        }
        for_vectors<Reals>((bytes - at) / sizeof(Real), [&](auto place) { even.see(place.read(values + at)); });
    }
    even.see(odd);
    return even.value();
}

template <class Real>
void exchange(Byte *a, Byte *b, size_t count) {
    for_vectors<Vector<Real>>(count, [&](auto place) {
        const auto kept = place.read(a);
        place.write(a, place.read(b));
        place.write(b, kept);
    });
}

template <class Real>
constexpr BlasKernels kernels_of = {
    .multiply = UpdateTile<Real>::multiply,
    .strip_bytes = UpdateTile<Real>::strip_bytes,
    .combine = combine<Real>,
    .dots = dots<Real>,
    .largest_magnitude = largest_magnitude<Real>,
    .exchange = exchange<Real>,
};
constexpr BlasKernels kernels[] = {kernels_of<double>, kernels_of<float>};

} // namespace

extern constinit const KernelSet blas_kernels = {.needs = needed_features, .families = {.blas = kernels}};

} // namespace nk::NK_ISA
