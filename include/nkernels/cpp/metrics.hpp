// Metrics are types, so that the valid pairs of element types and their results are known when compiling.
#pragma once

#include <nkernels/cpp/types.hpp>
#include <nkernels/distances.h>

namespace nkernels {

template <nk_metric_t Id>
using Metric = std::integral_constant<nk_metric_t, Id>;

namespace metric {
inline constexpr Metric<NK_METRIC_DOT> dot{};
inline constexpr Metric<NK_METRIC_ANGULAR> angular{};
inline constexpr Metric<NK_METRIC_EUCLIDEAN> euclidean{};
inline constexpr Metric<NK_METRIC_SQUARED_EUCLIDEAN> squared_euclidean{};
inline constexpr Metric<NK_METRIC_HAMMING> hamming{};
inline constexpr Metric<NK_METRIC_JACCARD> jaccard{};
} // namespace metric

namespace detail {

// The table of dots.h.
constexpr nk_type_t dot_type(nk_type_t left, nk_type_t right) {
    if (!is_element(left) || !is_element(right)) return NK_TYPE_NONE;
    const bool wide = right == NK_TYPE_F64 || right == NK_TYPE_F32;
    const bool integer = right == NK_TYPE_I8 || right == NK_TYPE_U8 || right >= NK_TYPE_I4;
    if (left == NK_TYPE_F64) return wide ? NK_TYPE_F64 : NK_TYPE_NONE;
    if (left == NK_TYPE_F32) return wide ? NK_TYPE_F64 : NK_TYPE_F32;
    if ((left == NK_TYPE_I8 && integer) || (left == NK_TYPE_U8 && right == NK_TYPE_I8)) return NK_TYPE_I32;
    if (left != right) return NK_TYPE_NONE;
    if (!integer) return NK_TYPE_F32;
    return left == NK_TYPE_I4 ? NK_TYPE_I32 : NK_TYPE_U32;
}

} // namespace detail

// As nk_result_type, with NK_TYPE_NONE for a combination that is not offered.
constexpr nk_type_t result_type(nk_metric_t id, nk_type_t left, nk_type_t right) {
    const nk_type_t dot = detail::dot_type(left, right);
    const bool bits = left == NK_TYPE_U1 && right == NK_TYPE_U1;
    if (dot == NK_TYPE_NONE || id < NK_METRIC_DOT || id > NK_METRIC_JACCARD) return NK_TYPE_NONE;
    if (id == NK_METRIC_DOT) return dot;
    if (id == NK_METRIC_HAMMING) return bits ? NK_TYPE_U32 : NK_TYPE_NONE;
    if (id == NK_METRIC_JACCARD && !bits) return NK_TYPE_NONE;
    return dot == NK_TYPE_F64 ? NK_TYPE_F64 : NK_TYPE_F32;
}

// The type of a metric between rows of Left and of Right, or void.
template <nk_metric_t Id, class Left, class Right>
using Result = TypeOf<result_type(Id, type_id<Left>, type_id<Right>)>;

namespace detail {

// The result of a call on operands A and B: Wanted, or the default if that is void. Stops the compiler on a mismatch.
template <class Wanted, nk_metric_t Id, class A, class B>
struct Checked {
    using Default = Result<Id, ElementOf<A>, ElementOf<B>>;
    using type = std::conditional_t<std::is_void_v<Wanted>, Default, Wanted>;
    static_assert(!std::is_void_v<Default>, "nkernels does not offer this metric between these element types");
    static_assert(std::is_same_v<type, Default> || (std::is_same_v<type, f32> && std::is_same_v<ElementOf<A>, f32> &&
                                                    std::is_same_v<ElementOf<B>, f32>),
                  "the output's element type is not the result type of this metric and these operands");
};

// The descriptor of an output that receives a metric between A and B.
template <nk_metric_t Id, class A, class B, class Output>
nk_output_t metric_output(Output &output) {
    static_assert(!std::is_void_v<typename Checked<ElementOf<Output>, Id, A, B>::type>);
    return output.output();
}

} // namespace detail
} // namespace nkernels
