// q-matmul/  a product with a bias and a multiplier for each column, requantized to bytes, against i8 dots of the same
// bytes and the same pack.
#include "families.hpp"
#include "product.hpp"
#include "requantizer.hpp"

#include <array>

namespace bench {
namespace {

struct Variant {
    const char *name;
    nk_type_t type; // of x and y
    ZeroPoints zeros;
    Range range;
};

constexpr std::array variants{Variant{"i8", NK_TYPE_I8, {}, Range::full},
                              Variant{"i8-7bit", NK_TYPE_I8, {}, Range::seven_bit},
                              Variant{"u8-zero-points", NK_TYPE_U8, {121, -3, 130}, Range::full}};

void against_dots(Session &session, const Variant &variant, const Shape &shape) {
    const std::string name = case_name("q-matmul", variant.name, shape.name(), 1);
    if (!session.wants(name)) return;
    const Operands operands(kernel_named("i8.i8.i32"), shape, session.settings(), variant.range);
    Product product(operands, Product::Right::packed);
    Case timed = product.as_case(session, name, 1);
    timed.engine = operands.kernel.engine_for(variant.range);
    timed.rival = Rival{"i8 dots", timed.ours, timed.engine};

    nk_matrix_t x = operands.left.view();
    x.type = variant.type;
    const Matrix y(variant.type, shape.rows, shape.columns);
    const Requantizer requantizer(shape.columns, shape.depth, variant.zeros);
    timed.ours = {[&, requantization = requantizer.view(), output = y.output()] {
        check(nk_q_matmul(&x, &product.next_right(), &requantization, &output, nullptr));
    }};
    timed.ours.run_first();
    const auto sum = [&](size_t row, size_t column) {
        int32_t total = 0;
        for (size_t index = 0; index < shape.depth; ++index)
            total += (byte_at(x, row * shape.depth + index) - variant.zeros.x) *
                     (byte_at(operands.right.view(), column * shape.depth + index) - variant.zeros.w);
        return total;
    };
    requantizer.verify(name, y.view(), sum, [&](size_t row, size_t column) { return row * shape.columns + column; });
    session.run(timed);
}

} // namespace

void bench_q_matmul(Session &session) {
    for (const Variant &variant : variants)
        for (const Shape &shape : {weights_by(1), weights_by(16), weights_by(64), weights_by(512), cached_shape})
            against_dots(session, variant, shape.sized_for(session.settings()));
}

} // namespace bench
