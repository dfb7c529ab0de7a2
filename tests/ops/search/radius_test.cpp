// nk_search_radius gives the pairs that comparing the full matrix would, into an array or a sink.
#include "ops/search/ranking.hpp"
#include "support/expect.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <tuple>

using namespace support;

namespace {

using Match = std::tuple<std::int64_t, std::int64_t, double>;
using Matches = std::vector<Match>;

// The settings of a call, and the array that it fills.
struct Reach : nk_radius_t {
    nk_match_t *matches;
    std::size_t capacity;
};

class RadiusSearch : public Search {
  public:
    RadiusSearch(const Product &product, nk_metric_t metric, const Layouts &layouts = {})
        : Search(product, metric, layouts) {
        reach.size = sizeof(nk_radius_t);
        reach.type = with_metric(kernel, metric).result;
    }

    // Sets the radius to the value of one query's neighbor of this rank, which must then be included.
    void reach_to(std::size_t query, std::size_t rank) {
        const double value = expected(rank + 1).values.value(query, rank);
        reach.radius = std::isnan(value) ? 0 : value;
    }

    // `kept` is the filter that both rows of a pair must pass, in a search of the vectors against themselves.
    [[nodiscard]] Matches expected_matches(const Matrix *kept = nullptr) const {
        const Ranking sorted = expected(vectors.input()->rows);
        const std::vector<double> values = sorted.values.values();
        Matches matches;
        for (std::size_t at = 0; at < values.size(); ++at) {
            const std::size_t query = at / sorted.ids.columns;
            const auto id = static_cast<std::int64_t>(sorted.ids.codes[at]);
            const bool is_within =
                settings.metric == NK_METRIC_DOT ? values[at] >= reach.radius : values[at] <= reach.radius;
            const bool is_pair = !is_against_itself || (id - settings.id_base > static_cast<std::int64_t>(query) &&
                                                        (kept == nullptr || kept->code(0, query) != 0));
            if (id >= 0 && is_within && is_pair) matches.emplace_back(query, id, values[at]);
        }
        return matches;
    }

    [[nodiscard]] nk_status_t call(const Reach &given, std::size_t &count,
                                   const nk_options_t *options = nullptr) const {
        if (is_against_itself)
            return nk_search_radius_symmetric(vectors.input(), &settings, &given, given.matches, given.capacity, &count,
                                              options);
        return nk_search_radius(queries.input(), vectors.input(), &settings, &given, given.matches, given.capacity,
                                &count, options);
    }

    // Searches into an array of just the room that the matches need, at an odd address.
    [[nodiscard]] Matches into_array(std::size_t capacity, const nk_executor_t *executor = nullptr) const {
        const Buffer array(capacity * sizeof(nk_match_t), 1);
        Reach given = reach;
        given.matches = reinterpret_cast<nk_match_t *>(array.data());
        given.capacity = capacity;
        const nk_options_t options = make_options(kernel.flags, executor);
        std::size_t count = 0;
        succeed(call(given, count, &options));
        const Bytes bytes = array.read();
        Matches matches;
        for (nk_match_t match{}; matches.size() < count; matches.emplace_back(match.query, match.id, match.value))
            std::memcpy(&match, &bytes.at(matches.size() * sizeof match), sizeof match);
        return matches;
    }

    void expect_right(const nk_executor_t *executor = nullptr, const Matrix *kept = nullptr) const {
        const Matches wanted = expected_matches(kept);
        CAPTURE(describe(with_metric(kernel, settings.metric)), reach.radius, wanted.size());
        CHECK((into_array(wanted.size(), executor) == wanted));
    }

    Reach reach{};
    bool is_against_itself = false;
};

struct Sink {
    std::size_t most_calls = SIZE_MAX;
    Matches found = {};
    std::size_t calls = 0;
    std::atomic<int> inside = 0;
    bool was_shared = false;

    Reach attached_to(Reach reach) {
        reach.sink_context = this;
        reach.sink = [](void *context, const nk_match_t *matches, std::size_t count) -> std::int32_t {
            Sink &self = *static_cast<Sink *>(context);
            self.was_shared |= self.inside++ != 0;
            for (std::size_t at = 0; at < count; ++at)
                self.found.emplace_back(matches[at].query, matches[at].id, matches[at].value);
            const bool has_enough = ++self.calls >= self.most_calls;
            --self.inside;
            return has_enough ? 1 : 0;
        };
        return reach;
    }
};

} // namespace

TEST_CASE("Radius search equals comparing, for every kernel and metric", "[search][radius]") {
    Random random(380);
    for (const Kernel &kernel : kernels())
        for (const nk_metric_t metric : metrics_of(kernel)) {
            const Fill fill = std::array{Fill::ordinary, Fill::whole, Fill::any_bits}[random.below(3)];
            const Shape shape{random.extent(15), 100 + random.below(60), random.extent(50)};
            const Layouts layouts{random.input_layout(), random.input_layout()};
            RadiusSearch search(random_product(random, kernel, shape, fill), metric, layouts);
            search.settings.id_base = static_cast<std::int64_t>(random.below(2) << 61);
            if (random.below(3) == 0) search.set_filter(random_filter(random, shape.rows, shape.columns, 2));
            search.reach_to(0, random.below(20));
            // The radius itself is included, and the numbers beside it are on their own sides.
            const double value = search.reach.radius;
            for (const double radius : {value, std::nextafter(value, HUGE_VAL), std::nextafter(value, -HUGE_VAL),
                                        std::array{HUGE_VAL, -HUGE_VAL, 1e300, -1e300, 0.0, -0.5}[random.below(6)]}) {
                search.reach.radius = radius;
                search.expect_right();
            }
        }
}

