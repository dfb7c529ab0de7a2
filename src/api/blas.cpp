#include "ops/blas/blas.hpp"

#include "api/call.hpp"
#include "api/tensors.hpp"
#include "contract/blas.hpp"
#include "dispatch/table.hpp"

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

const BlasOperations &operations(nk_type_t type) { return type == NK_TYPE_I64 ? integer_blas : real_blas; }

// A part takes a share of the rows, or of the columns if those are more.
Status run_gemm(const Blas &blas, Gemm &job) {
    Dense &c = job.c.first;
    if (blas.execution.parts != 1 && c.rows >= c.columns) {
        const Range rows = blas.execution.share({0, c.rows}, max_tile_rows);
        job.a.first = job.a.first.part(rows.begin, 0, rows.size());
        c = c.part(rows.begin, 0, rows.size());
    } else if (blas.execution.parts != 1) {
        const Range columns = blas.execution.share({0, c.columns}, 2 * panel_lanes);
        job.b.first = job.b.first.part(0, columns.begin, SIZE_MAX, columns.size());
        c = c.part(0, columns.begin, SIZE_MAX, columns.size());
    }
    return job.batch.items == 0 || c.empty() ? NK_SUCCESS : operations(blas.type).gemm(blas, job);
}

// Up to this, all three matrices stay in the first-level cache, or nearly, and a second thread has nothing to add.
constexpr size_t short_extent = 64;

struct Rows {
    const void *data;
    size_t rows;
    size_t columns;
    size_t stride;

    [[nodiscard]] bool is_small(size_t size) const {
        return data != nullptr && rows - 1 < short_extent && columns - 1 < short_extent && stride >= columns * size &&
               stride <= UINT32_MAX;
    }
    [[nodiscard]] bool is_before(const Rows &other, size_t size) const {
        return reinterpret_cast<uintptr_t>(data) + (rows - 1) * stride + columns * size <=
               reinterpret_cast<uintptr_t>(other.data);
    }
    [[nodiscard]] Grid grid(size_t size) const {
        return {static_cast<Byte *>(const_cast<void *>(data)), as_stride(stride), as_stride(size)};
    }
};

// A small product takes less time than the checks that can explain any mistake. So one whose arguments are plainly
// right goes straight to the kernel, and any other, right or wrong, the long way.
NK_INLINE bool multiply_if_small(nk_type_t type, const void *alpha, const Rows &a, const Rows &b, const void *beta,
                                 const Rows &c) {
    const size_t size = type == NK_TYPE_F32 ? 4 : 8;
    if ((type != NK_TYPE_F32 && type != NK_TYPE_F64) || !a.is_small(size) || !b.is_small(size) || !c.is_small(size) ||
        a.columns != b.rows || a.rows != c.rows || b.columns != c.columns ||
        !(c.is_before(a, size) || a.is_before(c, size)) || !(c.is_before(b, size) || b.is_before(c, size)))
        return false;
    const FloatModeScope mode;
    const BlasKernels &kernels = kernel_table().blas[type == NK_TYPE_F32];
    kernels.multiply({a.grid(size).read_only(), b.grid(size).read_only(), c.grid(size), c.rows, c.columns, a.columns,
                      real_or(type, alpha, 1), real_or(type, beta, 0)},
                     kernels.strip_bytes);
    return true;
}

// Whether the options are plainly right, and would change nothing in a small product.
bool asks_for_nothing(const nk_options_t *options) {
    return options == nullptr || (options->size == sizeof *options && options->flags == 0 && options->part == 0 &&
                                  options->parts <= 1 && options->progress == nullptr &&
                                  (options->executor == nullptr || options->executor->parallel_for != nullptr));
}

// Without data unless the tensor is one matrix of that type with plain rows.
template <class Descriptor>
Rows rows_of(const Descriptor *tensor, nk_type_t type) {
    const ptrdiff_t size = type == NK_TYPE_F32 ? 4 : 8;
    if (tensor == nullptr || tensor->rank != 2 || tensor->type != type ||
        (tensor->strides[1] != 0 && tensor->strides[1] != size))
        return {};
    return {tensor->data, tensor->shape[0], tensor->shape[1],
            tensor->strides[0] != 0 ? static_cast<size_t>(tensor->strides[0])
                                    : tensor->shape[1] * static_cast<size_t>(size)};
}

