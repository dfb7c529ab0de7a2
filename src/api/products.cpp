#include "api/products.hpp"

#include "api/arguments.hpp"
#include "api/metrics.hpp"
#include "dispatch/table.hpp"
#include "ops/distances/distances.hpp"

#include <nkernels/dots.h>

namespace nk {
namespace {

Status compute(nk_metric_t metric, const ProductKernel &kernel, const Matrix &a, const Matrix &b, const Output &c,
               const dots::Region &region, const Call &call) {
    const dots::Region share = region.share(call.execution);
    const dots::Product product{kernel_table(),
                                dots::fastest_form(kernel, a.rows_from(share.rows.begin, share.rows.size())), a, b,
                                metric != NK_METRIC_DOT};
    return distances::distances(product, metric, share, c, call.flags, call.execution);
}

Status run_region(nk_metric_t metric, const Matrix &a, const Matrix &b, const Output &c, const Names &names,
                  const dots::Region &region, const Call &call) {
    const ProductKernel *kernel = nullptr;
    NK_TRY(find_kernel(metric, a, b, c.type, call.flags, names, kernel));
    NK_TRY(require_shape(c, names.result, a.rows, b.rows));
    NK_TRY(Accesses().writes(c, names.result).reads(a, names.left).reads(b, names.right).status());
    if (region.empty()) return NK_SUCCESS;
    // Every metric of two rows of one type is symmetric, to the last bit.
    if (a.type == b.type && dots::is_better_exchanged(a, b))
        return compute(metric, *kernel, b, a, dots::transposed(c), {{region.columns, region.rows}}, call);
    return compute(metric, *kernel, a, b, c, region, call);
}

Status general_product(nk_metric_t metric, const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c,
                       const nk_options_t *options, nk_flags_t allowed) {
    return with_options(options, allowed | NK_FLAG_GRID_OF_PARTS, [&](const Call &call) {
        Matrix left;
        Matrix right;
        Output output;
        NK_TRY(read_matrix(a, "a", left));
        NK_TRY(read_matrix(b, "b", right));
        NK_TRY(read_output(c, "c", output));
        return run_product(metric, left, right, "b", output, call);
    });
}

} // namespace

Status run_product(nk_metric_t metric, const Matrix &a, const Matrix &b, const char *b_name, const Output &c,
                   const Call &call) {
    return run_region(metric, a, b, c, {"a", b_name, "c"}, {{{0, a.rows}, {0, b.rows}}}, call);
}

Status run_symmetric(nk_metric_t metric, const Matrix &vectors, const Output &c, Range window, const Call &call) {
    const Range all{0, vectors.rows};
    return run_region(metric, vectors, vectors, c, {"vectors", "vectors", "c"}, {{window.within(all), all}, true},
                      call);
}

} // namespace nk

using namespace nk;

nk_status_t nk_dots(const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c, const nk_options_t *options) {
    return general_product(NK_METRIC_DOT, a, b, c, options, kernel_flags | NK_FLAG_ACCUMULATE);
}

nk_status_t nk_distances(nk_metric_t metric, const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c,
                         const nk_options_t *options) {
    return general_product(metric, a, b, c, options, kernel_flags);
}

nk_status_t nk_dots_symmetric(const nk_matrix_t *vectors, const nk_output_t *c, const nk_options_t *options) {
    return nk_distances_symmetric(NK_METRIC_DOT, vectors, c, options);
}

nk_status_t nk_distances_symmetric(nk_metric_t metric, const nk_matrix_t *vectors, const nk_output_t *c,
                                   const nk_options_t *options) {
    return with_options(options, NK_FLAG_MIRROR | NK_FLAG_COMPENSATED, [&](const Call &call) {
        Matrix matrix;
        Output output;
        NK_TRY(read_matrix(vectors, "vectors", matrix));
        NK_TRY(read_output(c, "c", output));
        return run_symmetric(metric, matrix, output, everything, call);
    });
}
