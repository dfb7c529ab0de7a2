// A call reports progress from inside one long row, list or document, so that it can be cancelled there. The reports
// follow estimates of the work and not the clock, so these tests count them.
#include "runtime/jobs.hpp"
#include "support/expect.hpp"

#include <algorithm>

using namespace support;

namespace {

struct Listener {
    std::size_t cancelling_report = SIZE_MAX;
    std::size_t reports = 0;
    double done = 0;
    bool is_orderly = true;

    nk_status_t hear(const Call &call, const nk_executor_t *executor = nullptr) {
        nk_options_t options = make_options(0, executor);
        options.progress_context = this;
        options.progress = [](void *context, double fraction) -> std::int32_t {
            Listener &listener = *static_cast<Listener *>(context);
            listener.is_orderly &= fraction >= listener.done && listener.reports < listener.cancelling_report;
            listener.done = fraction;
            return ++listener.reports >= listener.cancelling_report ? 1 : 0;
        };
        return call(&options);
    }
};

// The call makes at least `fewest` reports, and ends at whichever of them cancels it.
void expect_reports(const Call &call, std::size_t fewest) {
    Listener whole;
    succeed(whole.hear(call));
    CHECK(whole.reports >= fewest);
    CHECK((whole.is_orderly && whole.done == 1));
    const Pool pool = make_pool(3);
    for (const std::size_t report : {std::size_t{1}, whole.reports / 3, whole.reports * 2 / 3, whole.reports - 2}) {
        Listener listener{report};
        expect_error(listener.hear(call), NK_ERROR_CANCELLED, "progress");
        CHECK(listener.is_orderly);
    }
    Listener pooled{1};
    expect_error(pooled.hear(call, nk_pool_executor(pool.get())), NK_ERROR_CANCELLED, "progress");
}

template <class Element>
struct Array {
    nk_type_t type;
    std::size_t rows;
    std::size_t columns;
    std::vector<Element> values = std::vector<Element>(rows * columns);
    std::ptrdiff_t stride = static_cast<std::ptrdiff_t>(columns * sizeof(Element));

    const nk_matrix_t in{values.data(), type, NK_STORAGE_STRIDED, rows, columns, stride, 0, 0};
    const nk_output_t out{values.data(), type, 0, rows, columns, stride, 0};
    const nk_tensor_t tensor{values.data(), type, 2, {rows, columns}, {}};
    const nk_output_tensor_t out_tensor{values.data(), type, 2, {rows, columns}, {}};

    void fill(Random &random, double unit) {
        for (Element &value : values)
            value = static_cast<Element>(unit * static_cast<double>(1 + random.below(1 << 20)));
    }
};

} // namespace

TEST_CASE("Distances that are all computed again can be cancelled", "[progress][once][slow]") {
    Random random(970);
    Array<float> rows{NK_TYPE_F32, 64, 2048};
    rows.fill(random, 1e-26);
    const Array<float> c{NK_TYPE_F32, 64, 64};
    expect_reports([&](auto options) { return nk_distances(NK_METRIC_ANGULAR, &rows.in, &rows.in, &c.out, options); },
                   50);
}

TEST_CASE("A search and a merge with one huge list can be cancelled, and give it in order", "[progress][once][slow]") {
    Random random(971);
    constexpr std::size_t count = 200'000;
    Array<float> vectors{NK_TYPE_F32, count, 1};
    vectors.fill(random, 1);
    const Array<float> query{NK_TYPE_F32, 1, 1};
    const Array<float> values{NK_TYPE_F32, 1, count};
    const Array<std::int64_t> ids{NK_TYPE_I64, 1, count};
    auto search = sized<nk_search_t>();
    search.metric = NK_METRIC_EUCLIDEAN;
    const Call call = [&](auto options) {
        return nk_search(&query.in, &vectors.in, &search, &values.out, &ids.out, options);
    };
    expect_reports(call, 20);
    succeed(call(nullptr));
    std::vector<std::pair<float, std::int64_t>> expected;
    for (const float value : vectors.values) expected.emplace_back(value, expected.size());
    std::sort(expected.begin(), expected.end());
    CHECK(std::ranges::equal(ids.values, expected, {}, {}, &std::pair<float, std::int64_t>::second));

    const Array<float> merged{NK_TYPE_F32, 1, count};
    const Array<std::int64_t> merged_ids{NK_TYPE_I64, 1, count};
    expect_reports(
        [&](auto options) {
            return nk_search_merge(NK_METRIC_DOT, &values.in, &ids.in, 1, &merged.out, &merged_ids.out, options);
        },
        20);
}

TEST_CASE("MaxSim against one long document can be cancelled", "[progress][once][slow]") {
    const Array<float> query{NK_TYPE_F32, 32, 32};
    const Array<float> document{NK_TYPE_F32, 400'000, 32};
    const std::array<std::size_t, 2> query_offsets = {0, query.rows};
    const std::array<std::size_t, 2> document_offsets = {0, document.rows};
    const Array<float> score{NK_TYPE_F32, 1, 1};
    expect_reports(
        [&](auto options) {
            return nk_maxsim(&query.in, query_offsets.data(), &document.in, document_offsets.data(), &score.out,
                             options);
        },
        10);
}

TEST_CASE("One long row can be cancelled in a product, a conversion and a sort", "[progress][once][slow]") {
    Random random(972);
    Array<float> row{NK_TYPE_F32, 1, 4'000'000};
    row.fill(random, 1);
    const Array<float> one{NK_TYPE_F32, 1, 1};
    const Array<float> copy{NK_TYPE_F32, 1, row.columns};
    expect_reports([&](auto options) { return nk_dots(&row.in, &row.in, &one.out, options); }, 20);
    expect_reports([&](auto options) { return nk_convert(&row.in, &copy.out, options); }, 4);
    expect_reports([&](auto options) { return nk_sort(&row.tensor, 1, &copy.out_tensor, options); }, 20);
}

TEST_CASE("A QR can be cancelled while it only copies", "[progress][once][slow]") {
    Random random(973);
    Array<double> a{NK_TYPE_F64, 1'000'000, 2};
    a.fill(random, 1);
    const Array<double> q{NK_TYPE_F64, a.rows, a.columns};
    expect_reports([&](auto options) { return nk_linalg_qr(&a.tensor, &q.out_tensor, nullptr, nullptr, options); }, 30);
}
