#include "ops/linalg/linalg.hpp"

#include "api/call.hpp"
#include "api/tensors.hpp"
#include "dispatch/table.hpp"

#include <cinttypes>

using namespace nk;

namespace {

// The last axes of a result.
enum Form : uint8_t { like_a, like_b, one_element, one_pivot_a_row, tall_factor, wide_factor, values };

struct Result {
    const nk_output_tensor_t *given = nullptr;
    const char *name = nullptr; // null for none
    Form form = like_a;
    bool is_optional = false;
};

struct Request {
    nk_linalg_call_t call;
    const nk_tensor_t *a;
    const char *name = "a";
    const nk_tensor_t *pivots = nullptr;
    const nk_tensor_t *b = nullptr;
    Result results[3] = {};
    nk_flags_t flags = 0;
    bool is_logarithmic = false;
};

bool has_sides(nk_linalg_call_t call) {
    return call == NK_LINALG_SOLVE || call == NK_LINALG_LU_SOLVE || call == NK_LINALG_SOLVE_TRIANGULAR;
}

Status require_matrices(nk_linalg_call_t call, const Argument &a) {
    NK_TRY(a.require_type({NK_TYPE_F32, NK_TYPE_F64}, "f32 or f64"));
    NK_TRY(a.require_least_rank(2));
    if (call == NK_LINALG_QR || call == NK_LINALG_SVD || a.extent(1) == a.extent(2)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s is %zu x %zu, but must be square", a.name, a.extent(2), a.extent(1));
}

// The argument `b`.
struct RightSides : Argument {
    explicit RightSides(nk_flags_t flags) : Argument("b"), are_vectors_((flags & NK_FLAG_VECTORS) != 0) {}

    // The axes that belong to one system: 1 for a vector, and 2 for a matrix.
    [[nodiscard]] size_t item_axes() const { return are_vectors_ || rank == 1 ? 1 : 2; }

  private:
    bool are_vectors_;
};

// Right-hand sides or solutions, where a vector becomes one column.
Status stack_sides(const Argument &sides, const RightSides &b, const Batch &batch, size_t size, Stack &stack) {
    if (b.item_axes() == 2) return sides.stack(batch, 2, size, b.extent(1), stack);
    NK_TRY(sides.stack(batch, 1, 1, size, stack));
    stack.first = stack.first.transposed();
    stack.first.grid.column_stride = as_stride(bytes_of(b.type, 1));
    return NK_SUCCESS;
}

size_t axes_of(Form form, const RightSides &b) {
    if (form == like_b) return b.item_axes();
    return form == one_element ? 0 : form == one_pivot_a_row || form == values ? 1 : 2;
}

Status stack_result(const Argument &result, Form form, const Argument &a, const RightSides &b, const Batch &batch,
                    Stack &stack) {
    if (form == like_b) return stack_sides(result, b, batch, a.extent(1), stack);
    const size_t inner = axes_of(form, b);
    const size_t shorter = smaller(a.extent(1), a.extent(2));
    return result.stack(batch, inner,
                        inner != 2            ? 1
                        : form == wide_factor ? shorter
                                              : a.extent(2),
                        inner == 0            ? 1
                        : form == wide_factor ? a.extent(1)
                                              : shorter,
                        stack);
}

Status require_pivots(const linalg::Problem &problem) {
    const size_t size = problem.a.first.rows;
    for (size_t item = 0; item < problem.batch.items && !problem.results[0].first.empty(); ++item) {
        const Dense pivots = problem.pivots.item(problem.batch, item);
        for (size_t row = 0; row < size; ++row)
            if (const auto pivot = load<int32_t>(pivots.at(0, row)); pivot < 0 || static_cast<size_t>(pivot) >= size)
                return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "pivots[%zu] of item %zu is %" PRId32 ", but lu has %zu rows",
                               row, item, pivot, size);
    }
    return NK_SUCCESS;
}

// The first result that is given says how large the batch is.
Status read_results(const Request &request, const Argument &a, const Argument &pivots, const RightSides &b,
                    linalg::Problem &problem) {
    Argument results[] = {Argument(request.results[0].name), Argument(request.results[1].name),
                          Argument(request.results[2].name)};
    Accesses accesses;
    bool has_batch = false;
    for (size_t index = 0; index < 3; ++index) {
        const Result &wanted = request.results[index];
        Argument &result = results[index];
        if (wanted.name == nullptr || (wanted.is_optional && wanted.given == nullptr)) continue;
        NK_TRY(result.read(wanted.given, wanted.form == one_pivot_a_row ? NK_TYPE_I32 : a.type));
        if (!has_batch) {
            NK_TRY(result.require_least_rank(axes_of(wanted.form, b) + a.rank - 2));
            problem.batch = result.batch(axes_of(wanted.form, b));
            has_batch = true;
        }
        NK_TRY(stack_result(result, wanted.form, a, b, problem.batch, problem.results[index]));
        accesses.writes(result.view(), result.name);
    }
    accesses.reads(a.view(), a.name).reads(pivots.view(), pivots.name);
    NK_TRY(accesses.reads_in_place(b.view(), b.name, "x").status());
    return has_batch
               ? NK_SUCCESS
               : NK_FAIL(NK_ERROR_NULL_POINTER, "%s is null, and so are the other outputs", request.results[0].name);
}

Status check_and_compute(const Request &request, nk_status_t *statuses, const nk_options_t *options) {
    const nk_flags_t allowed = request.flags | (has_sides(request.call) ? NK_FLAG_VECTORS : 0);
    return with_options(options, allowed, [&](const Call &call) {
        Argument a(request.name);
        Argument pivots("pivots");
        RightSides b(call.flags);
        NK_TRY(require_one_part(call));
        NK_TRY(a.read(request.a));
        NK_TRY(require_matrices(request.call, a));
        if (request.call == NK_LINALG_LU_SOLVE) NK_TRY(pivots.read(request.pivots, NK_TYPE_I32));
        if (has_sides(request.call)) {
            NK_TRY(b.read(request.b, a.type));
            NK_TRY(b.require_least_rank(1));
        }
        linalg::Problem problem{};
        problem.call = request.call;
        problem.type = a.type;
        problem.flags = call.flags;
        problem.name = request.name;
        problem.is_logarithmic = request.is_logarithmic;
        problem.statuses = statuses;
        NK_TRY(read_results(request, a, pivots, b, problem));
        NK_TRY(a.stack(problem.batch, 2, a.extent(2), a.extent(1), problem.a));
        NK_TRY(pivots.stack(problem.batch, 1, 1, a.extent(1), problem.pivots));
        if (b.is_present()) NK_TRY(stack_sides(b, b, problem.batch, a.extent(1), problem.b));
        if (pivots.is_present()) NK_TRY(require_pivots(problem));
        return linalg::run_linalg(kernel_table(), problem, call.execution, call.workspace);
    });
}

} // namespace

