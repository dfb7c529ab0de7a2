// The steps of attention as separate calls, on the calling thread. tile.h defines them, and shows online softmax.
//
// A tile is a View or a Matrix, and a list a contiguous container of f32 with an entry for each of the tile's rows.
#pragma once

#include <nkernels/cpp/attention.hpp>
#include <nkernels/tile.h>

namespace nkernels {
namespace detail {

template <class List>
auto *row_list(const char *name, List &list, std::size_t rows) {
    require_length(name, std::size(list), rows);
    return std::data(list);
}

template <class Function, class Tile, class List>
void change_rows(Function function, Tile &tile, const char *name, const List &list) {
    const nk_output_t changed = output_of<is_f32>(tile);
    check(function(&changed, row_list(name, list, changed.rows), nullptr));
}

// The types in which products are summed.
constexpr bool is_sum(nk_type_t type) { return is_real(type) || is_i32(type) || type == NK_TYPE_U32; }

} // namespace detail

namespace tile {

// c += a x b^T, where `a` and `b` are strided or packed. Into f32 each is f32, bf16 or f16. The types of dots() go
// together too, such as f64 into f64, and bytes into i32 or, if both are u8, into u32.
template <class A, class B, class C>
void multiply_add(const A &a, const B &b, C &&c) {
    const nk_matrix_t left = detail::input_of<is_element>(a), right = detail::input_of<is_element>(b);
    const nk_output_t sums = detail::output_of<detail::is_sum>(c);
    check(nk_tile_multiply_add(&left, &right, &sums, nullptr));
}

// Between any two element types.
template <class Source, class Target>
void copy(const Source &source, Target &&target) {
    const nk_matrix_t input = detail::input_of<is_element>(source);
    const nk_output_t output = detail::output_of<is_element>(target);
    check(nk_tile_copy(&input, &output, nullptr));
}

template <class Tile>
void zero(Tile &&target) {
    const nk_output_t output = target.output();
    check(nk_tile_zero(&output, nullptr));
}

// The value is rounded to the tile's type, as by convert.
template <class Tile>
void fill(Tile &&target, f64 value) {
    const nk_output_t output = target.output();
    check(nk_tile_fill(&output, value, nullptr));
}

// Row r is at p = position + r, and keeps the columns from p - keys_before to p + keys_after; SIZE_MAX is unbounded.
template <class Scores>
void scale_band(Scores &&scores, f32 scale, i64 position, std::size_t keys_before, std::size_t keys_after) {
    const nk_output_t changed = detail::output_of<is_f32>(scores);
    check(nk_tile_scale_band(&changed, scale, position, keys_before, keys_after, nullptr));
}

// The mask has the same shape, or one row.
template <class Scores, class Mask>
void scale_mask(Scores &&scores, f32 scale, const Mask &mask) {
    const nk_output_t changed = detail::output_of<is_f32>(scores);
    const nk_matrix_t applied = detail::input_of<is_mask>(mask);
    check(nk_tile_scale_mask(&changed, scale, &applied, nullptr));
}

template <class Tile, class Maxima>
void row_max(const Tile &source, Maxima &&maxima) {
    const nk_matrix_t input = detail::input_of<is_f32>(source);
    check(nk_tile_row_max(&input, nullptr, detail::row_list("maxima", maxima, input.rows), nullptr));
}

// Over a running base, which may be `maxima` itself.
template <class Tile, class Base, class Maxima>
void row_max(const Tile &source, const Base &base, Maxima &&maxima) {
    const nk_matrix_t input = detail::input_of<is_f32>(source);
    check(nk_tile_row_max(&input, detail::row_list("base", base, input.rows),
                          detail::row_list("maxima", maxima, input.rows), nullptr));
}

template <class Tile, class Sums>
void row_sum(const Tile &source, Sums &&sums) {
    const nk_matrix_t input = detail::input_of<is_f32>(source);
    check(nk_tile_row_sum(&input, detail::row_list("sums", sums, input.rows), nullptr));
}

// x becomes exp(x - base), and -infinity becomes 0.
template <class Tile, class Bases>
void exp_difference(Tile &&changed, const Bases &bases) {
    detail::change_rows(nk_tile_exp_difference, changed, "bases", bases);
}

template <class Tile, class Factors>
void multiply_rows(Tile &&changed, const Factors &factors) {
    detail::change_rows(nk_tile_multiply_rows, changed, "factors", factors);
}

// A divisor of 0 makes its row zeros.
template <class Tile, class Divisors>
void divide_rows(Tile &&changed, const Divisors &divisors) {
    detail::change_rows(nk_tile_divide_rows, changed, "divisors", divisors);
}

// Updates `maxima` and `sums`, which start from -infinity and 0, and writes `weights`, which may be `scores`, and the
// `alphas` by which to multiply the rows of the accumulator.
template <class Scores, class Maxima, class Sums, class Weights, class Alphas>
void softmax_step(const Scores &scores, Maxima &&maxima, Sums &&sums, Weights &&weights, Alphas &&alphas) {
    const nk_matrix_t input = detail::input_of<is_f32>(scores);
    const nk_output_t output = detail::output_of<is_activation>(weights);
    check(nk_tile_softmax_step(&input, detail::row_list("maxima", maxima, input.rows),
                               detail::row_list("sums", sums, input.rows), &output,
                               detail::row_list("alphas", alphas, input.rows), nullptr));
}

// The scale and the band of masked_softmax_step, as scale_band takes them. At first they change nothing.
struct Scoring {
    f32 scale = 1;
    i64 position = 0;
    std::size_t keys_before = SIZE_MAX;
    std::size_t keys_after = SIZE_MAX;
};

// softmax_step on raw scores, which it scales and masks on the way. `mask` is as in scale_mask, or nullptr.
template <class Scores, class Mask, class Maxima, class Sums, class Weights, class Alphas>
void masked_softmax_step(const Scores &scores, const Scoring &scoring, const Mask &mask, Maxima &&maxima, Sums &&sums,
                         Weights &&weights, Alphas &&alphas) {
    const nk_matrix_t input = detail::input_of<is_f32>(scores);
    const auto applied = detail::optional_input<is_mask>(mask);
    const nk_output_t output = detail::output_of<is_activation>(weights);
    check(nk_tile_masked_softmax_step(&input, scoring.scale, scoring.position, scoring.keys_before, scoring.keys_after,
                                      detail::address(applied), detail::row_list("maxima", maxima, input.rows),
                                      detail::row_list("sums", sums, input.rows), &output,
                                      detail::row_list("alphas", alphas, input.rows), nullptr));
}

// Writes each row over its sum, or zeros where that is 0. `log_sum_exp` is [rows, 1], or nullptr.
template <class Accumulator, class Maxima, class Sums, class Output, class Logarithms = std::nullptr_t>
void write_results(const Accumulator &accumulator, const Maxima &maxima, const Sums &sums, Output &&output,
                   Logarithms &&log_sum_exp = nullptr) {
    const nk_matrix_t input = detail::input_of<is_f32>(accumulator);
    const nk_output_t results = detail::output_of<is_activation>(output);
    const auto logarithms = detail::optional_output<is_f32>(log_sum_exp);
    check(nk_tile_write_results(&input, detail::row_list("maxima", maxima, input.rows),
                                detail::row_list("sums", sums, input.rows), &results, detail::address(logarithms),
                                nullptr));
}

} // namespace tile
} // namespace nkernels
