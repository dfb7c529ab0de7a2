// nk_search gives the bits that sorting the full matrix would, however it is called, and refuses bad arguments.
#include "ops/search/ranking.hpp"
#include "support/expect.hpp"
#include "support/float_mode.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

using namespace support;

namespace {

// One of each kind of value: f64, f32, i32 and u32.
std::vector<Kernel> typical_kernels() {
    return {wide_f32(), kernel_for(NK_TYPE_BF16, NK_TYPE_BF16, NK_TYPE_F32),
            kernel_for(NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32), kernel_for(NK_TYPE_U1, NK_TYPE_U1, NK_TYPE_U32)};
}

Layouts random_layouts(Random &random) {
    return {random.input_layout(), random.input_layout(), random.output_layout()};
}

Ranking run(const Search &search, std::size_t k) {
    const StoredRanking output = search.make_output(k);
    succeed(search.call(output, nullptr));
    return output.read();
}

struct Reports {
    std::size_t cancel_at = SIZE_MAX; // the index of the report that cancels
    std::vector<double> done{};
    std::thread::id caller = std::this_thread::get_id();
    bool from_another_thread = false;

    nk_options_t options(const nk_executor_t *executor) {
        nk_options_t result = make_options(0, executor);
        result.progress_context = this;
        result.progress = [](void *context, double fraction) -> std::int32_t {
            auto &self = *static_cast<Reports *>(context);
            self.from_another_thread |= std::this_thread::get_id() != self.caller;
            self.done.push_back(fraction);
            return self.done.size() > self.cancel_at ? 1 : 0;
        };
        return result;
    }
};

} // namespace

TEST_CASE("Search equals sorting, for every kernel, metric and k", "[search][quick]") {
    Random random(300);
    for (const Kernel &kernel : kernels()) {
        for (const nk_metric_t metric : metrics_of(kernel)) {
            const std::size_t rows = 250 + random.below(100);
            const Layouts layouts = random_layouts(random);
            Search search(random_product(random, kernel, {random.extent(9), rows, random.extent(90)}), metric, layouts);
            search.settings.id_base = random.below(2) == 0 ? 0 : std::int64_t{1} << 61;
            CAPTURE(describe(layouts));
            CHECK(search.error({0, 1, 10, 200, rows, rows + 3}) == "");
        }
    }
}

TEST_CASE("Search orders ties, NaN, infinities and zeros of either sign", "[search]") {
    Random random(301);
    for (const Kernel &kernel : kernels()) {
        for (const Fill fill : {Fill::whole, Fill::any_bits}) {
            // Short rows, which repeat: most values are tied.
            Product product = random_product(random, kernel, {5, 100, 3}, fill);
            product.b.put_rows(0, Matrix(kernel.right, 6, 3, {NAN, 1, 1, HUGE_VALL, 0, 0, -HUGE_VALL, 1, 0, 0, 0, 0}));
            product.b.put_rows(60, product.b.row_range(0, 40));
            product.a.put_rows(0, Matrix(kernel.left, 3, 3, {0, 0, 0, NAN, 1, 1, -HUGE_VALL, 1, 1}));
            Search search(product);
            for (const nk_metric_t metric : metrics_of(kernel)) {
                search.settings.metric = metric;
                CHECK(search.error({1, 7, 95, 103}) == "");
            }
        }
        // Products that underflow to -0 and +0 are equal.
        const long double tiny = kernel.left == NK_TYPE_F64 ? 1e-300L : 1e-30L;
        const Product zeros{kernel, Matrix(kernel.left, 1, 1, {tiny}), Matrix(kernel.right, 40, 1, {-tiny, tiny, 0})};
        CHECK(Search(zeros).error({3, 40}) == "");
    }
}

TEST_CASE("Search has the documented answers", "[search]") {
    const Matrix query(NK_TYPE_F32, 1, 1, {1});
    const Search equal({wide_f32(), query, Matrix(NK_TYPE_F32, 1000, 1, {5})}, NK_METRIC_EUCLIDEAN);
    CHECK(run(equal, 3).ids.values() == std::vector<double>{0, 1, 2});

    Search mixed({wide_f32(), query, Matrix(NK_TYPE_F32, 5, 1, {NAN, -HUGE_VALL, 2, HUGE_VALL, 2})});
    mixed.settings.id_base = 100;
    const Ranking found = run(mixed, 6);
    CHECK(found.ids.values() == std::vector<double>{103, 102, 104, 101, 100, -1});
    CHECK(std::isnan(found.values.value(0, 4)));
    CHECK(found.values.value(0, 5) == -HUGE_VAL);
}

