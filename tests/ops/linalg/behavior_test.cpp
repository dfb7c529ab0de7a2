// What linear algebra promises beside accuracy: the same bits, a status for each item, and its use of resources.
#include "ops/linalg/calls.hpp"

#include <cmath>

using namespace support;
using namespace support::linalg;

namespace {

// Positive definite matrices with large diagonals, which suit every call, or random ones, which need pivoting.
Tensor matrices(Random &random, nk_type_t type, const Axes &batch, std::size_t size, bool positive = true) {
    Tensor all = random_tensor(random, type, batch + Axes{size, size});
    for (std::size_t item = 0; positive && item < count_of(batch); ++item)
        all.put(item, positive_matrix(Kind::repeated, type, size, random.below(SIZE_MAX)));
    return all;
}

// Positive definite because its diagonal outweighs the rest, which is quick to make at any size. Only the lower
// triangle is meant.
Matrix dominant(Random &random, nk_type_t type, std::size_t size) {
    Matrix matrix = random.matrix(type, size, size);
    double largest = 0;
    for (std::size_t at = 0; at < size * size; ++at)
        largest = std::max(largest, std::fabs(matrix.value(at / size, at % size)));
    for (std::size_t row = 0; row < size; ++row) matrix.set(row, row, static_cast<double>(size) * largest);
    return matrix;
}

// The first three have right-hand sides.
std::vector<TensorCall> every_call(Random &random, nk_type_t type, const Axes &batch, std::size_t size,
                                   std::size_t count) {
    const Tensor a = matrices(random, type, batch, size, false);
    const Tensor positive = matrices(random, type, batch, size);
    const Tensor b = random_tensor(random, type, batch + Axes{size, count});
    return {solve(a, b),
            lu_solve(results(lu(a), random), b, NK_FLAG_TRANSPOSE),
            solve_triangular(positive, b, NK_FLAG_UPPER),
            lu(a),
            cholesky(positive),
            det(positive),
            logdet(a),
            qr(random_tensor(random, type, batch + Axes{size + 3, size})),
            svd(random_tensor(random, type, batch + Axes{size, size + 3}))};
}

// One item of each tensor whose first `axes` are a batch.
std::vector<Tensor> items_of(std::vector<Tensor> tensors, std::size_t axes, std::size_t item) {
    for (Tensor &tensor : tensors) {
        const Axes shape(tensor.shape.data() + axes, tensor.shape.data() + tensor.shape.size());
        tensor = Tensor(tensor.item(item, shape.size()), shape);
    }
    return tensors;
}

std::vector<Tensor> results_alone(TensorCall call, std::size_t axes, std::size_t item, Random &random) {
    call.inputs = items_of(call.inputs, axes, item);
    call.outputs = items_of(call.outputs, axes, item);
    call.items = 1;
    return results(call, random);
}

void set(Tensor &tensor, std::size_t item, std::size_t row, std::size_t column, long double value) {
    Matrix matrix = tensor.item(item);
    matrix.set(row, column, value);
    tensor.put(item, matrix);
}

constexpr std::size_t batch_size = 19;
constexpr std::size_t first_bad = 5;
constexpr std::size_t second_bad = 17;

// `spoiled` differs from `good` in the first bad item. Another gets a NaN here, and the rest must not notice either.
void expect_item_failure(const TensorCall &good, TensorCall spoiled, nk_status_t status, const char *words) {
    INFO(describe(good));
    set(spoiled.inputs[0], second_bad, 1, 1, NAN);
    const Outcome outcome = StoredCall(spoiled).run();
    expect_error(outcome.status, status, "item " + std::to_string(first_bad));
    expect_error(outcome.status, status, words);
    std::vector<nk_status_t> statuses(batch_size, NK_SUCCESS);
    statuses[first_bad] = status;
    statuses[second_bad] = NK_ERROR_NOT_FINITE;
    CHECK((outcome.statuses == statuses));
    const std::vector<Tensor> expected = StoredCall(good).run().outputs;
    for (const std::size_t item : {std::size_t{0}, first_bad - 1, first_bad + 1, second_bad + 1})
        expect_outputs(items_of(outcome.outputs, 1, item), items_of(expected, 1, item));
    StoredCall without_statuses(spoiled);
    without_statuses.arguments.statuses = nullptr;
    CHECK(without_statuses.invoke() == status);
}

} // namespace

