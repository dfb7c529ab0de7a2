// The general calls of BLAS.
#include "api/call.hpp"
#include "api/gemm.hpp"
#include "api/tensors.hpp"
#include "ops/dots/schedule.hpp"

#include <nkernels/blas.h>

using namespace nk;

namespace {

template <class Descriptor>
Status read_first(Argument &argument, const Descriptor *given) {
    NK_TRY(argument.read(given));
    return argument.require_type({NK_TYPE_F32, NK_TYPE_F64, NK_TYPE_I64}, "f32, f64 or i64");
}

template <class Descriptor>
Status read_other(Argument &argument, const Descriptor *given, const Argument &first) {
    NK_TRY(read_first(argument, given));
    if (argument.type == first.type) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "%s has type %s, but %s has %s", argument.name, type_label(argument.type),
                   first.name, type_label(first.type));
}

Status require_rows(const Argument &matrix) {
    if (matrix.type != NK_TYPE_I64 || matrix.strides[matrix.rank - 1] == sizeof(int64_t) || matrix.empty())
        return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_NOT_CONTIGUOUS,
                   "the rows of %s are not contiguous: its last stride is %td bytes, but i64 needs 8", matrix.name,
                   matrix.strides[matrix.rank - 1]);
}

Status vector_of(const Argument &argument, size_t length, Stack &vector) {
    NK_TRY(argument.require_rank(1));
    return argument.stack({}, 1, 1, length, vector);
}

// The arguments of a call on two vectors of one length.
struct Vectors {
    Argument x{"x"};
    Argument y{"y"};
    Stack x_row;
    Stack y_row;

    template <class Descriptor>
    Status read(const Call &call, const nk_tensor_t *given_x, const Descriptor *given_y) {
        NK_TRY(require_one_part(call));
        NK_TRY(read_first(x, given_x));
        NK_TRY(read_other(y, given_y, x));
        NK_TRY(vector_of(x, x.shape[0], x_row));
        return vector_of(y, x.shape[0], y_row);
    }
};

const blas::BlasOperations &operations(nk_type_t type) {
    return type == NK_TYPE_I64 ? blas::integer_blas : blas::real_blas;
}

Status run_gemm(const blas::Blas &blas, blas::Gemm &job) {
    Dense &c = job.c.first;
    const dots::Region share = dots::Region{{{0, c.rows}, {0, c.columns}}}.share(blas.execution);
    job.a.first = job.a.first.part(share.rows.begin, 0, share.rows.size());
    job.b.first = job.b.first.part(0, share.columns.begin, SIZE_MAX, share.columns.size());
    c = c.part(share.rows.begin, share.columns.begin, share.rows.size(), share.columns.size());
    return job.batch.items == 0 || c.empty() ? NK_SUCCESS : operations(blas.type).gemm(blas, job);
}

// Whether the options are plainly right, and would change nothing in a small product.
bool asks_for_nothing(const nk_options_t *options) {
    return options == nullptr || (options->size == sizeof *options && options->flags == 0 && options->part == 0 &&
                                  options->parts <= 1 && options->progress == nullptr &&
                                  (options->executor == nullptr || options->executor->parallel_for != nullptr));
}

// Describes a tensor for multiply_if_small. The data is null unless it is one matrix of that type with plain rows.
template <class Descriptor>
UncheckedRows rows_of(const Descriptor *tensor, nk_type_t type) {
    const ptrdiff_t size = type == NK_TYPE_F32 ? 4 : 8;
    if (tensor == nullptr || tensor->rank != 2 || tensor->type != type ||
        (tensor->strides[1] != 0 && tensor->strides[1] != size))
        return {};
    return {tensor->data, tensor->shape[0], tensor->shape[1],
            tensor->strides[0] != 0 ? static_cast<size_t>(tensor->strides[0])
                                    : tensor->shape[1] * static_cast<size_t>(size)};
}

} // namespace

