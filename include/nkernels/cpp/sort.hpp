// Stable sorting of f32, f64, i32 and i64 along one axis of a tensor. sort.h has the definitions.
//
// `axis` counts from 0, or from -1 at the last. The calls take Flag::descending.
#pragma once

#include <nkernels/cpp/options.hpp>
#include <nkernels/cpp/tensor.hpp>
#include <nkernels/sort.h>

namespace nkernels {

// `sorted` may be exactly `source`.
template <class Source, class Sorted>
void sort_into(const Source &source, i32 axis, Sorted &&sorted, const Options &options = {}) {
    const nk_tensor_t input = TensorView(source).tensor();
    const nk_output_tensor_t output = detail::output_tensor_of<ElementOf<Source>>(sorted);
    options.call(nk_sort, &input, axis, &output);
}

// `indices` is i64, and gets the positions along the axis from which sort_into would take its elements.
template <class Source, class Indices>
void argsort_into(const Source &source, i32 axis, Indices &&indices, const Options &options = {}) {
    const nk_tensor_t input = TensorView(source).tensor();
    const nk_output_tensor_t output = detail::output_tensor_of<i64>(indices);
    options.call(nk_argsort, &input, axis, &output);
}

// The bytes of Options::workspace with which either call allocates nothing.
template <class Source>
std::size_t sort_workspace_size(const Source &source, i32 axis, const Options &options = {}) {
    const nk_tensor_t input = TensorView(source).tensor();
    std::size_t bytes = 0;
    options.call([&](const nk_options_t *given) { return nk_sort_workspace_size(&input, axis, given, &bytes); });
    return bytes;
}

} // namespace nkernels
