// BLAS in f32 and f64, and what all three types share: batches, typed calls, threads and refusals.
#include "ops/blas/calls.hpp"

#include <cmath>
#include <cstring>

using namespace support;
using reference::gemm_error;
using reference::transposed;

namespace {

constexpr std::array<nk_type_t, 2> float_types = {NK_TYPE_F32, NK_TYPE_F64};
constexpr std::array<nk_type_t, 3> all_types = {NK_TYPE_F32, NK_TYPE_F64, NK_TYPE_I64};

// In i64, small enough that nothing overflows.
Matrix operand(Random &random, nk_type_t type, std::size_t rows, std::size_t columns) {
    const Matrix matrix = random.matrix(type, rows, columns);
    return type == NK_TYPE_I64 ? reference::confined(matrix, -1000, 1000) : matrix;
}

// gemm, matmul, gemv, dot, axpy and scale. The last three have vectors of `length`.
std::vector<TensorCall> six_calls(Random &random, nk_type_t type, const Extents &extents, std::size_t length) {
    const auto [m, n, k] = extents;
    const Matrix a = operand(random, type, m, k);
    const Matrix b = operand(random, type, k, n);
    const Matrix c = operand(random, type, m, n);
    const Matrix x = operand(random, type, length, 1);
    const Matrix y = operand(random, type, length, 1);
    return {gemm(700, a, b, -3, c), matmul(a, b, c), gemv(700, b, c.row_range(0, 1), -3, a.row_range(0, 1)), dot(x, y),
            axpy(700, x, y),        scale(700, x)};
}

Scalar any_scalar(Random &random) {
    const std::array<Scalar, 6> scalars = {Scalar{}, 0, 1, -1, 0.3F, -2.5};
    return scalars[random.below(scalars.size())];
}

// Where beta is zero the output starts as NaN, which must not be read.
Matrix start(Random &random, nk_type_t type, std::size_t rows, std::size_t columns, Scalar beta) {
    return beta.value_or(0) == 0 ? unwritten(type, rows, columns) : random.matrix(type, rows, columns);
}

// `call` computes alpha a b + beta times its output, for these scalars or their defaults.
void expect_product(Random &random, const TensorCall &call, Scalar alpha, const Matrix &a, const Matrix &b,
                    Scalar beta) {
    INFO(describe(call));
    expect_no_problem(
        gemm_error(alpha.value_or(1), a, b, beta.value_or(0), call.outputs[0].item(), results(call, random)[0].item()));
}

void expect_gemm(Random &random, nk_type_t type, const Extents &extents) {
    const auto [m, n, k] = extents;
    const Scalar alpha = any_scalar(random);
    const Scalar beta = any_scalar(random);
    const Fill fill = k > 100 ? Fill::whole : Fill::ordinary; // so that a lost term stands out of the error bound
    const Matrix a = random.matrix(type, m, k, fill);
    const Matrix b = random.matrix(type, k, n, fill);
    expect_product(random, gemm(alpha, a, b, beta, start(random, type, m, n, beta)), alpha, a, b, beta);
}

template <class Element>
struct TypedCalls {
    using Size = std::size_t;
    using In = const Element *;
    nk_status_t (*gemm)(Size, Size, Size, Element, In, Size, In, Size, Element, Element *, Size);
    nk_status_t (*matmul)(Size, Size, Size, In, Size, In, Size, Element *, Size);
    nk_status_t (*gemv)(Size, Size, Element, In, Size, In, Element, Element *);
    nk_status_t (*dot)(Size, In, In, Element *);
    nk_status_t (*axpy)(Size, Element, In, Element *);
    nk_status_t (*scale)(Size, Element, Element *);