template <class Value>
constexpr nk_type_t type_of = std::is_integral_v<Value> ? NK_TYPE_I64
                              : sizeof(Value) == 4      ? NK_TYPE_F32
                                                        : NK_TYPE_F64;

// The descriptors of the typed calls.
template <class Value, class Descriptor = std::conditional_t<std::is_const_v<Value>, nk_tensor_t, nk_output_tensor_t>>
Descriptor typed_vector(Value *data, size_t length) {
    return {data, type_of<Value>, 1, {length}, {}};
}

template <class Value, class Descriptor = std::conditional_t<std::is_const_v<Value>, nk_tensor_t, nk_output_tensor_t>>
Status typed_rows(Value *data, size_t rows, size_t columns, size_t stride, const char *name, Descriptor &tensor) {
    Matrix checked;
    NK_TRY(typed_matrix(data, type_of<Value>, rows, columns, stride, name, checked));
    tensor = {data, checked.type, 2, {rows, columns}, {checked.grid.row_stride}};
    return NK_SUCCESS;
}

template <class Value>
Status typed_gemm(size_t m, size_t n, size_t k, const Value *alpha, const Value *a, size_t a_stride, const Value *b,
                  size_t b_stride, const Value *beta, Value *c, size_t c_stride) {
    if (multiply_if_small(type_of<Value>, alpha, {a, m, k, a_stride}, {b, k, n, b_stride}, beta, {c, m, n, c_stride}))
        return NK_SUCCESS;
    nk_tensor_t left;
    nk_tensor_t right;
    nk_output_tensor_t result;
    NK_TRY(typed_rows(a, m, k, a_stride, "a", left));
    NK_TRY(typed_rows(b, k, n, b_stride, "b", right));
    NK_TRY(typed_rows(c, m, n, c_stride, "c", result));
    return nk_blas_gemm(alpha, &left, &right, beta, &result, nullptr);
}

template <class Value>
Status typed_gemv(size_t m, size_t n, Value alpha, const Value *a, size_t a_stride, const Value *x, Value beta,
                  Value *y) {
    nk_tensor_t matrix;
    NK_TRY(typed_rows(a, m, n, a_stride, "a", matrix));
    const nk_tensor_t input = typed_vector(x, n);
    const nk_output_tensor_t output = typed_vector(y, m);
    return nk_blas_gemv(&alpha, &matrix, &input, &beta, &output, nullptr);
}

template <class Value>
Status typed_dot(size_t n, const Value *x, const Value *y, Value *result) {
    const nk_tensor_t left = typed_vector(x, n);
    const nk_tensor_t right = typed_vector(y, n);
    return nk_blas_dot(&left, &right, result, nullptr);
}

template <class Value>
Status typed_axpy(size_t n, Value alpha, const Value *x, Value *y) {
    const nk_tensor_t input = typed_vector(x, n);
    const nk_output_tensor_t output = typed_vector(y, n);
    return nk_blas_axpy(&alpha, &input, &output, nullptr);
}

template <class Value>
Status typed_scale(size_t n, Value alpha, Value *x) {
    const nk_output_tensor_t output = typed_vector(x, n);
    return nk_blas_scale(&alpha, &output, nullptr);
}

} // namespace

