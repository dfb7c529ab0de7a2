// ggml's matrix product and its product with a mixture of experts.
#include "nodes.hpp"
#include "weights.hpp"

#include <nkernels/info.h>
#include <nkernels/matmul.h>
#include <optional>
#include <string_view>

namespace nk::plugin {
namespace {

// Weights that are not packed are rearranged on each call. With fewer left rows than these for each matrix, ggml's own
// kernels can be faster.
constexpr size_t fewest_rows_in_place = 16;

size_t rows_of(const ggml_tensor &tensor) { return length(tensor, 1) * length(tensor, 2) * length(tensor, 3); }

// The stride of a tensor's rows, if one stride serves its three outer axes.
std::optional<ptrdiff_t> even_stride(const ggml_tensor &tensor) {
    ptrdiff_t first = stride(tensor, 1);
    ptrdiff_t rows = 1;
    for (int axis = 1; axis < GGML_MAX_DIMS; rows *= tensor.ne[axis++]) {
        if (tensor.ne[axis] == 1) continue;
        if (rows == 1) first = stride(tensor, axis);
        if (stride(tensor, axis) != rows * first) return std::nullopt;
    }
    return first;
}

nk_matrix_t input(const ggml_tensor &tensor, const void *data, size_t rows, ptrdiff_t row_stride) {
    return {data, float_type(tensor.type), NK_STORAGE_STRIDED, rows, length(tensor, 0), row_stride, stride(tensor, 0),
            0};
}

nk_output_t output(const ggml_tensor &node, void *data, size_t rows) {
    return {data, NK_TYPE_F32, 0, rows, length(node, 0), stride(node, 1), 0};
}

} // namespace

// One row of a grid type is bound by its lookups. They beat ggml's only where AVX-512 holds the grid in registers, and
// IQ1's grid is too large for that.
bool is_worth_packing(ggml_type type) {
    switch (type) {
    case GGML_TYPE_IQ1_S:
    case GGML_TYPE_IQ1_M: return false;
    case GGML_TYPE_IQ2_XXS:
    case GGML_TYPE_IQ2_XS:
    case GGML_TYPE_IQ2_S:
    case GGML_TYPE_IQ3_XXS:
    case GGML_TYPE_IQ3_S: {
        const std::string_view path = nk_isa_name();
        return path.starts_with("avx512") || path == "amx";
    }
    default: return true;
    }
}

// A thread reads a mebibyte in some 50 microseconds. Below that, fixed parts generate tokens a tenth faster.
bool is_brief_product(const ggml_tensor &node, int threads) {
    return node.op == GGML_OP_MUL_MAT && rows_of(node) <= 8 && node.src[0]->nb[2] <= static_cast<size_t>(threads) << 20;
}

bool suits_product(const ggml_tensor &node) {
    const ggml_tensor &w = *node.src[0];
    const ggml_tensor &x = *node.src[1];
    const bool is_grouped = node.op == GGML_OP_MUL_MAT_ID;
    const bool is_ours = is_in_our_buffer(w) && w.view_src == nullptr;
    if (!is_ours && (!is_on_host(w) || rows_of(node) < fewest_rows_in_place * length(w, 2))) return false;
    return is_weight_type(w.type) && w.ne[3] == 1 && float_type(x.type) != NK_TYPE_NONE && node.type == GGML_TYPE_F32 &&
           even_stride(node) == stride(node, 1) && ggml_get_op_params_i32(&node, 1) == GGML_HINT_NONE &&
           (is_grouped ? even_stride(w) == stride(w, 1) && even_stride(x) && (x.ne[1] == 1 || x.ne[1] == node.ne[1])
                       : w.ne[2] == 1);
}

nk_status_t compute_product(const ggml_tensor &node, nk_options_t options) {
    const ggml_tensor &x = *node.src[1];
    // A node may forbid rounding x below some type. ggml numbers its precisions from the widest on.
    const ggml_prec narrowest = host.source_precision(&node, 1);
    const auto allows = [&](ggml_prec precision) { return narrowest == GGML_PREC_UNDEFINED || narrowest >= precision; };
    nk_matmul_t settings{};
    settings.size = sizeof settings;
    settings.precision = allows(GGML_PREC_Q8) ? NK_PRECISION_FAST : NK_PRECISION_EXACT;
    options.flags = allows(GGML_PREC_BF16) ? NK_FLAG_ROUND_TO_BF16 : 0;

    const auto held = hold_packs(options.part);
    const Weights weights(*node.src[0]);
    if (const std::optional<ptrdiff_t> row_stride = even_stride(x)) {
        const nk_matrix_t left = input(x, x.data, rows_of(x), *row_stride);
        const nk_output_t result = output(node, node.data, rows_of(node));
        if (node.op == GGML_OP_MUL_MAT) return nk_matmul(&left, &weights.matrix, &settings, &result, &options);
        const ggml_tensor &chosen = *node.src[2];
        nk_matrix_t ids = input(chosen, chosen.data, length(chosen, 1), stride(chosen, 1));
        ids.type = NK_TYPE_I32;
        return nk_grouped_matmul(&left, &weights.matrix, &ids, nullptr, &settings, &result, &options);
    }
    for (size_t fourth = 0; fourth < length(x, 3); ++fourth)
        for (size_t third = 0; third < length(x, 2); ++third) {
            const nk_matrix_t left = input(x, address(x, third, fourth), length(x, 1), stride(x, 1));
            const nk_output_t result = output(node, address(node, third, fourth), length(x, 1));
            if (const nk_status_t status = nk_matmul(&left, &weights.matrix, &settings, &result, &options))
                return status;
        }
    return NK_SUCCESS;
}

} // namespace nk::plugin