    // The typed form of one of six_calls.
    [[nodiscard]] nk_status_t invoke(std::size_t which, const TensorArguments &with) const {
        const auto in = [&](Size index) { return static_cast<In>(with.in[index]->data); };
        const auto stride = [&](Size index) { return static_cast<Size>(with.in[index]->strides[0]); };
        const nk_output_tensor_t &output = *with.out[0];
        auto *out = static_cast<Element *>(output.data);
        const Size m = output.shape[0];
        const Size n = output.shape[1];
        const auto out_stride = static_cast<Size>(output.strides[0]);
        switch (which) {
        case 0: return gemm(m, n, with.in[0]->shape[1], 700, in(0), stride(0), in(1), stride(1), -3, out, out_stride);
        case 1: return matmul(m, n, with.in[0]->shape[1], in(0), stride(0), in(1), stride(1), out, out_stride);
        case 2: return gemv(m, with.in[0]->shape[1], 700, in(0), stride(0), in(1), -3, out);
        case 3: return dot(with.in[0]->shape[0], in(0), in(1), out);
        case 4: return axpy(m, 700, in(0), out);
        default: return scale(m, 700, out);
        }
    }
};

nk_status_t invoke_typed(nk_type_t type, std::size_t which, const TensorArguments &with) {
    if (type == NK_TYPE_F32)
        return TypedCalls<float>{nk_blas_gemm_f32, nk_blas_matmul_f32, nk_blas_gemv_f32,
                                 nk_blas_dot_f32,  nk_blas_axpy_f32,   nk_blas_scale_f32}
            .invoke(which, with);
    if (type == NK_TYPE_F64)
        return TypedCalls<double>{nk_blas_gemm_f64, nk_blas_matmul_f64, nk_blas_gemv_f64,
                                  nk_blas_dot_f64,  nk_blas_axpy_f64,   nk_blas_scale_f64}
            .invoke(which, with);
    return TypedCalls<std::int64_t>{nk_blas_gemm_i64, nk_blas_matmul_i64, nk_blas_gemv_i64,
                                    nk_blas_dot_i64,  nk_blas_axpy_i64,   nk_blas_scale_i64}
        .invoke(which, with);
}

} // namespace

TEST_CASE("A float gemm is accurate at a tiny shape and across tiles", "[blas][quick]") {
    Random random(799);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_F64})
        for (const Extents &extents : {Extents{3, 5, 4}, Extents{15, 37, 19}, Extents{33, 70, 40}})
            expect_gemm(random, type, extents);
}

TEST_CASE("A float gemm is accurate at small, thin and empty shapes", "[blas]") {
    Random random(800);
    for (const nk_type_t type : float_types) {
        for (int turn = 0; turn < 90; ++turn)
            expect_gemm(random, type, {random.extent(60), random.extent(100), random.extent(70)});
        for (const Extents &extents : std::initializer_list<Extents>{
                 {1, 1, 1}, {1, 300, 301}, {300, 1, 301}, {1, 1, 4099}, {70, 90, 1}, {9, 35, 0}, {0, 5, 5}, {5, 0, 5}})
            for (int turn = 0; turn < 3; ++turn) expect_gemm(random, type, extents);
    }
}

TEST_CASE("An element of a float gemm depends on its row and its column alone", "[blas][same-bits][slow]") {
    Random random(801);
    for (const nk_type_t type : float_types) {
        const Extents thin = type == NK_TYPE_F32 ? Extents{5, 700, 900} : Extents{257, 19, 530};
        for (const auto &[m, n, k] : {Extents{70, 300, 600}, thin}) {
            const Matrix a = random.matrix(type, m, k);
            const Matrix b = random.matrix(type, k, n);
            const Matrix c = random.matrix(type, m, n);
            const TensorCall call = gemm(0.3F, a, b, -2.5, c);
            INFO(describe(call));
            const Matrix whole = StoredCall(call).run().outputs[0].item();
            expect_no_problem(gemm_error(0.3F, a, b, -2.5, c, whole));
            expect_same(results(gemm(0.3F, transposed(b), transposed(a), -2.5, transposed(c)), random)[0].item(),
                        transposed(whole));
            for (const auto &[height, width] :
                 {std::pair{std::size_t{1}, n}, {m, 1}, {1, 1}, {2, 17}, {5, n - 1}, {m - 1, 8}}) {
                const std::size_t row = random.below(m - height + 1);
                const std::size_t column = random.below(n - width + 1);
                const TensorCall part = gemm(0.3F, a.row_range(row, height), b.block(0, k, column, width), -2.5,
                                             c.block(row, height, column, width));
                expect_same(results(part, random)[0].item(), whole.block(row, height, column, width));
            }
        }
    }
}

TEST_CASE("Float gemv, dot, axpy and scale are accurate at every tail", "[blas][quick]") {
    Random random(802);
    for (const nk_type_t type : float_types) {
        const Matrix one(type, 1, 1, {1});
        for (std::size_t turn = 0; turn < 72; ++turn) {
            const std::size_t n = turn < 68 ? turn : 15 * turn;
            const std::size_t m = random.below(80);
            const Scalar alpha = any_scalar(random);
            const Scalar beta = any_scalar(random);
            const Matrix a = random.matrix(type, m, n);
            const Matrix x = random.matrix(type, n, 1);
            const Matrix y = random.matrix(type, n, 1);
            expect_product(random, gemv(alpha, a, x, beta, start(random, type, m, 1, beta)), alpha, a, x, beta);
            expect_product(random, dot(x, y), 1, transposed(x), y, 0);
            expect_product(random, axpy(alpha, x, y), alpha, x, one, 1);
            expect_product(random, scale(alpha, x), alpha, x, one, 0);
        }
    }
}

