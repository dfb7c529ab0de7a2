// nk_search_lists gives the bits that sorting each query's own rows would, and refuses bad arguments.
#include "ops/search/inverted.hpp"
#include "support/expect.hpp"

#include <numeric>

using namespace support;

namespace {

// Lists of these lengths from the rows of one product, whose queries all of them serve.
class Index {
  public:
    Index(Random &random, const Product &product, nk_metric_t metric, const std::vector<std::size_t> &lengths,
          bool has_ids)
        : queries(product.a, random.input_layout()), file(metric), kernel_(with_metric(product.kernel, metric)) {
        // The ids are in no order, so that a tie is not decided by a row's place.
        std::vector<std::int64_t> ids(product.b.rows);
        std::iota(ids.begin(), ids.end(), 0);
        for (std::size_t at = 1; at < ids.size(); ++at) std::swap(ids[at], ids[random.below(at + 1)]);
        const Search &whole = searches_.emplace_back(product, metric);
        const Matrix values = whole.distances();
        std::size_t first = 0;
        for (const std::size_t rows : lengths) {
            nk_matrix_t list = *whole.vectors.input();
            list.first_row = first;
            list.rows = rows;
            const Product some{product.kernel, product.a, product.b.row_range(first, rows)};
            if (has_ids)
                list = *searches_.emplace_back(some, metric, Layouts{.b = random.input_layout()}).vectors.input();
            const auto own = ids.begin() + static_cast<std::ptrdiff_t>(first);
            file.add(list, values.block(0, values.rows, first, rows),
                     std::vector(own, own + static_cast<std::ptrdiff_t>(has_ids ? rows : 0)));
            first += rows;
        }
    }

    [[nodiscard]] StoredRanking make_output(std::size_t k) const { return {kernel_.result, queries.input()->rows, k}; }

    [[nodiscard]] std::string error(const Matrix &probes, std::size_t k,
                                    const nk_executor_t *executor = nullptr) const {
        const StoredRanking output = make_output(k);
        const nk_options_t options = make_options(kernel_.flags, executor);
        succeed(file.call(queries, Stored(probes, {Order::transposed}), output, &options));
        const std::string problem = difference(output.read(), file.expected(probes, k));
        return problem.empty() ? "" : describe(kernel_) + ", k " + std::to_string(k) + ": " + problem;
    }

    const Stored queries;
    InvertedFile file;

  private:
    Kernel kernel_;
    std::deque<Search> searches_;
};

const std::vector<std::size_t> &usual_lengths() {
    static const std::vector<std::size_t> lengths = {70, 0, 1, 17, 150, 0, 62};
    return lengths;
}
constexpr std::size_t usual_rows = 300;

} // namespace

TEST_CASE("The search of lists equals sorting, for every kernel", "[search][lists]") {
    Random random(370);
    for (const Kernel &kernel : kernels())
        for (const Fill fill : {Fill::ordinary, Fill::whole}) {
            const std::vector<nk_metric_t> metrics = metrics_of(kernel);
            const Shape shape{random.extent(30), usual_rows, fill == Fill::whole ? 3 : random.extent(90)};
            Index index(random, random_product(random, kernel, shape, fill), metrics[random.below(metrics.size())],
                        usual_lengths(), random.below(3) != 0);
            const Matrix probes = random_probes(random, shape.rows, random.below(6), usual_lengths().size());
            for (const std::size_t k : {0, 1, 10, 40, 303}) CHECK(index.error(probes, k) == "");
            index.file.set_filter(random_filter(random, random.below(2) == 0 ? 1 : shape.rows, usual_rows, 5));
            CHECK(index.error(probes, 10) == "");
        }
}

TEST_CASE("Long lists are screened and shared among threads, with the same bits", "[search][lists][slow]") {
    Random random(371);
    const Pool pool = make_pool(3);
    for (const bool has_ids : {false, true})
        for (const nk_metric_t metric : metrics_of(wide_f32())) {
            // Rows and queries of zeros tie, and the screen must not drop the tie with the lowest id.
            Product product = random_product(random, wide_f32(), {has_ids ? 150U : 3U, 5000, 70});
            product.b.put_rows(100, Matrix(NK_TYPE_F32, 40, 70));
            product.a.put_rows(0, Matrix(NK_TYPE_F32, 1, 70));
            Index index(random, product, metric, {2700, 10, 2290}, has_ids);
            const Matrix probes = random_probes(random, product.a.rows, 4, 3);
            CHECK(index.error(probes, 3) == "");
            index.file.set_filter(random_filter(random, 1, 5000, 3));
            CHECK(index.error(probes, 3, nk_pool_executor(pool.get())) == "");
        }
}

TEST_CASE("More probes than one batch holds give the same results", "[search][lists][slow]") {
    Random random(372);
    const Index index(random, random_product(random, wide_f32(), {900, 600, 4}), NK_METRIC_EUCLIDEAN,
                      std::vector<std::size_t>(300, 2), true);
    const Matrix probes = random_probes(random, 900, 200, 300);
    CHECK(index.error(probes, 5) == "");
    const Index popular(random, random_product(random, wide_f32(), {900, 20, 4}), NK_METRIC_DOT, {20}, false);
    CHECK(popular.error(Matrix(NK_TYPE_I64, 900, 1), 5) == "");
}

