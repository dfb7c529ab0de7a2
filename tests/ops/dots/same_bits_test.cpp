// The bits of a result depend on its two rows alone, for dots and for distances.
#include "support/expect.hpp"
#include "support/float_mode.hpp"

#include <cmath>

using namespace support;

namespace {

// The same row at every place of a batch gives the bits that it gives alone.
void check_batches(const std::vector<Kernel> &table, std::initializer_list<std::size_t> batch_sizes) {
    Random random(10);
    const std::array pools = {make_pool(1), make_pool(2), make_pool(7)};
    for (const Kernel &kernel : table) {
        const Product alone = random_product(random, kernel, {1, 17, 4099});
        const Matrix expected = alone.multiply();
        for (const std::size_t rows : batch_sizes) {
            CAPTURE(describe(kernel), rows);
            const StoredProduct stored({kernel, alone.a.cycled(rows), alone.b});
            for (const Pool &pool : pools)
                expect_same(stored.multiply(nk_pool_executor(pool.get())), expected.cycled(rows));
        }
    }
}

void check_threadings(const Shape &shape, std::size_t step) {
    Random random(11);
    const std::vector<Threading> all = threadings();
    for (const Kernel &kernel : kernels_and_distances(shape.rows)) {
        const Product product = random_product(random, kernel, shape);
        // Accumulating shows a share of the work that is done twice as well as one that is not done.
        const bool accumulates = kernel.metric == NK_METRIC_DOT;
        const Matrix start = random.matrix(kernel.result, shape.rows, shape.columns);
        const Matrix expected = product.multiply({}, nullptr, accumulates ? &start : nullptr);
        for (const Order order : {Order::pack, Order::compact}) {
            const StoredProduct stored(product, {{}, {order}, {}});
            for (const Threading &threading : share(all, step, random.below(step))) {
                CAPTURE(describe(kernel), describe(Layout{order}), threading.name, shape.rows);
                const Stored c(start);
                threading.run([&](const nk_options_t *options) { return stored.call(c, options); },
                              kernel.flags | (accumulates ? NK_FLAG_ACCUMULATE : 0));
                expect_same(c.read(), expected);
            }
        }
    }
}

// Makes every other row subnormal, so that flushing inputs or results to zero would show.
void shrink_odd_rows(Matrix &matrix) {
    if (!matrix.format().is_float()) return;
    for (std::size_t i = 1; i < matrix.rows; i += 2)
        for (std::size_t j = 0; j < matrix.columns; ++j)
            matrix.set(i, j, std::ldexp(matrix.value(i, j), -matrix.format().bias() - 2));
}

} // namespace

TEST_CASE("A row has the same bits at each place in a batch", "[dots][same-bits]") {
    check_batches(kernels_and_distances(0), {2, 5, 17});
}

TEST_CASE("A row has the same bits at each place in a large batch", "[dots][same-bits][slow]") {
    check_batches(share(kernels_and_distances(1), 5, 0), {257});
}

TEST_CASE("A row has the same bits among any other rows", "[dots][same-bits]") {
    Random random(12);
    for (const Kernel &kernel : kernels_and_distances(2)) {
        const Product product = random_product(random, kernel, {230, 35, 67});
        const Matrix full = product.multiply();
        for (std::size_t rows = 1; rows < 16; ++rows) {
            CAPTURE(describe(kernel), rows);
            expect_same(Product{kernel, product.a.row_range(rows, rows), product.b}.multiply(),
                        full.row_range(rows, rows));
        }
    }
}

TEST_CASE("Many rows against a few have the bits of those columns among many", "[dots][same-bits]") {
    Random random(17);
    for (const Kernel &kernel : kernels_and_distances(1)) {
        const Product product = random_product(random, kernel, {83, 35, 67});
        const Matrix full = product.multiply();
        for (const std::size_t columns : {1, 3, 8}) {
            const Layouts layouts{random.input_layout(), random.input_layout(), random.output_layout()};
            CAPTURE(describe(kernel), describe(layouts), columns);
            expect_same(Product{kernel, product.a, product.b.row_range(5, columns)}.multiply(layouts),
                        full.block(0, 83, 5, columns));
        }
    }
}

TEST_CASE("Products have the same bits with any form of threads", "[dots][same-bits]") {
    check_threadings({1, 300, 130}, 5);
    check_threadings({45, 70, 130}, 5);
}

TEST_CASE("Large products have the same bits with any form of threads", "[dots][same-bits][slow]") {
    check_threadings({210, 70, 130}, 9);
}