TEST_CASE("Search takes empty shapes", "[search]") {
    Random random(302);
    for (const Kernel &kernel : typical_kernels())
        for (const nk_metric_t metric : metrics_of(kernel))
            for (const Shape shape : {Shape{0, 20, 5}, Shape{5, 0, 5}, Shape{5, 20, 0}, Shape{1, 1, 1}})
                CHECK(Search(random_product(random, kernel, shape), metric, random_layouts(random)).error({0, 4}) ==
                      "");
}

TEST_CASE("Search takes every layout of queries, vectors and outputs", "[search]") {
    Random random(303);
    const Product product = random_product(random, wide_f32(), {7, 150, 37});
    for (const Order order : input_orders) {
        const Layout layout{order, random.below(64)};
        const Search search(product, NK_METRIC_ANGULAR, {random.input_layout(), layout});
        const Ranking expected = search.expected(9);
        for (const Order values_order : output_orders) {
            CAPTURE(describe(layout), describe(Layout{values_order}));
            const StoredRanking output(NK_TYPE_F64, 7, 9, {values_order}, random.output_layout());
            succeed(search.call(output, nullptr));
            CHECK(difference(output.read(), expected) == "");
        }
    }
}

TEST_CASE("A filter keeps just its rows", "[search]") {
    Random random(304);
    constexpr std::size_t count = 6;
    for (const Kernel &kernel : typical_kernels()) {
        for (const Order order : {Order::compact, Order::pack, Order::pack_range}) {
            const std::size_t rows = 600 + random.below(20);
            const Product product = random_product(random, kernel, {count, rows, 40});
            Search search(product, metrics_of(kernel).at(random.below(metrics_of(kernel).size())), {{}, {order}});
            search.settings.id_base = 7;
            for (const std::size_t filters : {std::size_t{1}, count}) {
                Matrix runs = random_filter(random, filters, rows, 2); // most panels are emptied
                Matrix ends(NK_TYPE_U1, filters, rows);
                for (std::size_t i = 0; i < filters; ++i) {
                    for (std::size_t j = 0; j < rows; ++j) runs.code(i, j) &= (j / 50 + i / 4) % 5 == 1 ? 1 : 0;
                    ends.code(i, i % 2 == 0 ? rows - 1 : 0) = 1;
                }
                for (const Matrix &keep :
                     {random_filter(random, filters, rows, 1), random_filter(random, filters, rows, 2),
                      random_filter(random, filters, rows, 70), runs, ends, Matrix(NK_TYPE_U1, filters, rows)}) {
                    CAPTURE(describe(Layout{order}), filters, std::count(keep.codes.begin(), keep.codes.end(), 1));
                    search.set_filter(keep, {Order::compact, random.below(4) == 0 ? 0 : at_end});
                    CHECK(search.error({1, 30}) == "");
                }
            }
        }
    }
}

TEST_CASE("Search gives the same bits with any form of threads", "[search][same-bits]") {
    Random random(305);
    const std::vector<Threading> all = threadings();
    for (const Kernel &kernel : typical_kernels()) {
        for (const Shape shape : {Shape{1, 5000, 24}, Shape{70, 200, 24}}) {
            Search search(random_product(random, kernel, shape, Fill::whole), metrics_of(kernel).back());
            if (shape.rows > 1) search.set_filter(random_filter(random, shape.rows, shape.columns, 2));
            const Ranking expected = search.expected(12);
            for (const Threading &threading : all) {
                CAPTURE(describe(kernel), shape.rows, threading.name);
                const StoredRanking output = search.make_output(12);
                threading.run([&](const nk_options_t *options) { return search.call(output, options); }, 0);
                CHECK(difference(output.read(), expected) == "");
            }
            for (const FloatMode mode : unusual_float_modes()) {
                CAPTURE(describe(kernel), mode);
                const StoredRanking output = search.make_output(12);
                run_in_float_mode(mode, [&] { succeed(search.call(output, nullptr)); });
                CHECK(difference(output.read(), expected) == "");
            }
        }
    }
}