TEST_CASE("An item's bits depend neither on its batch nor on the strides", "[linalg][same-bits]") {
    Random random(860);
    for (const nk_type_t type : types) {
        for (const std::size_t size : {1U, 4U, 8U, 16U, 17U}) {
            for (const TensorCall &call : every_call(random, type, {3, 7}, size, random.extent(5))) {
                INFO(describe(call));
                const std::vector<Tensor> whole = results(call, random);
                for (const std::size_t item : {random.below(16), std::size_t{20}})
                    expect_outputs(results_alone(call, 2, item, random), items_of(whole, 2, item));
            }
        }
        for (const TensorCall &call : every_call(random, type, {}, 37, 5)) expect_same_in_any_layout(call);
        for (const TensorCall &call : every_call(random, type, {2, 0}, 3, 2)) succeed(StoredCall(call).invoke());
    }
}

TEST_CASE("Small systems in a batch have the bits of their factors' solutions", "[linalg][same-bits]") {
    Random random(861);
    for (const nk_type_t type : types) {
        for (std::size_t size = 1; size <= 17; ++size) {
            CAPTURE(type, size);
            const std::size_t batch = 17 + random.below(20);
            Tensor a = matrices(random, type, {batch}, size, false);
            a.put(1, sample_matrix(Kind::bidiagonal, type, size, size, size));
            if (size > 1) set(a, 2, size - 1, 0, -a.item(2).value(0, 0)); // a tie, if that is the largest
            const Tensor b = random_tensor(random, type, {batch, size, size % 3 == 0 ? 1 : random.extent(20)});
            const std::vector<Tensor> x = results(solve(a, b), random);
            expect_outputs(results(lu_solve(results(lu(a), random), b), random), x);
            for (std::size_t item = 0; item < batch; item += 4)
                expect_no_problem(reference::solution_error(a.item(item), b.item(item), x[0].item(item)));
            expect_outputs(results_alone(solve(a, b), 1, batch - 1, random), items_of(x, 1, batch - 1));
        }
    }
}

TEST_CASE("A solution is the same as a vector, among others, shared by a batch and in place", "[linalg][same-bits]") {
    Random random(862);
    for (const nk_type_t type : types) {
        for (const std::size_t size : {5U, 16U, 70U}) {
            const Tensor a = matrices(random, type, {3}, size);
            const Matrix first = a.item(0);
            const Matrix b = random.matrix(type, size, 67);
            const Tensor vector = as_vector(b.block(0, size, 66, 1));
            const auto call = [&](int which, const Tensor &matrix, const Tensor &sides) {
                if (which == 2) return lu_solve(results(lu(matrix), random), sides, NK_FLAG_TRANSPOSE);
                return which == 0 ? solve(matrix, sides) : solve_triangular(matrix, sides);
            };
            for (int which = 0; which < 3; ++which) {
                CAPTURE(type, size, which);
                const auto solved = [&](const Tensor &matrix, const Tensor &sides) {
                    return results(call(which, matrix, sides), random)[0];
                };
                const Matrix x = solved(first, b).item();
                const Tensor many(b.cycled(3 * size), {3, size, 67});
                expect_same(solved(first, b.block(0, size, 9, 3)).item(), x.block(0, size, 9, 3));
                expect_same(solved(first, vector).item(), x.block(0, size, 66, 1));
                expect_same(solved(a, vector).item(2, 1), solved(a.item(2), vector).item());
                expect_same(solved(first, many).item(2), x);
                expect_outputs({solved(a, b), StoredCall(call(which, a, many), random).run_in_place()},
                               {solved(a, many), solved(a, many)});
                expect_same(StoredCall(call(which, first, b), random).run_in_place().item(), x);
                CHECK(solved(first, Matrix(type, size, 0)).codes.empty());
            }
        }
    }
}

TEST_CASE("One vector for each system is solved as one column for each", "[linalg][same-bits]") {
    Random random(870);
    for (const nk_type_t type : types) {
        for (const std::size_t size : {1U, 5U, 20U}) {
            // In a batch as long as a vector, `b` has the shape of a shared matrix too.
            for (const Axes &batch : {Axes{}, Axes{size}, Axes{2, 9}}) {
                std::vector<TensorCall> calls = every_call(random, type, batch, size, 1);
                calls[3] = solve(matrices(random, type, {}, size), calls[0].inputs[1]);
                for (std::size_t which = 0; which < 4; ++which) {
                    const TensorCall call = with_vectors(calls[which]);
                    INFO(describe(call));
                    const Tensor x = results(call, random)[0];
                    CHECK(x.codes == results(calls[which], random)[0].codes);
                    CHECK(StoredCall(call, random).run_in_place() == x);
                }
            }
        }
    }
}