TEST_CASE("The parts of a product write disjoint shares", "[dots][same-bits]") {
    Random random(13);
    const Product product = random_product(random, kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32), {50, 300, 40});
    const StoredProduct stored(product);
    const Matrix blank = product.unwritten_result();
    const nk_flags_t flags = GENERATE(0, NK_FLAG_GRID_OF_PARTS);
    for (const std::size_t parts : {2, 3, 8, 100}) {
        CAPTURE(parts, flags);
        Matrix writers(NK_TYPE_U32, blank.rows, blank.columns);
        nk_options_t options = make_options(flags);
        options.parts = parts;
        for (options.part = 0; options.part < parts; ++options.part) {
            const Stored c = stored.make_output();
            succeed(stored.call(c, &options));
            const Matrix share = c.read();
            for (std::size_t index = 0; index < share.codes.size(); ++index)
                writers.codes[index] += share.codes[index] != blank.codes[index] ? 1 : 0;
        }
        expect_same(writers, Matrix(NK_TYPE_U32, blank.rows, blank.columns, {1}));
    }
}

TEST_CASE("Products have the same bits in every layout", "[dots][same-bits]") {
    Random random(14);
    const std::vector<Shape> shapes = {{1, 35, 67}, {15, 35, 67}, {3, 5, 1500}};
    for (const Kernel &kernel : kernels_and_distances(0)) {
        for (const Shape &shape : share(shapes, shapes.size(), random.below(shapes.size()))) {
            const Product product = random_product(random, kernel, shape);
            const Matrix expected = product.multiply();
            const auto check = [&](const Layouts &layouts) {
                CAPTURE(describe(kernel), describe(layouts), shape.depth);
                expect_same(product.multiply(layouts), expected);
            };
            for (const Order order : input_orders) check({.a = {order}});
            for (const Order order : input_orders) check({.b = {order}});
            for (const Order order : output_orders) check({.c = {order}});
        }
    }
}

TEST_CASE("Products have the same bits at every byte offset", "[dots][same-bits]") {
    Random random(15);
    for (const Kernel &kernel : kernels_and_distances(1)) {
        const Product product = random_product(random, kernel, {9, 18, 21});
        const Matrix expected = product.multiply();
        for (std::size_t offset = 1 + kernel.index % 7; offset < 64; offset += 7) {
            CAPTURE(describe(kernel), offset);
            const Layout strided{Order::compact, offset};
            expect_same(product.multiply({strided, {Order::pack, offset}, strided}), expected);
            expect_same(Product{kernel, product.a.row_range(0, 1), product.b}.multiply({strided, strided, strided}),
                        expected.row_range(0, 1));
        }
    }
}

TEST_CASE("A range of a pack gives those columns of the full product", "[dots][same-bits]") {
    Random random(16);
    const std::vector<std::size_t> counts = {0, 1, 15, 16, 33, 71};
    for (const Kernel &kernel : kernels_and_distances(2)) {
        for (const std::size_t rows : {1, 14}) {
            const Product product = random_product(random, kernel, {rows, 150, 35});
            const Matrix full = product.multiply();
            const Stored a(product.a);
            const Stored b(product.b, {Order::pack});
            const nk_options_t options = make_options(kernel.flags);
            for (const std::size_t first : {0, 1, 15, 16, 17, 64, 79}) {
                for (const std::size_t count : share(counts, 3, random.below(3))) {
                    CAPTURE(describe(kernel), rows, first, count);
                    nk_matrix_t range{};
                    succeed(nk_packed_view(b.data(), &range));
                    range.first_row = first;
                    range.rows = count;
                    const Stored c(unwritten(kernel.result, rows, count));
                    succeed(call_product(kernel.metric, a.input(), &range, c.output(), &options));
                    expect_same(c.read(), full.block(0, rows, first, count));
                }
            }
        }
    }
}

TEST_CASE("Products neither heed nor change the caller's floating-point mode", "[dots][same-bits]") {
    CHECK(current_float_mode() == default_float_mode());
    Random random(17);
    for (const Kernel &kernel : kernels_and_distances(0)) {
        Product product = random_product(random, kernel, {10, 35, 40});
        shrink_odd_rows(product.a);
        shrink_odd_rows(product.b);
        const Matrix expected = product.multiply();
        for (const Order order : {Order::pack, Order::compact}) {
            const StoredProduct stored(product, {{}, {order}, {}});
            for (const FloatMode mode : unusual_float_modes()) {
                CAPTURE(describe(kernel), describe(Layout{order}), mode);
                std::vector<Matrix> results;
                run_in_float_mode(mode, [&] {
                    const Pool pool = make_pool(2); // new threads inherit the mode
                    results = {stored.multiply(), stored.multiply(nk_pool_executor(pool.get()))};
                });
                for (const Matrix &result : results) expect_same(result, expected);
            }
        }
    }
}