TEST_CASE("Search equals sorting across blocks of queries, rows and depth", "[search][slow]") {
    Random random(306);
    const Pool pool = make_pool(3);
    for (const Kernel &kernel : typical_kernels()) {
        for (const Shape shape : {Shape{1100, 70, 8}, Shape{2, 40'000, 8}, Shape{15, 150, 4200}}) {
            CAPTURE(shape.rows, shape.columns, shape.depth);
            const Search search(random_product(random, kernel, shape), metrics_of(kernel).back());
            CHECK(search.error({1, shape.columns / 14}, nk_pool_executor(pool.get())) == "");
        }
    }
}

TEST_CASE("Search equals sorting where rows improve or tie, with short and long lists that threads share", "[search]") {
    Random random(311);
    const Pool pool = make_pool(4);
    constexpr std::size_t rows = 20'000;
    for (const Kernel &kernel : typical_kernels()) {
        // Runs of equal rows, which improve towards the end for half the queries.
        Product product = random_product(random, kernel, {6, rows, 8}, Fill::whole);
        for (std::size_t row = 0; row < rows; row += 200)
            product.b.put_rows(row, Matrix(kernel.right, 150, 8, {static_cast<long double>(row) / 200}));
        const Search search(product, NK_METRIC_DOT, {{}, {Order::pack_range}});
        for (const nk_executor_t *executor : {nk_pool_executor(nullptr), nk_pool_executor(pool.get())}) {
            CAPTURE(describe(kernel), executor != nullptr);
            CHECK(search.error({1, 32, 33, 3000}, executor) == "");
        }
    }
}

TEST_CASE("Search stays within a workspace of the size that it asks for", "[search]") {
    Random random(307);
    const Pool pool = make_pool(3);
    for (const Kernel &kernel : typical_kernels()) {
        for (const Order order : {Order::compact, Order::pack}) {
            const Search search(random_product(random, kernel, {5, 700, 20}), NK_METRIC_EUCLIDEAN, {{}, {order}});
            const std::size_t k = order == Order::pack ? 5 : 300;
            const Ranking expected = search.expected(k);
            for (const std::size_t offset : {at_end, std::size_t{1}}) {
                CAPTURE(describe(kernel), k, offset);
                const StoredRanking output = search.make_output(k);
                nk_options_t options = make_options(0, random.below(2) == 0 ? nullptr : nk_pool_executor(pool.get()));
                const Buffer workspace(search.workspace_size(output, &options), offset);
                options.workspace = workspace.data();
                options.workspace_size = workspace.size() / 2;
                expect_error(search.call(output, &options), NK_ERROR_BUFFER_TOO_SMALL, "workspace");
                CHECK(output.is_unwritten());
                options.workspace_size = workspace.size();
                succeed(search.call(output, &options));
                CHECK(difference(output.read(), expected) == "");
                CHECK(!is_poison(workspace.read()));
            }
        }
    }
}

TEST_CASE("The workspace does not grow with the rows", "[search][once]") {
    Random random(308);
    const Search search(random_product(random, wide_f32(), {64, 1, 32}), NK_METRIC_ANGULAR, {{}, {}});
    const StoredRanking output = search.make_output(10);
    const auto size_for = [&](std::size_t rows) {
        Reservation unread(rows * search.vectors.stride());
        nk_matrix_t vectors = *search.vectors.input();
        vectors.data = unread.open(0, 0);
        vectors.rows = rows;
        std::size_t bytes = 0;
        succeed(nk_search_workspace_size(search.queries.input(), &vectors, &search.settings, output.values.output(),
                                         output.ids.output(), nullptr, &bytes));
        return bytes;
    };
    CHECK(size_for(10'000'000) == size_for(1'000'000));
    CHECK(size_for(10'000'000) < std::size_t{16} << 20);
}

TEST_CASE("A search's progress rises to 1 on the calling thread, and can cancel", "[search][once][slow]") {
    Random random(309);
    const Pool pool = make_pool(2);
    // 2^33 multiply-adds take tens of milliseconds on two of the fastest cores.
    for (const Shape shape : {Shape{3, 50, 8}, Shape{2048, 16'384, 256}}) {
        const Search search(random_product(random, wide_f32(), shape));
        const Ranking expected = run(search, 3);
        for (const nk_executor_t *executor : {nk_pool_executor(nullptr), nk_pool_executor(pool.get())}) {
            CAPTURE(shape.rows, executor != nullptr);
            const StoredRanking output = search.make_output(3);
            Reports cancelling{shape.rows == 3 ? 0U : 1U};
            nk_options_t options = cancelling.options(executor);
            expect_error(search.call(output, &options), NK_ERROR_CANCELLED, "progress");
            REQUIRE(cancelling.done.size() == cancelling.cancel_at + 1);
            if (shape.rows != 3) CHECK(cancelling.done.back() < 1);

            Reports reports;
            options = reports.options(executor);
            succeed(search.call(output, &options));
            REQUIRE(!reports.done.empty());
            CHECK(reports.done.front() >= 0);
            CHECK(reports.done.back() == 1);
            CHECK(std::is_sorted(reports.done.begin(), reports.done.end()));
            CHECK(!reports.from_another_thread);
            CHECK(difference(output.read(), expected) == "");
        }
    }
}

TEST_CASE("Search and its workspace query name a bad argument and write nothing", "[search][once]") {
    Random random(310);
    const Search search(random_product(random, wide_f32(), {4, 40, 8}));
    const StoredRanking output = search.make_output(3);
    const Buffer filter(20);
    struct Arguments {
        nk_matrix_t queries;
        nk_matrix_t vectors;
        nk_search_t search;
        nk_output_t values;
        nk_output_t ids;
        nk_options_t options;
    };
    const Arguments good{*search.queries.input(), *search.vectors.input(), search.settings,
                         *output.values.output(), *output.ids.output(),    make_options()};
    Arguments bad = good;
    int index = 0;
    const auto refused = [&](nk_status_t status, const char *name) {
        CAPTURE(index++);
        std::size_t bytes = 7;
        expect_error(nk_search(&bad.queries, &bad.vectors, &bad.search, &bad.values, &bad.ids, &bad.options), status,
                     name);
        expect_error(nk_search_workspace_size(&bad.queries, &bad.vectors, &bad.search, &bad.values, &bad.ids,
                                              &bad.options, &bytes),
                     status, name);
        CHECK(bytes == 7);
        CHECK(output.is_unwritten());
        bad = good;
    };
    const auto with = [&](auto &field, auto value, nk_status_t status, const char *name) {
        field = value;
        refused(status, name);
    };
    with(bad.queries.data, nullptr, NK_ERROR_NULL_POINTER, "queries");
    with(bad.vectors.data, nullptr, NK_ERROR_NULL_POINTER, "vectors");
    with(bad.values.data, nullptr, NK_ERROR_NULL_POINTER, "values");
    with(bad.ids.data, nullptr, NK_ERROR_NULL_POINTER, "ids");
    with(bad.queries.row_stride, 4, NK_ERROR_STRIDE, "queries");
    with(bad.ids.row_stride, 8, NK_ERROR_STRIDE, "ids");
    with(bad.queries.columns, 7, NK_ERROR_SHAPE_MISMATCH, "queries");
    with(bad.values.rows, 3, NK_ERROR_SHAPE_MISMATCH, "values");
    with(bad.ids.columns, 2, NK_ERROR_SHAPE_MISMATCH, "ids");
    with(bad.vectors.rows, 41, NK_ERROR_OUT_OF_RANGE, "vectors");
    with(bad.vectors.type, NK_TYPE_F16, NK_ERROR_TYPE_MISMATCH, "vectors");
    with(bad.vectors.data, good.queries.data, NK_ERROR_NOT_A_PACK, "vectors");
    with(bad.queries.type, NK_TYPE_I8, NK_ERROR_UNSUPPORTED_TYPE, "queries");
    with(bad.values.type, NK_TYPE_I32, NK_ERROR_UNSUPPORTED_TYPE, "values");
    with(bad.ids.type, NK_TYPE_I32, NK_ERROR_UNSUPPORTED_TYPE, "ids");
    with(bad.search.metric, NK_METRIC_HAMMING, NK_ERROR_UNSUPPORTED_TYPE, "Hamming");
    with(bad.search.metric, 6, NK_ERROR_INVALID_OPTION, "metric");
    with(bad.search.metric, -1, NK_ERROR_INVALID_OPTION, "metric");
    with(bad.search.size, 0, NK_ERROR_INVALID_OPTION, "search");
    with(bad.search.reserved, 1, NK_ERROR_INVALID_OPTION, "search");
    with(bad.search.id_base, -1, NK_ERROR_OUT_OF_RANGE, "id_base");
    with(bad.search.id_base, INT64_MAX - 10, NK_ERROR_OUT_OF_RANGE, "id_base");
    with(bad.options.flags, NK_FLAG_ACCUMULATE, NK_ERROR_INVALID_OPTION, "flags");
    with(bad.options.part, 1, NK_ERROR_INVALID_OPTION, "part");
    with(bad.ids.data, good.values.data, NK_ERROR_OVERLAP, "ids");
    with(bad.values.data, search.queries.data(), NK_ERROR_OVERLAP, "values");
    bad.search.filter = filter.data();
    with(bad.search.filter_stride, 4, NK_ERROR_STRIDE, "filter");
    bad.search.filter = filter.data();
    with(bad.search.filter_stride, SIZE_MAX / 2, NK_ERROR_SIZE_OVERFLOW, "filter");

    expect_error(nk_search(&bad.queries, &bad.vectors, nullptr, &bad.values, &bad.ids, nullptr), NK_ERROR_NULL_POINTER,
                 "search");
    expect_error(
        nk_search_workspace_size(&bad.queries, &bad.vectors, &bad.search, &bad.values, &bad.ids, nullptr, nullptr),
        NK_ERROR_NULL_POINTER, "bytes");
}
