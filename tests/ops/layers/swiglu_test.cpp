// The clamped SwiGLU, and gates that are interleaved with their factors.
#include "variety.hpp"

#include <cfloat>
#include <cmath>

using namespace support;

namespace {

constexpr double swiglu_units = 8; // the bound of docs/accuracy.md, in units of 2^-24

void check_swiglu(LayerVariety &variety, const Matrix &gate, const Matrix &up, float alpha, float limit, float offset) {
    CAPTURE(describe(gate), describe(up), alpha, limit, offset);
    const Stored gates = variety.place(gate);
    const Stored ups = variety.place(up);
    const Stored y =
        gate.type == NK_TYPE_F32 ? gates : variety.place(unwritten(variety.real_type(), gate.rows, gate.columns));
    variety.run([&](auto *options) {
        return nk_clamped_swiglu(gates.input(), ups.input(), alpha, limit, offset, y.output(), options);
    });
    const auto expected = reference::clamped_swiglu(gate, up, alpha, limit, offset);
    CHECK(reference::inaccuracy(y.read(), expected, swiglu_units, 0x1p-126) == "");
}

// Every other column, from `first` on.
nk_matrix_t alternate_columns(nk_matrix_t matrix, std::size_t first) {
    const auto size = static_cast<std::ptrdiff_t>(nk_type_bits(matrix.type) / 8);
    const std::ptrdiff_t stride = matrix.column_stride == 0 ? size : matrix.column_stride;
    matrix.data = static_cast<const char *>(matrix.data) + static_cast<std::ptrdiff_t>(first) * stride;
    matrix.columns /= 2;
    matrix.column_stride = 2 * stride;
    return matrix;
}

} // namespace

TEST_CASE("The clamped SwiGLU cuts off the gate above, and its factor on both sides", "[layers][quick]") {
    LayerVariety variety(640);
    for (const auto &[rows, columns] : {std::pair{0, 3}, {3, 0}, {1, 1}, {70, 19}, {2, 2880}})
        for (const auto &[alpha, limit, offset] :
             {std::array{1.702F, 7.0F, 1.0F}, {1.0F, 2.5F, 0.0F}, {9.0F, INFINITY, -0.3F}}) {
            const Matrix gate = variety.operand(rows, columns);
            check_swiglu(variety, gate, variety.operand(rows, columns), alpha, limit, offset);
        }
    const std::vector<long double> edges = {NAN, HUGE_VALL, -HUGE_VALL, FLT_MAX, -FLT_MAX, -50, -70, 0, 7, -7, 1e-40};
    for (const long double up : edges)
        check_swiglu(variety, Matrix(NK_TYPE_F32, 3, edges.size(), edges), Matrix(NK_TYPE_F32, 3, edges.size(), {up}),
                     1.702F, 7, 1);
}

TEST_CASE("Interleaved gates give the bits of separate ones", "[layers][quick]") {
    LayerVariety variety(641);
    for (const auto &[rows, columns] : {std::pair{1, 1}, {70, 19}, {3, 64}, {2, 2881}})
        for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F64, NK_TYPE_I8})
            for (const Order order : output_orders) {
                CAPTURE(rows, columns, type, order);
                const Stored both(variety.matrix(type, rows, std::size_t{2} * columns), {order});
                const nk_matrix_t gate = alternate_columns(*both.input(), 0);
                const nk_matrix_t up = alternate_columns(*both.input(), 1);
                const Stored separate(unwritten(type, rows, columns));
                succeed(nk_convert(&up, separate.output(), nullptr));
                const auto results = [&, blank = unwritten(NK_TYPE_F32, rows, columns)](const nk_matrix_t *factors) {
                    const Stored clamped = variety.place(blank);
                    const Stored plain = variety.place(blank);
                    variety.run([&](auto *options) {
                        return nk_clamped_swiglu(&gate, factors, 1.702F, 7, 1, clamped.output(), options);
                    });
                    succeed(nk_gated(NK_ACTIVATION_SILU, &gate, factors, plain.output(), nullptr));
                    return std::pair(clamped.read(), plain.read());
                };
                CHECK((results(&up) == results(separate.input())));
            }
}

TEST_CASE("The clamped SwiGLU refuses bad arguments by name, and writes nothing", "[layers][once]") {
    const Stored input(Matrix(NK_TYPE_F32, 4, 6));
    const Stored other(Matrix(NK_TYPE_F32, 6, 4));
    const Stored output(unwritten(NK_TYPE_F32, 4, 6));
    const nk_matrix_t *x = input.input();
    const nk_output_t *y = output.output();
    for (const float alpha : {0.0F, -1.0F, INFINITY, NAN})
        expect_error(nk_clamped_swiglu(x, x, alpha, 7, 1, y, nullptr), NK_ERROR_OUT_OF_RANGE, "alpha");
    for (const float limit : {0.0F, -1.0F, NAN})
        expect_error(nk_clamped_swiglu(x, x, 1, limit, 1, y, nullptr), NK_ERROR_OUT_OF_RANGE, "limit");
    for (const float offset : {INFINITY, NAN})
        expect_error(nk_clamped_swiglu(x, x, 1, 7, offset, y, nullptr), NK_ERROR_OUT_OF_RANGE, "offset");
    expect_error(nk_clamped_swiglu(nullptr, x, 1, 7, 1, y, nullptr), NK_ERROR_NULL_POINTER, "gate");
    expect_error(nk_clamped_swiglu(x, other.input(), 1, 7, 1, y, nullptr), NK_ERROR_SHAPE_MISMATCH, "up");
    expect_same(output.read(), unwritten(NK_TYPE_F32, 4, 6));
}
