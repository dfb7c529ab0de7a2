// Known answers at the edges, by the routes that small examples do not take: enough rows for threads to share them, as
// well as one row, packed and not.
#include "ops/search/ranking.hpp"
#include "runtime/jobs.hpp"
#include "support/attention.hpp"
#include "support/convolution.hpp"
#include "support/expect.hpp"
#include "support/matmul.hpp"

#include <cmath>

using namespace support;

namespace {

using Values = std::vector<long double>;

constexpr nk_type_t f32 = NK_TYPE_F32;

// Rows that all repeat `left`, against so many that repeat `right` that the call is shared out.
void expect_shared(Kernel kernel, nk_metric_t metric, std::size_t depth, const Values &left, const Values &right,
                   double expected, double tolerance = 0) {
    kernel = with_metric(kernel, metric);
    for (const Shape shape :
         {Shape{1, 60'000 / (1 + depth / 64), depth}, Shape{100, 1000 / (1 + depth / 256), depth}}) {
        const Product product{kernel, Matrix(kernel.left, 1, depth, left).cycled(shape.rows),
                              Matrix(kernel.right, 1, depth, right).cycled(shape.columns)};
        for (const Order order : {Order::pack, Order::compact}) {
            CAPTURE(describe(kernel), shape.rows, depth, describe(Layout{order}));
            CountingHost host;
            const Matrix c = product.multiply({{}, {order}, {}}, &host.executor);
            CHECK(host.shared != 0);
            CHECK(std::fabs(c.value(0, 0) - expected) <= tolerance);
            expect_same(c, c.block(0, 1, 0, shape.columns).cycled(shape.rows));
            expect_same(c.row_range(0, 1), Matrix(kernel.result, 1, shape.columns, {c.value(0, 0)}));
        }
    }
}

void expect_on_any_threads(const Attention &problem, Random &random) {
    CHECK(threading_error(StoredAttention(problem), share(threadings(), 2, 0), random) == "");
}

} // namespace

TEST_CASE("Distances and byte products keep their edges when threads share them", "[edges][slow]") {
    const Kernel floats = kernel_for(f32, f32, f32);
    const Kernel bits = kernel_for(NK_TYPE_U1, NK_TYPE_U1, NK_TYPE_U32);
    for (const Kernel &kernel : {floats, kernel_for(NK_TYPE_BF16, NK_TYPE_BF16, f32)})
        expect_shared(kernel, NK_METRIC_EUCLIDEAN, 2, {4096, 1}, {4096, 0}, 1);
    expect_shared(floats, NK_METRIC_ANGULAR, 2, {3e25, 4e25}, {4, 3}, 0.04, 0x1p-21);
    expect_shared(floats, NK_METRIC_DOT, 3, {1}, {1}, 3);
    expect_shared(bits, NK_METRIC_JACCARD, 8, {0}, {0}, 0);
    expect_shared(bits, NK_METRIC_HAMMING, 9, {0, 0, 0, 0, 0, 0, 0, 0, 1}, {0}, 1);
    expect_shared(kernel_for(NK_TYPE_U8, NK_TYPE_I8, NK_TYPE_I32), NK_METRIC_DOT, 2, {255}, {127}, 64770);
}

TEST_CASE("An unpacked deep row has the bits of a packed one in any batch", "[dots][same-bits][slow]") {
    Random random(910);
    const Pool pool = make_pool(7);
    for (const Kernel &kernel : kernels()) {
        const Product alone = random_product(random, kernel, {1, 17, 4099});
        const Matrix expected = alone.multiply();
        for (const std::size_t rows : {1, 17}) {
            CAPTURE(describe(kernel), rows);
            const Product batch{kernel, alone.a.cycled(rows), alone.b};
            expect_same(batch.multiply({{}, {}, {}}, nk_pool_executor(pool.get())), expected.cycled(rows));
        }
    }
}

TEST_CASE("Equal rows rank by id and spare slots get -1, in every kernel and on any threads", "[search][edges]") {
    const std::vector<Threading> ways = threadings();
    std::size_t turn = 0;
    for (const Kernel &kernel : kernels()) {
        const std::vector<nk_metric_t> metrics = metrics_of(kernel);
        for (const Shape shape : {Shape{1, 1000, 8}, Shape{20, 1000, 8}, Shape{20, 2, 8}}) {
            const Product product{kernel, Matrix(kernel.left, shape.rows, 8, {1}),
                                  Matrix(kernel.right, 1, 8, {1, 0}).cycled(shape.columns)};
            for (const Order order : {Order::pack, Order::compact}) {
                const Threading &way = ways[++turn % ways.size()];
                const Search search(product, metrics[turn % metrics.size()], {{}, {order}, {}});
                CAPTURE(describe(kernel), search.settings.metric, shape.rows, shape.columns, way.name);
                const StoredRanking output = search.make_output(3);
                way.run([&](const nk_options_t *options) { return search.call(output, options); }, kernel.flags);
                expect_same(output.ids.read(),
                            Matrix(NK_TYPE_I64, shape.rows, 3, {0, 1, shape.columns > 2 ? 2.L : -1}));
            }
        }
    }
}

TEST_CASE("Scalar experts serve one row or many, packed or not, and an id of 3 is refused", "[matmul][edges]") {
    const std::vector<Threading> ways = threadings();
    for (const Order order : {Order::pack, Order::compact}) {
        const Stored bank(Matrix(f32, 3, 1, {1, 10, 100}), {order});
        for (const std::size_t rows : {1, 2, 3000}) {
            const Stored x(Matrix(f32, rows, 1, {1, 2}));
            Routing routing{1, Matrix(NK_TYPE_I32, rows, 2, {0, 0, 0, 1})};
            for (const Threading &way : ways) {
                CAPTURE(describe(Layout{order}), rows, way.name);
                expect_same(routing.grouped(*x.input(), *bank.input(), make_matmul(), {.threading = &way}),
                            Matrix(f32, 2 * rows, 1, {1, 1, 2, 20}));
            }
            routing.ids.set(rows - 1, 1, 3);
            const Stored y(unwritten(f32, 2 * rows, 1));
            expect_error(nk_grouped_matmul(x.input(), bank.input(), Stored(routing.ids).input(), nullptr, nullptr,
                                           y.output(), nullptr),
                         NK_ERROR_OUT_OF_RANGE, "ids");
            expect_same(y.read(), unwritten(f32, 2 * rows, 1));
        }
    }
}

TEST_CASE("Requantizing breaks ties away from zero in many rows and on any threads", "[q_matmul][edges]") {
    Random random(911);
    constexpr std::size_t rows = 50;
    constexpr std::size_t columns = 35;
    const Solved ties{as_convolution(Matrix(NK_TYPE_I8, rows, 1, {1}),
                                     Matrix(NK_TYPE_I8, columns, 1, {1, 3, 5, -1, -5}), {.multipliers = {0.5F}}),
                      Matrix(NK_TYPE_I8, rows, columns, {1, 2, 3, -1, -3})};
    for (const Threading &way : threadings())
        CHECK(q_matmul_error(random, ties, &way) + q_conv2d_error(random, ties, &way) == "");
}

TEST_CASE("Masked rows and a NaN query have the same bits paged and on any threads", "[attention][edges][slow]") {
    Random random(912);
    for (const nk_type_t type : cache_types) {
        const Attention masked = random_attention(random, {type}, {4, 1, 16}, {{150, 100}}, causal);
        expect_same(attend(masked).log_sum_exp.row_range(0, 50), Matrix(f32, 50, 4, {-HUGE_VALL}));
        expect_on_any_threads(masked, random);
        for (const std::uint32_t tokens : {1, 12}) {
            Attention spoiled = random_attention(random, {type, f32}, {4, 1, 16}, {{tokens, 1100}});
            spoiled.queries.set(tokens / 2, 20, NAN);
            expect_on_any_threads(spoiled, random);
        }
    }
}

// A weight of e^-90 is subnormal in f32, and arithmetic on it is slow. Against huge values any such weight would show.
TEST_CASE("Scores 90 to 100 below the maximum leave no subnormal weight", "[attention][edges]") {
    constexpr std::uint32_t keys = 1100;
    Random random(913);
    for (const nk_type_t type : {f32, nk_type_t{NK_TYPE_BF16}}) {
        for (const std::uint32_t tokens : {1, 40}) {
            for (const std::size_t best : {0U, 600U, keys - 1}) {
                CAPTURE(type, tokens, best);
                Attention problem = random_attention(random, {type}, {1, 1, 1}, {{tokens, keys}});
                problem.scale = 1;
                problem.queries = Matrix(type, tokens, 1, {1});
                problem.keys = Matrix(type, keys, 1, {-90, -95, -100});
                problem.values = Matrix(type, keys, 1, {0x1p100});
                problem.keys.set(best, 0, 0);
                problem.values.set(best, 0, 0);
                expect_same(attend(problem).output, Matrix(f32, tokens, 1));
                if (best == 600) expect_on_any_threads(problem, random);
            }
        }
    }
}