TEST_CASE("A beta of zero does not read the output, and an alpha of zero reads the inputs", "[blas][edges]") {
    Random random(803);
    for (const nk_type_t type : float_types) {
        Matrix a(type, 7, 3, {1});
        const Matrix b(type, 3, 17, {1});
        expect_outputs(results(gemm(1, a, b, 0, unwritten(type, 7, 17)), random), {Matrix(type, 7, 17, {3})});
        a.set(4, 1, NAN);
        Matrix expected(type, 7, 17, {6});
        expected.put_rows(4, Matrix(type, 1, 17, {NAN}));
        const auto expect_nans = [&](const TensorCall &call, const Matrix &right) {
            expect_same(with_plain_nans(results(call, random)[0].item()), with_plain_nans(right));
        };
        const Matrix threes(type, 7, 1, {3});
        expect_nans(gemm(0, a, b, 2, Matrix(type, 7, 17, {3})), expected);
        expect_nans(gemv(0, a, b.block(0, 3, 0, 1), 2, threes), expected.block(0, 7, 0, 1));
        expect_nans(axpy(0, a.block(0, 7, 1, 1), Matrix(type, 7, 1, {6})), expected.block(0, 7, 0, 1));
        expect_nans(scale(0, a.block(0, 7, 1, 1)), Matrix(type, 7, 1, {0, 0, 0, 0, NAN, 0, 0}));
    }
}

TEST_CASE("Each item of a batch is its own gemm, and an input may serve many", "[blas]") {
    Random random(804);
    const auto batched = [&](nk_type_t type, const Axes &shape) {
        return Tensor(operand(random, type, 1, count_of(shape)), shape);
    };
    // The leading axes of an input, and the item of it that serves each of the output's [2, 3].
    const std::vector<std::pair<Axes, Axes>> inputs = {{{2, 3}, {0, 1, 2, 3, 4, 5}},
                                                       {{3}, {0, 1, 2, 0, 1, 2}},
                                                       {{2, 1}, {0, 0, 0, 1, 1, 1}},
                                                       {{}, {0, 0, 0, 0, 0, 0}}};
    for (const nk_type_t type : all_types) {
        for (std::size_t pair = 0; pair < 16; ++pair) {
            const auto &[a_axes, a_items] = inputs[pair / 4];
            const auto &[b_axes, b_items] = inputs[pair % 4];
            const auto [m, n, k] = Extents{random.extent(30), random.extent(40), random.extent(30)};
            const Tensor a = batched(type, a_axes + Axes{m, k});
            const Tensor b = batched(type, b_axes + Axes{k, n});
            const Tensor c = batched(type, {2, 3, m, n});
            Tensor expected = c;
            for (std::size_t item = 0; item < 6; ++item) {
                const TensorCall alone = gemm(700, a.item(a_items[item]), b.item(b_items[item]), -3, c.item(item));
                expected.put(item, results(alone, random)[0].item());
            }
            expect_outputs(results(gemm(700, a, b, -3, c), random), {expected});
        }
        const Tensor a = batched(type, {2, 1, 2, 1, 3, 5, 9, 20});
        const Tensor b = batched(type, {20, 33});
        expect_same_on_any_threads(matmul(a, b, Tensor(type, {2, 1, 2, 2, 3, 5, 9, 33})));
        succeed(StoredCall(matmul(a.item(), b, Tensor(type, {0, 9, 33}))).run().status);
    }
}

TEST_CASE("Typed BLAS calls, matmul and an axpy in place give the bits of the general calls", "[blas][same-bits]") {
    Random random(805);
    for (const nk_type_t type : all_types) {
        const std::vector<TensorCall> calls = six_calls(random, type, {13, 37, 21}, 77);
        for (std::size_t which = 0; which < calls.size(); ++which) {
            INFO(describe(calls[which]));
            StoredCall stored(calls[which], {Order::padded});
            expect_outputs(stored.read(invoke_typed(type, which, stored.arguments)).outputs,
                           StoredCall(calls[which]).run().outputs);
            stored.operands.back().output.data = nullptr;
            expect_error(invoke_typed(type, which, stored.arguments), NK_ERROR_NULL_POINTER, calls[which].names.back());
        }
        const TensorCall &product = calls[1];
        expect_outputs(results(product, random),
                       results(gemm({}, product.inputs[0], product.inputs[1], {}, product.outputs[0]), random));
        const Matrix x = operand(random, type, 77, 1);
        expect_outputs({StoredCall(axpy(700, x, x), random).run_in_place()}, results(axpy(700, x, x), random));
    }
}