TEST_CASE("Radius search is exact through the screens, and of a matrix against itself", "[search][radius][slow]") {
    Random random(381);
    const Pool pool = make_pool(3);
    for (const nk_type_t result : {NK_TYPE_F32, NK_TYPE_F64})
        for (const nk_metric_t metric : metrics_of(wide_f32())) {
            // Rows of zeros all tie, and unlike a search for k of them, this one wants them all.
            Matrix rows = random_product(random, with_metric(wide_f32(), metric), {700, 700, 70}).b;
            rows.put_rows(300, Matrix(NK_TYPE_F32, 20, 70));
            rows.put_rows(600, rows.row_range(0, 30));
            rows.put_rows(50, Matrix(NK_TYPE_F32, 2, 70, {NAN, 1, HUGE_VALL}));
            RadiusSearch search({kernel_for(NK_TYPE_F32, NK_TYPE_F32, result), rows, rows}, metric);
            search.reach_to(200, 3);
            search.expect_right();
            search.is_against_itself = true;
            search.settings.id_base = 7;
            search.expect_right(nk_pool_executor(pool.get()));
            const Matrix kept = random_filter(random, 1, 700, 2);
            search.set_filter(kept);
            search.expect_right(nullptr, &kept);
        }
}

TEST_CASE("Too many matches are counted, and a sink takes any number or stops the search", "[search][radius]") {
    Random random(382);
    RadiusSearch search(random_product(random, wide_f32(), {60, 2000, 40}), NK_METRIC_EUCLIDEAN);
    search.reach.type = NK_TYPE_NONE;
    search.reach_to(30, 500);
    Matches wanted = search.expected_matches();
    for (const std::size_t capacity : {std::size_t{0}, wanted.size() - 1}) {
        const Buffer array(capacity * sizeof(nk_match_t));
        Reach given = search.reach;
        given.matches = reinterpret_cast<nk_match_t *>(array.data());
        given.capacity = capacity;
        std::size_t count = 0;
        expect_error(search.call(given, count), NK_ERROR_BUFFER_TOO_SMALL, "capacity");
        CHECK(count == wanted.size());
    }
    std::ranges::sort(wanted);
    for (const Threading &threading : threadings()) {
        CAPTURE(threading.name);
        // Parts may run at once, and each has a sink of its own.
        std::vector<Sink> sinks(64);
        threading.run(
            [&](const nk_options_t *options) {
                std::size_t count = 0;
                return search.call(sinks.at(options != nullptr ? options->part : 0).attached_to(search.reach), count,
                                   options);
            },
            0);
        Matches found;
        for (const Sink &sink : sinks) found.insert(found.end(), sink.found.begin(), sink.found.end());
        std::ranges::sort(found);
        CHECK((found == wanted));
        CHECK(std::ranges::none_of(sinks, &Sink::was_shared));
    }
    Sink impatient{.most_calls = 2};
    std::size_t count = 0;
    expect_error(search.call(impatient.attached_to(search.reach), count), NK_ERROR_CANCELLED, "sink");
    CHECK(impatient.calls == 2);
}

TEST_CASE("Radius search takes empty shapes, and refuses each bad argument", "[search][radius][bad-input][once]") {
    Random random(383);
    for (const Shape shape : {Shape{0, 20, 5}, Shape{5, 0, 5}, Shape{5, 20, 0}})
        RadiusSearch(random_product(random, wide_f32(), shape), NK_METRIC_EUCLIDEAN).expect_right();

    const RadiusSearch search(random_product(random, wide_f32(), {3, 20, 5}), NK_METRIC_EUCLIDEAN);
    const auto refuses = [&](const auto &spoil, nk_status_t status, const std::string &argument) {
        Reach given = search.reach;
        spoil(given);
        std::size_t count = 77;
        expect_error(search.call(given, count), status, argument);
        CHECK(count == 77);
    };
    std::size_t none = 0;
    expect_error(
        nk_search_radius(nullptr, search.vectors.input(), &search.settings, &search.reach, nullptr, 0, &none, nullptr),
        NK_ERROR_NULL_POINTER, "queries");
    Sink sink;
    nk_match_t match{};
    refuses([](Reach &given) { given.radius = NAN; }, NK_ERROR_NOT_FINITE, "radius");
    refuses([](Reach &given) { given.type = NK_TYPE_I32; }, NK_ERROR_UNSUPPORTED_TYPE, "type");
    refuses([](Reach &given) { given.type = -5; }, NK_ERROR_UNSUPPORTED_TYPE, "type");
    refuses([](Reach &given) { given.capacity = 1; }, NK_ERROR_NULL_POINTER, "matches");
    refuses([](Reach &given) { given.capacity = SIZE_MAX / 8; }, NK_ERROR_SIZE_OVERFLOW, "capacity");
    refuses([](Reach &given) { given.reserved = 1; }, NK_ERROR_INVALID_OPTION, "reserved");
    refuses([&](Reach &given) { (given = sink.attached_to(given)).matches = &match; }, NK_ERROR_INVALID_OPTION, "sink");
    refuses(
        [&](Reach &given) {
            given.matches = static_cast<nk_match_t *>(search.queries.data());
            given.capacity = 1;
        },
        NK_ERROR_OVERLAP, "queries");
}