TEST_CASE("Leaving out some outputs changes no bit of the others", "[linalg][same-bits]") {
    Random random(863);
    for (const nk_type_t type : types) {
        std::vector<TensorCall> calls = {logdet(random.matrix(type, 9, 9))};
        for (const auto &[rows, columns] : {std::array<std::size_t, 2>{5, 3}, {66, 70}, {150, 35}, {35, 150}}) {
            const Matrix a = sample_matrix(rows == 35 ? Kind::repeated : Kind::random, type, rows, columns, rows);
            calls.insert(calls.end(), {qr(a), svd(a)});
        }
        for (const TensorCall &call : calls) {
            const std::vector<Tensor> all = results(call, random);
            for (unsigned omitted = 1; omitted + 1 < 1U << all.size(); ++omitted) {
                if ((omitted & ~call.optional_outputs) != 0) continue;
                CAPTURE(describe(call), omitted);
                StoredCall stored(call, random);
                std::vector<Tensor> expected = all;
                for (std::size_t index = 0; index < all.size(); ++index) {
                    if ((omitted >> index & 1) == 0) continue;
                    stored.arguments.out[index] = nullptr;
                    expected[index] = call.outputs[index];
                }
                expect_outputs(stored.run().outputs, expected);
            }
        }
    }
}

TEST_CASE("Linear algebra does not depend on the threads", "[linalg][same-bits][once][slow]") {
    Random random(864);
    for (const TensorCall &call : every_call(random, NK_TYPE_F32, {}, 170, 130)) expect_same_on_any_threads(call);
    for (TensorCall &call : every_call(random, NK_TYPE_F64, {150}, 7, 2)) {
        expect_same_on_any_threads(call);
        if (call.inputs.size() == 1) continue;
        for (const std::size_t item : {40U, 149U}) set(call.inputs[0], item, 0, 0, item == 40 ? 0 : NAN);
        expect_same_on_any_threads(call);
    }
    expect_same_on_any_threads(svd(random.matrix(NK_TYPE_F64, 260, 100)));
    for (const TensorCall &call : every_call(random, NK_TYPE_F64, {3}, 40, 3)) expect_same_in_float_modes(call);
}

TEST_CASE("An item that fails has its own status, is named with its pivot, and harms no other", "[linalg][edges]") {
    Random random(865);
    for (const auto &[type, size] : {std::pair<nk_type_t, std::size_t>{NK_TYPE_F32, 8}, {NK_TYPE_F64, 35}}) {
        const std::vector<TensorCall> calls = every_call(random, type, {batch_size}, size, 2);
        const std::size_t pivot = size - 2;
        const std::string named = "pivot " + std::to_string(pivot);
        for (std::size_t which = 0; which < calls.size(); ++which) {
            const TensorCall &good = calls[which];
            TensorCall infinite = good;
            set(infinite.inputs.back(), first_bad, size - 1, 1, -HUGE_VALL);
            expect_item_failure(good, infinite, NK_ERROR_NOT_FINITE, good.names[good.inputs.size()]);
            if (which > 4) continue;
            TensorCall singular = good;
            for (std::size_t row = 0; row < size; ++row) set(singular.inputs[0], first_bad, row, pivot, 0);
            expect_item_failure(good, singular, which == 4 ? NK_ERROR_NOT_POSITIVE_DEFINITE : NK_ERROR_SINGULAR,
                                named.c_str());
        }
    }
}

TEST_CASE("Cholesky in several bands has the same bits in any layout and on any threads", "[linalg][same-bits][slow]") {
    Random random(870);
    for (const nk_type_t type : types) {
        const TensorCall call = cholesky(reference::lower_triangle(dominant(random, type, 403), NAN));
        expect_same_in_any_layout(call);
        if (type == NK_TYPE_F64) expect_same_on_any_threads(call);
    }
}

TEST_CASE("Cholesky finds a bad element in any band", "[linalg][edges]") {
    Random random(871);
    for (const nk_type_t type : types) {
        const Matrix good = dominant(random, type, 270);
        for (const auto &[row, column] : {std::array<std::size_t, 2>{0, 0}, {140, 3}, {269, 268}, {269, 269}}) {
            CAPTURE(type, row, column);
            Matrix a = good;
            a.set(row, row, -1);
            expect_error(StoredCall(cholesky(a)).invoke(), NK_ERROR_NOT_POSITIVE_DEFINITE,
                         "pivot " + std::to_string(row));
            a.set(269, 200, NAN); // which counts for more, although it may come later
            CHECK(StoredCall(cholesky(a)).invoke() == NK_ERROR_NOT_FINITE);
            for (const long double bad : {HUGE_VALL, -HUGE_VALL, std::nanl("")}) {
                a = good;
                a.set(row, column, bad);
                CHECK(StoredCall(cholesky(a)).invoke() == NK_ERROR_NOT_FINITE);
            }
        }
    }
}

