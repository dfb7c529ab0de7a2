// The search for one nearest row of many queries has its own kernels, and must still give the bits of sorting.
#include "ops/search/ranking.hpp"
#include "support/expect.hpp"

#include <cmath>

using namespace support;

namespace {

// The first is scored in f32, and the second in int16 on the paths where that is faster.
constexpr Shape few{70, 23, 9};
constexpr Shape many{530, 67, 65};

void expect_sorted(const Product &product, const Layouts &layouts = {}, const nk_executor_t *executor = nullptr) {
    for (const nk_type_t result : {NK_TYPE_F32, NK_TYPE_F64}) {
        Search search({kernel_for(NK_TYPE_F32, NK_TYPE_F32, result), product.a, product.b}, NK_METRIC_DOT, layouts);
        search.settings.id_base = 1000;
        for (const nk_metric_t metric : metrics_of(search.kernel)) {
            search.settings.metric = metric;
            CAPTURE(describe(product.a), describe(product.b), describe(layouts));
            CHECK(search.error({1}, executor) == "");
        }
    }
}

Matrix transformed(Matrix matrix, long double factor, long double offset = 0) {
    for (std::size_t row = 0; row < matrix.rows; ++row)
        for (std::size_t column = 0; column < matrix.columns; ++column)
            matrix.set(row, column, matrix.value(row, column) * factor + offset);
    return matrix;
}

} // namespace

TEST_CASE("Assignment equals sorting", "[search][assign][quick]") {
    Random random(360);
    for (const Shape &shape : {few, many}) expect_sorted(random_product(random, wide_f32(), shape));
}

TEST_CASE("Assignment takes any shape and layout, on any threads", "[search][assign]") {
    Random random(361);
    const Pool pool = make_pool(3);
    for (int trial = 0; trial < 12; ++trial) {
        const Shape least = trial % 3 == 0 ? Shape{512, 64, 64} : Shape{64, 1, 1};
        const Shape shape{least.rows + random.below(200), least.columns + random.extent(80) - 1,
                          least.depth + random.extent(70) - 1};
        const Layouts layouts{random.input_layout(), random.input_layout(), random.output_layout()};
        expect_sorted(random_product(random, wide_f32(), shape), layouts,
                      trial % 2 == 0 ? nk_pool_executor(pool.get()) : nullptr);
    }
}

TEST_CASE("Assignment decides near ties as the exact values do", "[search][assign][slow]") {
    Random random(362);
    for (const Shape &shape : {few, many})
        for (const int bits : {6, 12, 16, 20, 23}) {
            // Each centroid has a twin that differs only from that bit on, and some have exact copies.
            Product product = random_product(random, wide_f32(), shape);
            for (std::size_t row = 0; row + 1 < shape.columns; row += 2)
                for (std::size_t column = 0; column < shape.depth; ++column) {
                    const auto change =
                        row % 6 == 0 ? 0 : std::ldexp(static_cast<long double>(random.below(5)) - 2, -bits);
                    product.b.set(row + 1, column, product.b.value(row, column) * (1 + change));
                }
            expect_sorted(product);
        }
}

TEST_CASE("Assignment is exact at any scale, with ties, and with rows that are not finite", "[search][assign][slow]") {
    Random random(363);
    for (const Shape &shape : {few, many}) {
        const Product usual = random_product(random, wide_f32(), shape);
        expect_sorted(random_product(random, wide_f32(), shape, Fill::whole));
        for (const long double scale : {1e-22L, 1e-12L, 1e12L, 1e18L}) {
            expect_sorted({usual.kernel, transformed(usual.a, scale), transformed(usual.b, scale)});
            expect_sorted({usual.kernel, transformed(usual.a, scale), usual.b});
        }
        expect_sorted({usual.kernel, transformed(usual.a, 1, 300), transformed(usual.b, 1, 300)});

        Product odd = usual;
        odd.a.put_rows(0, random.matrix(NK_TYPE_F32, 10, shape.depth, Fill::any_bits));
        odd.a.put_rows(10, Matrix(NK_TYPE_F32, 3, shape.depth, {HUGE_VALL, 0, NAN, 1}));
        odd.a.put_rows(13, Matrix(NK_TYPE_F32, 2, shape.depth));
        odd.a.put_rows(15, usual.b.row_range(0, 20));
        odd.b.put_rows(20, transformed(usual.b.row_range(20, 1), 1e6));
        odd.b.put_rows(21, transformed(usual.b.row_range(21, 2), 1e-6));
        expect_sorted(odd);
        odd.b.put_rows(3, Matrix(NK_TYPE_F32, 1, shape.depth, {1, NAN}));
        expect_sorted(odd);
    }
}

TEST_CASE("Assignment runs in the workspace that it asks for", "[search][assign]") {
    Random random(364);
    const Search search(random_product(random, wide_f32(), many), NK_METRIC_EUCLIDEAN);
    const StoredRanking output = search.make_output(1);
    nk_options_t options = make_options();
    const Buffer workspace(search.workspace_size(output, &options));
    options.workspace = workspace.data();
    options.workspace_size = workspace.size();
    succeed(search.call(output, &options));
    CHECK(!is_poison(workspace.read()));
    CHECK(difference(output.read(), search.expected(1)) == "");
}