Status nk::check_and_multiply(const void *alpha, const nk_tensor_t *a, const nk_tensor_t *b, const void *beta,
                              const nk_output_tensor_t *c, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Argument left("a");
        Argument right("b");
        Argument result("c");
        NK_TRY(read_first(left, a));
        NK_TRY(read_other(right, b, left));
        NK_TRY(read_other(result, c, left));
        for (const Argument *matrix : {&left, &right, &result}) NK_TRY(matrix->require_least_rank(2));
        blas::Gemm job;
        job.batch = result.batch(2);
        NK_TRY(left.stack(job.batch, 2, left.extent(2), left.extent(1), job.a));
        NK_TRY(right.stack(job.batch, 2, left.extent(1), right.extent(1), job.b));
        NK_TRY(result.stack(job.batch, 2, left.extent(2), right.extent(1), job.c));
        for (const Argument *matrix : {&left, &right, &result}) NK_TRY(require_rows(*matrix));
        NK_TRY(Accesses().writes(result.view(), "c").reads(left.view(), "a").reads(right.view(), "b").status());
        return run_gemm({kernel_table(), call.execution, left.type, alpha, beta}, job);
    });
}

nk_status_t nk_blas_gemm(const void *alpha, const nk_tensor_t *a, const nk_tensor_t *b, const void *beta,
                         const nk_output_tensor_t *c, const nk_options_t *options) {
    if (asks_for_nothing(options) && a != nullptr &&
        multiply_if_small(a->type, alpha, rows_of(a, a->type), rows_of(b, a->type), beta, rows_of(c, a->type)))
        return NK_SUCCESS;
    return check_and_multiply(alpha, a, b, beta, c, options);
}

nk_status_t nk_blas_matmul(const nk_tensor_t *a, const nk_tensor_t *b, const nk_output_tensor_t *c,
                           const nk_options_t *options) {
    return nk_blas_gemm(nullptr, a, b, nullptr, c, options);
}

nk_status_t nk_blas_gemv(const void *alpha, const nk_tensor_t *a, const nk_tensor_t *x, const void *beta,
                         const nk_output_tensor_t *y, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Argument matrix("a");
        Argument input("x");
        Argument output("y");
        NK_TRY(read_first(matrix, a));
        NK_TRY(read_other(input, x, matrix));
        NK_TRY(read_other(output, y, matrix));
        NK_TRY(matrix.require_rank(2));
        blas::Gemm job;
        NK_TRY(matrix.stack({}, 2, matrix.extent(2), matrix.extent(1), job.a));
        NK_TRY(vector_of(input, matrix.extent(1), job.b));
        NK_TRY(vector_of(output, matrix.extent(2), job.c));
        NK_TRY(require_rows(matrix));
        NK_TRY(Accesses().writes(output.view(), "y").reads(matrix.view(), "a").reads(input.view(), "x").status());
        const Range rows = call.execution.share({0, matrix.extent(2)}, panel_lanes);
        if (rows.empty()) return Status{NK_SUCCESS};
        return operations(matrix.type)
            .gemv({kernel_table(), call.execution, matrix.type, alpha, beta},
                  job.a.first.part(rows.begin, 0, rows.size()), job.b.first,
                  job.c.first.part(0, rows.begin, 1, rows.size()));
    });
}

nk_status_t nk_blas_dot(const nk_tensor_t *x, const nk_tensor_t *y, void *result, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Vectors vectors;
        NK_TRY(vectors.read(call, x, y));
        NK_TRY(require_pointer(result, "result"));
        const blas::Blas blas{kernel_table(), call.execution, vectors.x.type};
        return operations(blas.type).dot(blas, vectors.x_row.first, vectors.y_row.first, result);
    });
}

nk_status_t nk_blas_axpy(const void *alpha, const nk_tensor_t *x, const nk_output_tensor_t *y,
                         const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Vectors vectors;
        NK_TRY(vectors.read(call, x, y));
        NK_TRY(Accesses().writes(vectors.y.view(), "y").reads_in_place(vectors.x.view(), "x", "y").status());
        const blas::Blas blas{kernel_table(), call.execution, vectors.x.type, alpha};
        return operations(blas.type).scale(blas, vectors.x_row.first, true, vectors.y_row.first);
    });
}

nk_status_t nk_blas_scale(const void *alpha, const nk_output_tensor_t *x, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Argument output("x");
        Stack vector;
        NK_TRY(require_one_part(call));
        NK_TRY(read_first(output, x));
        NK_TRY(vector_of(output, output.shape[0], vector));
        return operations(output.type)
            .scale({kernel_table(), call.execution, output.type, alpha}, vector.first, false, vector.first);
    });
}