TEST_CASE("A factor or a solution beyond the type's range is an overflow", "[linalg][edges]") {
    Random random(866);
    for (const nk_type_t type : types) {
        const long double top = type == NK_TYPE_F32 ? 0x1.8p127L : 0x1.8p1023L;
        const Matrix small(type, 2, 2, {0.25, 0, 0, 1});
        const Matrix b(type, 2, 1, {top});
        const Matrix growing(type, 2, 2, {top, top, -top, top});
        for (const TensorCall &call :
             {solve(small, b), solve(Tensor(small.cycled(40), {20, 2, 2}), b), solve_triangular(small, b),
              lu_solve(results(lu(small), random), b), lu(growing), qr(growing), svd(growing)}) {
            INFO(describe(call));
            const Outcome outcome = StoredCall(call).run();
            CHECK((outcome.status == NK_ERROR_OVERFLOW && outcome.statuses.back() == NK_ERROR_OVERFLOW));
        }
        for (const long double corner : {1.0L, 0.5L, -1.0L})
            expect_error(StoredCall(cholesky(Matrix(type, 2, 2, {1, 1, 1, corner}))).invoke(),
                         NK_ERROR_NOT_POSITIVE_DEFINITE, "pivot 1");
    }
}

TEST_CASE("Linear algebra reports progress and can be cancelled", "[linalg][once][slow]") {
    Random random(867);
    for (const TensorCall &call : every_call(random, NK_TYPE_F64, {}, 150, 40)) expect_progress(call);
    for (const TensorCall &call : every_call(random, NK_TYPE_F32, {100}, 4, 1)) expect_progress(call);
}

TEST_CASE("Linear algebra needs no memory but its workspace", "[linalg][resources][once][slow][native]") {
    Random random(868);
    std::vector<TensorCall> calls = every_call(random, NK_TYPE_F64, {}, 140, 150);
    for (const TensorCall &call : every_call(random, NK_TYPE_F32, {100}, 8, 2)) calls.push_back(call);
    calls.push_back(svd(random_tensor(random, NK_TYPE_F32, {9, 200, 50})));
    const Tensor shared = matrices(random, NK_TYPE_F64, {}, 40);
    calls.push_back(with_vectors(solve(shared, random_tensor(random, NK_TYPE_F64, {300, 40, 1}))));
    expect_thrift(calls);
}

TEST_CASE("Linear algebra refuses each bad argument", "[linalg][bad-input][once]") {
    Random random(869);
    std::vector<TensorCall> calls = every_call(random, NK_TYPE_F64, {3}, 5, 4);
    for (const TensorCall &call : calls) {
        expect_refusals(call);
        StoredCall stored(call);
        stored.operands[0].input.rank = 1;
        expect_refusal(stored, NK_ERROR_RANK, call.names[1]);
    }
    for (const long double pivot : {-1, 5}) {
        set(calls[1].inputs[1], 0, 2, 4, pivot);
        expect_refusal(StoredCall(calls[1]), NK_ERROR_OUT_OF_RANGE, "pivots");
    }
    for (const TensorCall &call : {calls[7], calls[8]}) {
        StoredCall stored(call);
        stored.arguments.out = {};
        expect_refusal(stored, NK_ERROR_NULL_POINTER, call.names[2]);
    }
    expect_refusal(StoredCall(det(Matrix(NK_TYPE_I64, 2, 2))), NK_ERROR_UNSUPPORTED_TYPE, "a");
    calls[0].flags = calls[3].flags = NK_FLAG_VECTORS;
    expect_refusal(StoredCall(calls[0]), NK_ERROR_SHAPE_MISMATCH, "x");
    expect_refusal(StoredCall(calls[3]), NK_ERROR_INVALID_OPTION, "flags");
    calls[0].flags = NK_FLAG_TRANSPOSE;
    expect_refusal(StoredCall(calls[0]), NK_ERROR_INVALID_OPTION, "flags");

    nk_tensor_t a{nullptr, NK_TYPE_F64, 2, {5, 5}, {}};
    std::size_t bytes = 0;
    succeed(nk_linalg_workspace_size(NK_LINALG_SVD, &a, nullptr, nullptr, &bytes));
    for (const nk_linalg_call_t call : {0, NK_LINALG_SVD + 1})
        expect_error(nk_linalg_workspace_size(call, &a, nullptr, nullptr, &bytes), NK_ERROR_INVALID_OPTION, "call");
    expect_error(nk_linalg_workspace_size(NK_LINALG_SOLVE, &a, nullptr, nullptr, &bytes), NK_ERROR_NULL_POINTER, "b");
    a.shape[0] = a.shape[1] = std::size_t{1} << 40;
    expect_error(nk_linalg_workspace_size(NK_LINALG_LU, &a, nullptr, nullptr, &bytes), NK_ERROR_SIZE_OVERFLOW, "a");
}
