#include "api/products.hpp"

#include "api/arguments.hpp"
#include "dispatch/table.hpp"
#include "ops/dots/dots.hpp"

#include <nkernels/dots.h>

namespace nk {
namespace {

Status find_kernel(const Matrix &a, const Matrix &b, nk_type_t result, const ProductKernel *&kernel) {
    kernel = kernel_table().product(a.type, b.type, result, 0);
    if (kernel == nullptr)
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "there is no product of %s rows and %s rows with c of type %s",
                       type_label(a.type), type_label(b.type), type_label(result));
    if (a.columns > kernel->max_depth)
        return NK_FAIL(NK_ERROR_DEPTH_OVERFLOW, "a depth of %zu could overflow %s sums of %s x %s: the most is %zu",
                       a.columns, type_label(result), type_label(a.type), type_label(b.type), kernel->max_depth);
    return NK_SUCCESS;
}

Status run_region(const Matrix &a, const Matrix &b, const Output &c, const Region &region, const Call &call) {
    const ProductKernel *kernel = nullptr;
    NK_TRY(find_kernel(a, b, c.type, kernel));
    if (region.empty()) return NK_SUCCESS;
    return dots({kernel_table(), fastest_form(*kernel, a), a, b}, region.share(call.execution), c, call.flags,
                call.execution);
}

} // namespace

Status run_product(const Matrix &a, const Matrix &b, const char *b_name, const Output &c, const Call &call) {
    if (a.columns != b.columns)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "a has depth %zu, but %s has depth %zu", a.columns, b_name, b.columns);
    NK_TRY(require_shape(c, "c", a.rows, b.rows));
    NK_TRY(require_apart(c, "c", a, "a"));
    NK_TRY(require_apart(c, "c", b, b_name));
    return run_region(a, b, c, {{0, a.rows}, {0, b.rows}}, call);
}

Status run_symmetric(const Matrix &vectors, const Output &c, Range window, const Call &call) {
    NK_TRY(require_shape(c, "c", vectors.rows, vectors.rows));
    NK_TRY(require_apart(c, "c", vectors, "vectors"));
    const Range all{0, vectors.rows};
    return run_region(vectors, vectors, c, {window.within(all), all, true}, call);
}

} // namespace nk

using namespace nk;

nk_status_t nk_dots(const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c, const nk_options_t *options) {
    return with_options(options, NK_FLAG_ACCUMULATE, [&](const Call &call) {
        Matrix left;
        Matrix right;
        Output output;
        NK_TRY(read_matrix(a, "a", left));
        NK_TRY(read_matrix(b, "b", right));
        NK_TRY(read_output(c, "c", output));
        return run_product(left, right, "b", output, call);
    });
}

nk_status_t nk_dots_symmetric(const nk_matrix_t *vectors, const nk_output_t *c, const nk_options_t *options) {
    return with_options(options, NK_FLAG_MIRROR, [&](const Call &call) {
        Matrix matrix;
        Output output;
        NK_TRY(read_matrix(vectors, "vectors", matrix));
        NK_TRY(read_output(c, "c", output));
        return run_symmetric(matrix, output, everything, call);
    });
}
