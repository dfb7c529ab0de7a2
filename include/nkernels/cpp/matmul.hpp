// The products of a model's layers: y = activation(x w^T + LoRA + bias). matmul.h has the definitions.
//
//     auto y = matmul(x, w, Matmul().bias(bias).activation(Activation::silu), pool);
//
// Each operand is strided, packed or encoded, of any element type. `y` is f32, bf16 or f16.
#pragma once

#include <nkernels/cpp/format.hpp>
#include <nkernels/cpp/layers.hpp>
#include <nkernels/matmul.h>

namespace nkernels {

enum class Precision : nk_precision_t {
    // generate `{lower} = {constant},` for NK_PRECISION_(.*)
    exact = NK_PRECISION_EXACT,
    int8 = NK_PRECISION_INT8,
    fast = NK_PRECISION_FAST,
    // end of generated lines
};

// The settings. At first they are the exact product alone. They own their lists, and borrow their bias and adapters.
class Matmul {
  public:
    // Whether left rows are rounded to int8, as matmul.h explains.
    Matmul &precision(Precision chosen) noexcept { return set(precision_, chosen); }
    Matmul &activation(Activation chosen) noexcept { return set(activation_, chosen); }

    // [1, columns], or in a grouped call also [experts, columns].
    template <class Bias>
    Matmul &bias(Bias &&values) {
        return set(bias_, detail::borrowed<is_element>(std::forward<Bias>(values)));
    }

    // Rounds that operand to a scaled or affine format on the fly, as quantize would.
    Matmul &x_format(const Format &format) noexcept { return set(x_format_, format.descriptor()); }
    Matmul &w_format(const Format &format) noexcept { return set(w_format_, format.descriptor()); }

    // One more LoRA adapter, numbered from 0, which adds scale (x a^T) b^T. `a` is [rank, depth] and `b` is
    // [columns, rank], strided or packed (but not as f64). Not in a grouped call.
    template <class A, class B>
    Matmul &adapter(A &&a, B &&b, f32 scale = 1) {
        const nk_matrix_t down = detail::borrowed<is_element>(std::forward<A>(a));
        const nk_matrix_t up = detail::borrowed<is_element>(std::forward<B>(b));
        // The scales count the adapters, so that a failed allocation leaves the lists in step.
        const std::size_t count = lora_scales_.size() + 1;
        lora_a_.resize(count);
        lora_b_.resize(count);
        lora_a_.back() = down;
        lora_b_.back() = up;
        lora_scales_.push_back(scale);
        return *this;
    }

    // The adapter of each row, or -1 for none. Without them, every row has adapter 0.
    Matmul &lora_ids(std::vector<i32> ids) noexcept { return set(lora_ids_, std::move(ids)); }

    // For the C ABI, with the rows of x. It points into these settings.
    nk_matmul_t descriptor(std::size_t rows) const {
        return {sizeof(nk_matmul_t),
                static_cast<nk_precision_t>(precision_),
                static_cast<nk_activation_t>(activation_),
                detail::address(bias_),
                detail::address(x_format_),
                detail::address(w_format_),
                lora_scales_.size(),
                lora_a_.data(),
                lora_b_.data(),
                lora_scales_.data(),
                detail::optional_list("lora_ids", lora_ids_, rows)};
    }

  private:
    template <class Setting, class Value>
    Matmul &set(Setting &setting, Value value) noexcept {
        setting = std::move(value);
        return *this;
    }

    Precision precision_ = Precision::exact;
    Activation activation_ = Activation::none;
    std::optional<nk_matrix_t> bias_;
    std::optional<nk_format_t> x_format_, w_format_;
    std::vector<nk_matrix_t> lora_a_, lora_b_;
    std::vector<f32> lora_scales_;
    std::vector<i32> lora_ids_;
};

// `x` is [rows, depth] and `w` [columns, depth]. Takes Flag::accumulate and Flag::round_to_bf16.
template <class X, class W, class Y>
void matmul_into(const X &x, const W &w, const Matmul &settings, Y &&y, const Options &options = {}) {
    const nk_matrix_t left = detail::input_of<is_element>(x), right = detail::input_of<is_element>(w);
    const nk_matmul_t described = settings.descriptor(left.rows);
    const nk_output_t output = detail::output_of<is_activation>(y);
    options.call(nk_matmul, &left, &right, &described, &output);
}

template <class T = f32, class X, class W, class Allocator = DefaultAllocator>
MatrixFor<T, Allocator> matmul(const X &x, const W &w, const Matmul &settings = {}, const Options &options = {},
                               const Allocator &allocator = {}) {
    MatrixFor<T, Allocator> y(x.rows(), w.rows(), allocator);
    matmul_into(x, w, settings, y, options);
    return y;
}

// A mixture of experts. `bank` is [experts x columns, depth], and `ids` i32 [rows, slots], with -1 for no expert. `x`
// has a row for each row or for each slot. With nullptr for `weights`, `y` has a row for each slot; with f32 [rows,
// slots], it has their weighted sums. With Flag::bank_scale, the tensor scale of w_format is that of the whole bank.
template <class X, class Bank, class Ids, class Weights, class Y>
void grouped_matmul_into(const X &x, const Bank &bank, const Ids &ids, const Weights &weights, const Matmul &settings,
                         Y &&y, const Options &options = {}) {
    const nk_matrix_t tokens = detail::input_of<is_element>(x), experts = detail::input_of<is_element>(bank);
    const nk_matrix_t slots = detail::input_of<is_i32>(ids);
    const auto shares = detail::optional_input<is_f32>(weights);
    const nk_matmul_t described = settings.descriptor(tokens.rows);
    const nk_output_t results = detail::output_of<is_activation>(y);
    options.call(nk_grouped_matmul, &tokens, &experts, &slots, detail::address(shares), &described, &results);
}

// `columns` are those of one expert.
template <class T = f32, class X, class Bank, class Ids, class Weights, class Allocator = DefaultAllocator>
MatrixFor<T, Allocator> grouped_matmul(const X &x, const Bank &bank, std::size_t columns, const Ids &ids,
                                       const Weights &weights, const Matmul &settings = {}, const Options &options = {},
                                       const Allocator &allocator = {}) {
    const std::size_t slots = std::is_null_pointer_v<Weights> ? ids.columns() : 1;
    MatrixFor<T, Allocator> y(detail::object_count<i32>(ids.rows(), slots), columns, allocator);
    grouped_matmul_into(x, bank, ids, weights, settings, y, options);
    return y;
}

} // namespace nkernels