nk_status_t nk_linalg_solve(const nk_tensor_t *a, const nk_tensor_t *b, const nk_output_tensor_t *x,
                            nk_status_t *statuses, const nk_options_t *options) {
    return check_and_compute({.call = NK_LINALG_SOLVE, .a = a, .b = b, .results = {{x, "x", like_b}}}, statuses,
                             options);
}

nk_status_t nk_linalg_lu(const nk_tensor_t *a, const nk_output_tensor_t *lu, const nk_output_tensor_t *pivots,
                         nk_status_t *statuses, const nk_options_t *options) {
    return check_and_compute(
        {.call = NK_LINALG_LU, .a = a, .results = {{lu, "lu", like_a}, {pivots, "pivots", one_pivot_a_row}}}, statuses,
        options);
}

nk_status_t nk_linalg_lu_solve(const nk_tensor_t *lu, const nk_tensor_t *pivots, const nk_tensor_t *b,
                               const nk_output_tensor_t *x, nk_status_t *statuses, const nk_options_t *options) {
    return check_and_compute({.call = NK_LINALG_LU_SOLVE,
                              .a = lu,
                              .name = "lu",
                              .pivots = pivots,
                              .b = b,
                              .results = {{x, "x", like_b}},
                              .flags = NK_FLAG_TRANSPOSE},
                             statuses, options);
}