nk_status_t nk_blas_gemm(const void *alpha, const nk_tensor_t *a, const nk_tensor_t *b, const void *beta,
                         const nk_output_tensor_t *c, const nk_options_t *options) {
    if (asks_for_nothing(options) && a != nullptr &&
        multiply_if_small(a->type, alpha, rows_of(a, a->type), rows_of(b, a->type), beta, rows_of(c, a->type)))
        return NK_SUCCESS;
    return with_options(options, 0, [&](const Call &call) {
        Argument left("a");
        Argument right("b");
        Argument result("c");
        NK_TRY(read_first(left, a));
        NK_TRY(read_other(right, b, left));
        NK_TRY(read_other(result, c, left));
        for (const Argument *matrix : {&left, &right, &result}) NK_TRY(matrix->require_least_rank(2));
        Gemm job;
        job.batch = result.batch(2);
        NK_TRY(left.stack(job.batch, 2, left.extent(2), left.extent(1), job.a));
        NK_TRY(right.stack(job.batch, 2, left.extent(1), right.extent(1), job.b));
        NK_TRY(result.stack(job.batch, 2, left.extent(2), right.extent(1), job.c));
        for (const Argument *matrix : {&left, &right, &result}) NK_TRY(require_rows(*matrix));
        NK_TRY(result.require_apart(left));
        NK_TRY(result.require_apart(right));
        return run_gemm({kernel_table(), call.execution, left.type, alpha, beta}, job);
    });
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
        Gemm job;
        NK_TRY(matrix.stack({}, 2, matrix.extent(2), matrix.extent(1), job.a));
        NK_TRY(vector_of(input, matrix.extent(1), job.b));
        NK_TRY(vector_of(output, matrix.extent(2), job.c));
        NK_TRY(require_rows(matrix));
        NK_TRY(output.require_apart(matrix));
        NK_TRY(output.require_apart(input));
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
        Argument left("x");
        Argument right("y");
        Stack vectors[2];
        NK_TRY(require_one_part(call));
        NK_TRY(read_first(left, x));
        NK_TRY(read_other(right, y, left));
        NK_TRY(vector_of(left, left.shape[0], vectors[0]));
        NK_TRY(vector_of(right, left.shape[0], vectors[1]));
        NK_TRY(require_pointer(result, "result"));
        return operations(left.type).dot({kernel_table(), call.execution, left.type}, vectors[0].first,
                                         vectors[1].first, result);
    });
}

nk_status_t nk_blas_axpy(const void *alpha, const nk_tensor_t *x, const nk_output_tensor_t *y,
                         const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Argument input("x");
        Argument output("y");
        Stack vectors[2];
        NK_TRY(require_one_part(call));
        NK_TRY(read_first(input, x));
        NK_TRY(read_other(output, y, input));
        NK_TRY(vector_of(input, input.shape[0], vectors[0]));
        NK_TRY(vector_of(output, input.shape[0], vectors[1]));
        NK_TRY(output.require_same_or_apart(input));
        return operations(input.type)
            .scale({kernel_table(), call.execution, input.type, alpha}, vectors[0].first, true, vectors[1].first);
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

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define NK_TYPED_BLAS(name, T)                                                                                         \
    nk_status_t nk_blas_gemm_##name(size_t m, size_t n, size_t k, T alpha, const T *a, size_t a_stride, const T *b,    \
                                    size_t b_stride, T beta, T *c, size_t c_stride) {                                  \
        return typed_gemm(m, n, k, &alpha, a, a_stride, b, b_stride, &beta, c, c_stride);                              \
    }                                                                                                                  \
    nk_status_t nk_blas_matmul_##name(size_t m, size_t n, size_t k, const T *a, size_t a_stride, const T *b,           \
                                      size_t b_stride, T *c, size_t c_stride) {                                        \
        return typed_gemm<T>(m, n, k, nullptr, a, a_stride, b, b_stride, nullptr, c, c_stride);                        \
    }                                                                                                                  \
    nk_status_t nk_blas_gemv_##name(size_t m, size_t n, T alpha, const T *a, size_t a_stride, const T *x, T beta,      \
                                    T *y) {                                                                            \
        return typed_gemv(m, n, alpha, a, a_stride, x, beta, y);                                                       \
    }                                                                                                                  \
    nk_status_t nk_blas_dot_##name(size_t n, const T *x, const T *y, T *result) { return typed_dot(n, x, y, result); } \
    nk_status_t nk_blas_axpy_##name(size_t n, T alpha, const T *x, T *y) { return typed_axpy(n, alpha, x, y); }        \
    nk_status_t nk_blas_scale_##name(size_t n, T alpha, T *x) { return typed_scale(n, alpha, x); }

NK_TYPED_BLAS(i64, int64_t)
NK_TYPED_BLAS(f32, float)
NK_TYPED_BLAS(f64, double)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
