// The bits of a result depend on its two rows alone.
#include "support/expect.hpp"
#include "support/float_mode.hpp"

#include <cmath>

using namespace support;

namespace {

// The same row at every place of a batch gives the bits that it gives alone.
void check_batches(std::initializer_list<std::size_t> batch_sizes) {
    Random random(10);
    const std::array pools = {make_pool(1), make_pool(2), make_pool(7)};
    for (const Kernel &kernel : kernels()) {
        const Product alone = random_product(random, kernel, {1, 17, 4099});
        const Matrix expected_row = alone.multiply();
        for (const std::size_t rows : batch_sizes) {
            Product batch{kernel, Matrix(kernel.left, rows, alone.a.columns), alone.b};
            Matrix expected = batch.unwritten_result();
            for (std::size_t row = 0; row < rows; ++row) {
                batch.a.put_rows(row, alone.a);
                expected.put_rows(row, expected_row);
            }
            CAPTURE(describe(kernel), rows);
            const StoredProduct stored(batch);
            for (const Pool &pool : pools) expect_same(stored.multiply(nk_pool_executor(pool.get())), expected);
        }
    }
}

void check_threadings(const Shape &shape) {
    Random random(11);
    const std::vector<Threading> all = threadings();
    for (const Kernel &kernel : kernels()) {
        const Product product = random_product(random, kernel, shape);
        // Accumulating shows a share of the work that is done twice as well as one that is not done.
        const Matrix start = random.matrix(kernel.result, shape.rows, shape.columns);
        const Matrix expected = product.multiply({}, nullptr, &start);
        for (const Order order : {Order::pack, Order::compact}) {
            const StoredProduct stored(product, {{}, {order}, {}});
            for (const Threading &threading : all) {
                CAPTURE(describe(kernel), describe(Layout{order}), threading.name, shape.rows);
                const Stored c(start);
                threading.run([&](const nk_options_t *options) { return stored.call(c, options); },
                              kernel.flags | NK_FLAG_ACCUMULATE);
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

TEST_CASE("A row has the same bits at each place in a batch", "[dots][same-bits]") { check_batches({2, 5, 17}); }

TEST_CASE("A row has the same bits at each place in a large batch", "[dots][same-bits][slow]") { check_batches({257}); }

TEST_CASE("A row has the same bits among any other rows", "[dots][same-bits]") {
    Random random(12);
    for (const Kernel &kernel : kernels()) {
        const Product product = random_product(random, kernel, {33, 70, 67});
        const Matrix full = product.multiply();
        for (std::size_t rows = 1; rows < 16; ++rows) {
            CAPTURE(describe(kernel), rows);
            expect_same(Product{kernel, product.a.row_range(rows, rows), product.b}.multiply(),
                        full.row_range(rows, rows));
        }
    }
}

TEST_CASE("Dots have the same bits with any form of threads", "[dots][same-bits]") {
    check_threadings({1, 300, 130});
    check_threadings({45, 70, 130});
}

TEST_CASE("Large dots have the same bits with any form of threads", "[dots][same-bits][slow]") {
    check_threadings({150, 210, 300});
}

TEST_CASE("The parts of a product write disjoint shares", "[dots][same-bits]") {
    Random random(13);
    const Product product = random_product(random, kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32), {50, 300, 40});
    const StoredProduct stored(product);
    const Matrix blank = product.unwritten_result();
    for (const std::size_t parts : {2, 3, 8, 100}) {
        CAPTURE(parts);
        Matrix writers(NK_TYPE_U32, blank.rows, blank.columns);
        nk_options_t options = make_options();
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

TEST_CASE("Dots have the same bits in every layout", "[dots][same-bits]") {
    Random random(14);
    for (const Kernel &kernel : kernels()) {
        for (const Shape &shape : {Shape{1, 35, 67}, Shape{15, 35, 67}, Shape{3, 5, 1500}}) {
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

TEST_CASE("Dots have the same bits at every byte offset", "[dots][same-bits]") {
    Random random(15);
    for (const Kernel &kernel : kernels()) {
        const Product product = random_product(random, kernel, {9, 18, 21});
        const Matrix expected = product.multiply();
        for (std::size_t offset = 1; offset < 64; ++offset) {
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
    for (const Kernel &kernel : kernels()) {
        for (const std::size_t rows : {1, 14}) {
            const Product product = random_product(random, kernel, {rows, 150, 35});
            const Matrix full = product.multiply();
            const Stored a(product.a);
            const Stored b(product.b, {Order::pack});
            const nk_options_t options = make_options(kernel.flags);
            for (const std::size_t first : {0, 1, 15, 16, 17, 64, 79}) {
                for (const std::size_t count : {0, 1, 15, 16, 33, 71}) {
                    CAPTURE(describe(kernel), rows, first, count);
                    nk_matrix_t range{};
                    succeed(nk_packed_view(b.data(), &range));
                    range.first_row = first;
                    range.rows = count;
                    const Stored c(unwritten(kernel.result, rows, count));
                    succeed(nk_dots(a.input(), &range, c.output(), &options));
                    expect_same(c.read(), full.block(0, rows, first, count));
                }
            }
        }
    }
}

TEST_CASE("Dots neither heed nor change the caller's floating-point mode", "[dots][same-bits]") {
    CHECK(current_float_mode() == default_float_mode());
    Random random(17);
    for (const Kernel &kernel : kernels()) {
        Product product = random_product(random, kernel, {20, 100, 70});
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
