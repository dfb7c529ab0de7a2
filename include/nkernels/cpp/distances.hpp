// Dot products and distances between all rows: c(i, j) is the metric between row i of `a` and row j of `b`.
//
// An operand is a View, Matrix, Pack or PackView, and an output a View or Matrix. The allocating forms return the
// widest result type, unless T asks for f32 from f32 x f32.
#pragma once

#include <nkernels/cpp/matrix.hpp>
#include <nkernels/cpp/metrics.hpp>
#include <nkernels/cpp/options.hpp>
#include <nkernels/dots.h>

namespace nkernels {

template <class T, nk_metric_t Id, class A, class B, class Allocator>
using ResultMatrix = MatrixFor<typename detail::Checked<T, Id, A, B>::type, Allocator>;

template <nk_metric_t Id, class A, class B, class C>
void distances_into(Metric<Id> /*metric*/, const A &a, const B &b, C &&c, const Options &options = {}) {
    const nk_matrix_t left = a.descriptor(), right = b.descriptor();
    const nk_output_t output = detail::metric_output<Id, A, B>(c);
    // Only nk_dots takes Flag::accumulate.
    if constexpr (Id == NK_METRIC_DOT)
        options.call(nk_dots, &left, &right, &output);
    else
        options.call(nk_distances, Id, &left, &right, &output);
}

template <class T = void, nk_metric_t Id, class A, class B, class Allocator = DefaultAllocator>
auto distances(Metric<Id> measure, const A &a, const B &b, const Options &options = {},
               const Allocator &allocator = {}) {
    ResultMatrix<T, Id, A, B, Allocator> c(a.rows(), b.rows(), allocator);
    distances_into(measure, a, b, c, options);
    return c;
}

// Writes the upper triangle with its diagonal, and with Flag::mirror the rest.
template <nk_metric_t Id, class Vectors, class C>
void distances_symmetric_into(Metric<Id> /*metric*/, const Vectors &vectors, C &&c, const Options &options = {}) {
    const nk_matrix_t input = vectors.descriptor();
    const nk_output_t output = detail::metric_output<Id, Vectors, Vectors>(c);
    options.call(nk_distances_symmetric, Id, &input, &output);
}

// Returns both triangles.
template <class T = void, nk_metric_t Id, class Vectors, class Allocator = DefaultAllocator>
auto distances_symmetric(Metric<Id> measure, const Vectors &vectors, Options options = {},
                         const Allocator &allocator = {}) {
    ResultMatrix<T, Id, Vectors, Vectors, Allocator> c(vectors.rows(), vectors.rows(), allocator);
    distances_symmetric_into(measure, vectors, c, options.flag(Flag::mirror));
    return c;
}

template <class A, class B, class C>
void dots_into(const A &a, const B &b, C &&c, const Options &options = {}) {
    distances_into(metric::dot, a, b, c, options);
}

template <class T = void, class A, class B, class Allocator = DefaultAllocator>
auto dots(const A &a, const B &b, const Options &options = {}, const Allocator &allocator = {}) {
    return distances<T>(metric::dot, a, b, options, allocator);
}

template <class Vectors, class C>
void dots_symmetric_into(const Vectors &vectors, C &&c, const Options &options = {}) {
    distances_symmetric_into(metric::dot, vectors, c, options);
}

template <class T = void, class Vectors, class Allocator = DefaultAllocator>
auto dots_symmetric(const Vectors &vectors, const Options &options = {}, const Allocator &allocator = {}) {
    return distances_symmetric<T>(metric::dot, vectors, options, allocator);
}

} // namespace nkernels
