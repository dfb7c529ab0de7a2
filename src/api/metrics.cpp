#include "api/metrics.hpp"

#include "api/arguments.hpp"
#include "dispatch/table.hpp"

namespace nk {
namespace {

// The kernel with the widest results, which the table lists first.
Status find_default(nk_metric_t metric, nk_type_t left, nk_type_t right, const Names &names,
                    const ProductKernel *&found) {
    NK_TRY(require_metric(metric));
    if ((metric == NK_METRIC_HAMMING || metric == NK_METRIC_JACCARD) && (left != NK_TYPE_U1 || right != NK_TYPE_U1))
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE,
                       "the metrics Hamming and Jaccard take u1 rows, but %s has type %s and %s has type %s",
                       names.left, type_label(left), names.right, type_label(right));
    if (is_type(right))
        for (const ProductKernel *kernel : kernel_table().products_against(right))
            if (kernel->left == left && kernel->flags == 0) {
                found = kernel;
                return NK_SUCCESS;
            }
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE,
                   "there is no product where %s has type %s and %s has type %s: give %s as f32", names.left,
                   type_label(left), names.right, type_label(right), names.left);
}

nk_type_t result_of(nk_metric_t metric, nk_type_t dots) {
    return metric == NK_METRIC_DOT || metric == NK_METRIC_HAMMING || dots == NK_TYPE_F64 ? dots : NK_TYPE_F32;
}

} // namespace

Status require_metric(nk_metric_t metric) {
    if (metric >= NK_METRIC_DOT && metric <= NK_METRIC_JACCARD) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_INVALID_OPTION, "metric is %d, which is no metric", metric);
}

Status default_result(nk_metric_t metric, nk_type_t left, nk_type_t right, const Names &names, nk_type_t &result) {
    const ProductKernel *kernel = nullptr;
    NK_TRY(find_default(metric, left, right, names, kernel));
    result = result_of(metric, kernel->result);
    return NK_SUCCESS;
}

Status find_kernel(nk_metric_t metric, const Matrix &left, const Matrix &right, nk_type_t result, nk_flags_t flags,
                   const Names &names, const ProductKernel *&kernel) {
    if (left.columns != right.columns)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s has depth %zu, but %s has depth %zu", names.left, left.columns,
                       names.right, right.columns);
    NK_TRY(find_default(metric, left.type, right.type, names, kernel));
    const KernelTable &table = kernel_table();
    const nk_type_t usual = result_of(metric, kernel->result);
    if (result != usual) kernel = result == NK_TYPE_F32 ? table.product(left.type, right.type, result, 0) : nullptr;
    if (kernel == nullptr)
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %s, but %s rows and %s rows give %s", names.result,
                       type_label(result), type_label(left.type), type_label(right.type), type_label(usual));
    if ((flags & kernel_flags) != 0)
        kernel = table.product(left.type, right.type, kernel->result, flags & kernel_flags);
    if (kernel == nullptr)
        return NK_FAIL(NK_ERROR_INVALID_OPTION,
                       "options->flags do not apply to %s rows and %s rows: compensated sums are for f64, and signed "
                       "bits for u1 against wider rows",
                       type_label(left.type), type_label(right.type));
    if (left.columns <= kernel->max_depth) return NK_SUCCESS;
    if (kernel->result != NK_TYPE_F32)
        return NK_FAIL(NK_ERROR_DEPTH_OVERFLOW, "a depth of %zu could overflow %s sums of %s x %s: the most is %zu",
                       left.columns, type_label(kernel->result), type_label(left.type), type_label(right.type),
                       kernel->max_depth);
    // Floats that are summed as integers have no limit of their own: past that engine's, they are summed as floats,
    // in pieces that are exact too.
    kernel = table.product(NK_TYPE_F32, right.type, NK_TYPE_F32, 0);
    return NK_SUCCESS;
}

} // namespace nk

nk_status_t nk_result_type(nk_metric_t metric, nk_type_t left, nk_type_t right, nk_type_t *result) {
    NK_TRY(nk::require_pointer(result, "result"));
    return nk::default_result(metric, left, right, {"left", "right", "result"}, *result);
}