nk_status_t nk_linalg_solve_triangular(const nk_tensor_t *t, const nk_tensor_t *b, const nk_output_tensor_t *x,
                                       nk_status_t *statuses, const nk_options_t *options) {
    return check_and_compute({.call = NK_LINALG_SOLVE_TRIANGULAR,
                              .a = t,
                              .name = "t",
                              .b = b,
                              .results = {{x, "x", like_b}},
                              .flags = NK_FLAG_UPPER | NK_FLAG_TRANSPOSE | NK_FLAG_UNIT_DIAGONAL},
                             statuses, options);
}

nk_status_t nk_linalg_cholesky(const nk_tensor_t *a, const nk_output_tensor_t *l, nk_status_t *statuses,
                               const nk_options_t *options) {
    return check_and_compute({.call = NK_LINALG_CHOLESKY, .a = a, .results = {{l, "l", like_a}}}, statuses, options);
}

nk_status_t nk_linalg_det(const nk_tensor_t *a, const nk_output_tensor_t *det, nk_status_t *statuses,
                          const nk_options_t *options) {
    return check_and_compute({.call = NK_LINALG_DET, .a = a, .results = {{det, "det", one_element}}}, statuses,
                             options);
}

nk_status_t nk_linalg_logdet(const nk_tensor_t *a, const nk_output_tensor_t *logdet, const nk_output_tensor_t *sign,
                             nk_status_t *statuses, const nk_options_t *options) {
    return check_and_compute({.call = NK_LINALG_DET,
                              .a = a,
                              .results = {{logdet, "logdet", one_element}, {sign, "sign", one_element, true}},
                              .is_logarithmic = true},
                             statuses, options);
}

nk_status_t nk_linalg_qr(const nk_tensor_t *a, const nk_output_tensor_t *q, const nk_output_tensor_t *r,
                         nk_status_t *statuses, const nk_options_t *options) {
    return check_and_compute(
        {.call = NK_LINALG_QR, .a = a, .results = {{q, "q", tall_factor, true}, {r, "r", wide_factor, true}}}, statuses,
        options);
}

nk_status_t nk_linalg_svd(const nk_tensor_t *a, const nk_output_tensor_t *u, const nk_output_tensor_t *s,
                          const nk_output_tensor_t *vt, nk_status_t *statuses, const nk_options_t *options) {
    return check_and_compute(
        {.call = NK_LINALG_SVD,
         .a = a,
         .results = {{u, "u", tall_factor, true}, {s, "s", values, true}, {vt, "vt", wide_factor, true}}},
        statuses, options);
}

nk_status_t nk_linalg_workspace_size(nk_linalg_call_t call, const nk_tensor_t *a, const nk_tensor_t *b,
                                     const nk_options_t *options, size_t *bytes) {
    constexpr nk_flags_t allowed = NK_FLAG_UPPER | NK_FLAG_TRANSPOSE | NK_FLAG_UNIT_DIAGONAL | NK_FLAG_VECTORS;
    return with_options(options, allowed, [&](const Call &settings) {
        if (call < NK_LINALG_SOLVE || call > NK_LINALG_SVD)
            return NK_FAIL(NK_ERROR_INVALID_OPTION, "call is %d, which is no NK_LINALG constant", call);
        Argument matrices("a");
        NK_TRY(require_pointer(bytes, "bytes"));
        NK_TRY(matrices.read_shape(a));
        NK_TRY(require_matrices(call, matrices));
        linalg::Problem problem{};
        problem.call = call;
        problem.type = matrices.type;
        problem.batch = matrices.batch(2);
        problem.a.first = {{}, matrices.extent(2), matrices.extent(1)};
        if (has_sides(call)) {
            RightSides sides(settings.flags);
            NK_TRY(sides.read_shape(b));
            NK_TRY(sides.require_least_rank(1));
            problem.b.first = {{}, matrices.extent(1), sides.item_axes() == 1 ? 1 : sides.extent(1)};
            const auto extent_or_1 = [](const Argument &of, size_t from_end) {
                return from_end <= of.rank ? of.extent(from_end) : 1;
            };
            Checked items = 1;
            for (size_t axis = 1; axis <= larger(matrices.rank, sides.rank); ++axis)
                items = items * larger(extent_or_1(matrices, 2 + axis), extent_or_1(sides, sides.item_axes() + axis));
            problem.batch.items = items.fits() ? items.value() : SIZE_MAX;
        }
        return linalg::linalg_workspace_bytes(kernel_table(), problem, settings.execution, *bytes);
    });
}