TEST_CASE("Lists without ids count from their own bases, up to the largest id", "[search][lists]") {
    Random random(375);
    const Search whole(random_product(random, wide_f32(), {3, 40, 5}), NK_METRIC_DOT);
    const Matrix values = whole.distances();
    nk_matrix_t tail = *whole.vectors.input();
    tail.first_row = 25;
    tail.rows = 15;
    InvertedFile file(NK_METRIC_DOT);
    file.add(*whole.vectors.input(), values, {}, 1000);
    file.add(tail, values.block(0, 3, 25, 15), {}, INT64_MAX - 39);
    const Matrix probes(NK_TYPE_I64, 3, 2, {1, 0});
    const StoredRanking output(values.type, 3, 60);
    succeed(file.call(whole.queries, Stored(probes), output));
    CHECK(difference(output.read(), file.expected(probes, 60)) == "");
}

TEST_CASE("Lists that are not probed are not read", "[search][lists][once]") {
    constexpr std::size_t count = std::size_t{1} << 24;
    constexpr std::size_t probed = count / 2;
    Random random(373);
    const Index index(random, random_product(random, wide_f32(), {2, 30, 5}), NK_METRIC_DOT, {30}, true);
    Reservation space(count * sizeof(nk_list_t));
    auto *const only = reinterpret_cast<nk_list_t *>(space.open(probed * sizeof(nk_list_t), sizeof(nk_list_t)));
    *only = index.file.lists[0];
    nk_lists_t settings = index.file.settings;
    settings.lists = only - probed;
    settings.count = count;
    const StoredRanking output = index.make_output(4);
    succeed(nk_search_lists(index.queries.input(), &settings, Stored(Matrix(NK_TYPE_I64, 2, 1, {probed})).input(),
                            output.values.output(), output.ids.output(), nullptr));
    CHECK(difference(output.read(), index.file.expected(Matrix(NK_TYPE_I64, 2, 1), 4)) == "");
}

TEST_CASE("The search of lists refuses each bad argument, and writes nothing", "[search][lists][bad-input][once]") {
    Random random(374);
    Index index(random, random_product(random, wide_f32(), {2, usual_rows, 5}), NK_METRIC_DOT, usual_lengths(), true);
    const StoredRanking output = index.make_output(3);
    const auto refuses = [&](const Matrix &probes, nk_status_t status, const std::string &argument) {
        expect_error(index.file.call(index.queries, Stored(probes), output), status, argument);
        CHECK(output.is_unwritten());
    };
    const Matrix good(NK_TYPE_I64, 2, 2, {0, 3, 4, 0});
    refuses(Matrix(NK_TYPE_I64, 2, 2, {0, 7}), NK_ERROR_OUT_OF_RANGE, "probes");
    refuses(Matrix(NK_TYPE_I64, 2, 2, {0, -2}), NK_ERROR_OUT_OF_RANGE, "probes");
    refuses(Matrix(NK_TYPE_I64, 3, 2), NK_ERROR_SHAPE_MISMATCH, "probes");
    refuses(Matrix(NK_TYPE_I32, 2, 2), NK_ERROR_UNSUPPORTED_TYPE, "probes");

    const auto refuses_list = [&](const nk_list_t &list, nk_status_t status) {
        const nk_list_t usual = std::exchange(index.file.lists[4], list);
        refuses(good, status, "lists");
        index.file.lists[4] = usual;
    };
    const Stored deeper(Matrix(NK_TYPE_F32, 2, 6), {Order::pack});
    const Stored doubles(Matrix(NK_TYPE_F64, 2, 5), {Order::pack});
    const Stored fitting(Matrix(NK_TYPE_F32, 2, 5), {Order::pack});
    const std::int64_t negative[] = {1, -1};
    refuses_list({*deeper.input(), nullptr, 0}, NK_ERROR_SHAPE_MISMATCH);
    refuses_list({*doubles.input(), nullptr, 0}, NK_ERROR_TYPE_MISMATCH);
    refuses_list({*fitting.input(), negative, 0}, NK_ERROR_OUT_OF_RANGE);
    refuses_list({*fitting.input(), nullptr, -1}, NK_ERROR_OUT_OF_RANGE);
    refuses_list({*fitting.input(), nullptr, INT64_MAX}, NK_ERROR_OUT_OF_RANGE);
    refuses_list({*fitting.input(), negative, 1}, NK_ERROR_INVALID_OPTION);
    nk_matrix_t aliased = *output.values.input();
    aliased = {aliased.data, NK_TYPE_F32, NK_STORAGE_STRIDED, 1, 5, 0, 0, 0};
    refuses_list({aliased, nullptr, 0}, NK_ERROR_OVERLAP);

    index.file.settings.filter_ids = 100;
    refuses(good, NK_ERROR_NULL_POINTER, "filter");
    index.file.set_filter(Matrix(NK_TYPE_U1, 2, 100));
    refuses(good, NK_ERROR_OUT_OF_RANGE, "ids");
    index.file.settings.filter_stride = 3;
    refuses(good, NK_ERROR_STRIDE, "filter_stride");
    index.file.settings.metric = 77;
    refuses(good, NK_ERROR_INVALID_OPTION, "metric");
}
