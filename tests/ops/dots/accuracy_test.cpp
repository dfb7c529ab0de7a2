// Every kernel in the table against the wide reference, over shapes and layouts that cross each blocking edge.
#include "support/expect.hpp"

using namespace support;

namespace {

// Each shape packed and unpacked, the first with buffers that end at a guard page and the second that start at one.
// A kernel takes every `step`th shape.
void check_shapes(const std::vector<Shape> &shapes, Fill fill, std::size_t step = 1) {
    Random random(1);
    for (const Kernel &kernel : kernels()) {
        for (Shape shape : share(shapes, step, kernel.index)) {
            shape.depth = std::min(shape.depth, kernel.max_depth);
            const Product product = random_product(random, kernel, shape, fill);
            CAPTURE(describe(kernel), shape.rows, shape.columns, shape.depth);
            const Matrix c = product.multiply();
            expect_accurate(product, c);
            const Layout first{Order::compact, 0};
            expect_same(product.multiply({first, first, first}), c);
        }
    }
}

void check_random_products(std::uint64_t seed, std::size_t count, const Shape &limits) {
    Random random(seed);
    const Pool pool = make_pool(3);
    for (const Kernel &kernel : kernels()) {
        for (std::size_t trial = 0; trial < count; ++trial) {
            const Shape shape{random.extent(limits.rows), random.extent(limits.columns), random.extent(limits.depth)};
            const Layouts layouts{random.input_layout(), random.input_layout(), random.output_layout()};
            const nk_executor_t *executor = random.below(2) == 0 ? nullptr : nk_pool_executor(pool.get());
            const Product product = random_product(random, kernel, shape);
            const Matrix start = random.matrix(kernel.result, shape.rows, shape.columns);
            const Matrix *accumulated = random.below(3) == 0 ? &start : nullptr;
            CAPTURE(trial, describe(kernel), describe(layouts), shape.rows, shape.columns, shape.depth);
            expect_accurate(product, product.multiply(layouts, executor, accumulated), accumulated);
        }
    }
}

} // namespace

TEST_CASE("Dots are accurate in a whole tile, its remainders and a single row", "[dots][quick]") {
    check_shapes({{1, 70, 37}, {3, 19, 137}, {17, 35, 21}}, Fill::ordinary);
}

TEST_CASE("Dots are accurate for every count of rows in and around a tile", "[dots]") {
    std::vector<Shape> shapes = {{64, 70, 37}};
    for (std::size_t rows = 1; rows <= 30; ++rows) shapes.push_back({rows, rows < 4 ? 150U : 67U, 11});
    check_shapes(shapes, Fill::ordinary);
}

TEST_CASE("Dots are accurate for columns around each multiple of a panel", "[dots]") {
    std::vector<Shape> shapes;
    for (const std::size_t columns :
         {1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 48, 49, 63, 64, 65, 127, 128, 129, 257})
        for (const std::size_t rows : {1, 2, 13}) shapes.push_back({rows, columns, 9});
    check_shapes(shapes, Fill::ordinary, 2);
}

TEST_CASE("Dots are accurate for depths around each group, vector and block", "[dots]") {
    std::vector<Shape> shapes;
    for (const std::size_t depth : {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129, 255, 256, 257})
        for (const std::size_t rows : {1, 15}) shapes.push_back({rows, 19, depth});
    check_shapes(shapes, Fill::ordinary, 3);
}

TEST_CASE("Deep dots lose no term", "[dots]") {
    check_shapes({{1, 17, 1023}, {7, 17, 1024}, {15, 3, 1025}, {2, 17, 4099}, {15, 5, 4099}}, Fill::whole, 2);
}

TEST_CASE("Dots are accurate over many blocks of rows or of columns", "[dots]") {
    check_shapes({{301, 35, 21}, {613, 17, 6}, {1, 2113, 21}, {17, 2113, 6}}, Fill::ordinary, 2);
}

TEST_CASE("Dots are accurate over many blocks in two directions at once", "[dots][slow]") {
    check_shapes({{613, 270, 3}, {270, 5, 1100}, {9, 270, 700}}, Fill::whole, 7);
}

TEST_CASE("Dots of rows larger than any scratch block lose no term", "[dots][slow]") {
    check_shapes({{2, 1, 200'003}}, Fill::whole, 5);
}

TEST_CASE("Dots are accurate in random shapes and layouts", "[dots]") { check_random_products(2, 20, {40, 150, 90}); }

TEST_CASE("Dots are accurate in larger random shapes and layouts", "[dots][slow]") {
    check_random_products(3, 1, {300, 200, 2500});
}

TEST_CASE("Accumulating a product of depth 0 keeps the output", "[dots]") {
    Random random(4);
    for (const Kernel &kernel : kernels()) {
        CAPTURE(describe(kernel));
        const Matrix start = random.matrix(kernel.result, 7, 19);
        expect_same(random_product(random, kernel, {7, 19, 0}).multiply({}, nullptr, &start), start);
    }
}

TEST_CASE("Deep dots add the output's value just once", "[dots]") {
    Random random(5);
    for (const Kernel &kernel : kernels()) {
        for (const Layouts &layouts : {Layouts{}, Layouts{{}, {}, {Order::transposed}}}) {
            CAPTURE(describe(kernel), describe(layouts));
            const Product product = random_product(random, kernel, {8, 17, 2500}, Fill::whole);
            const Matrix start = random.matrix(kernel.result, 8, 17, Fill::whole);
            expect_accurate(product, product.multiply(layouts, nullptr, &start), &start);
        }
    }
}