TEST_CASE("BLAS results do not depend on threads and parts", "[blas][same-bits][once][slow]") {
    Random random(806);
    for (const nk_type_t type : all_types) {
        const std::vector<TensorCall> calls = six_calls(random, type, {40, 270, 150}, 40'001);
        for (const std::size_t which : {0U, 2U, 3U, 4U, 5U}) expect_same_on_any_threads(calls[which]);
        expect_same_on_any_threads(calls[2], {Order::transposed});
        expect_same_in_float_modes(calls[0]);
    }
}

TEST_CASE("BLAS results depend neither on strides nor on where parts meet tiles", "[blas][same-bits]") {
    Random random(810);
    for (const nk_type_t type : all_types) {
        const std::vector<TensorCall> small = six_calls(random, type, {31, 83, 29}, 301);
        expect_same_on_any_threads(small[0]);
        for (const std::size_t which : {0U, 3U, 4U, 5U}) expect_same_in_any_layout(small[which]);
        const auto product = [&](Order order) { return StoredCall(small[2], {order}).run().outputs; };
        for (const Order order : {Order::padded, Order::rows_reversed})
            expect_outputs(product(order), product(Order::compact));
        for (const Order order : {Order::columns_reversed, Order::spread})
            expect_outputs(product(order), product(Order::transposed));
    }
}

TEST_CASE("BLAS reaches rows that are more than 2^32 bytes apart", "[blas][edges]") {
    Random random(807);
    constexpr std::size_t gap = std::size_t{1} << 32;
    Reservation reservation(3 * gap);
    for (const nk_type_t type : all_types) {
        const std::vector<TensorCall> calls = six_calls(random, type, {3, 3, 3}, 3);
        const std::size_t row_size = 3 * nk_type_bits(type) / 8;
        for (std::size_t which = 0; which < 4; ++which) {
            const TensorCall &call = calls[which < 2 ? 0 : which];
            StoredCall stored(call);
            nk_tensor_t &input = stored.operands[which == 1 ? 1 : 0].input;
            const std::size_t size = row_size / (input.rank == 1 ? 3 : 1);
            const auto *dense = static_cast<const std::uint8_t *>(input.data);
            for (std::size_t row = 3; row-- != 0;)
                input.data = std::memcpy(reservation.open(row * gap, 256) + row * 64, dense + row * size, size);
            input.strides[0] = gap + 64;
            expect_outputs(stored.run().outputs, StoredCall(call).run().outputs);
        }
    }
}

TEST_CASE("BLAS reports progress, can be cancelled, and survives a lack of memory",
          "[blas][resources][once][slow][native]") {
    Random random(808);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_I64}) {
        const std::vector<TensorCall> calls = six_calls(random, type, {70, 300, 400}, 5000);
        for (const TensorCall &call : calls) expect_progress(call);
        expect_thrift(calls);
        expect_progress(six_calls(random, type, {3, 4, 5}, 6)[0]);
    }
}

TEST_CASE("BLAS refuses each bad argument", "[blas][bad-input][once]") {
    Random random(809);
    for (const nk_type_t type : {NK_TYPE_F64, NK_TYPE_I64}) {
        for (const TensorCall &call : six_calls(random, type, {3, 4, 5}, 6)) {
            expect_refusals(call);
            for (std::size_t index = 0; index < call.inputs.size() + call.outputs.size(); ++index) {
                StoredCall stored(call);
                StoredTensor &tensor = stored.operands[index];
                if (tensor.input.rank == 0) continue;
                tensor.input.rank = tensor.output.rank = tensor.input.rank - 1;
                expect_refusal(stored, NK_ERROR_RANK, call.names[1 + index]);
            }
        }
        const Tensor three(Matrix(type, 3, 16), {3, 4, 4});
        expect_refusal(StoredCall(matmul(three, three, Tensor(type, {2, 4, 4}))), NK_ERROR_SHAPE_MISMATCH, "a");
        expect_refusal(StoredCall(matmul(three.item(), three, Tensor(type, {1, 4, 4}))), NK_ERROR_SHAPE_MISMATCH, "b");
        expect_refusal(StoredCall(matmul(three, three, Tensor(type, {4, 4}))), NK_ERROR_RANK, "a");
    }
}
