// Each operation of the wrapper reaches the right C call with the right types, options and errors.
#include "cpp/common.hpp"

#include <algorithm>
#include <thread>

using namespace wrapper_test;

static_assert(std::is_same_v<decltype(dots(points, points)), Matrix<f64>>);
static_assert(std::is_same_v<decltype(dots<f32>(points, points)), Matrix<f32>>);
static_assert(std::is_same_v<Result<NK_METRIC_HAMMING, u1, u1>, u32>);
static_assert(std::is_void_v<Result<NK_METRIC_DOT, bf16, f16>>);
static_assert(type_id<const e4m3> == NK_TYPE_E4M3 && type_id<char> == NK_TYPE_NONE);

namespace {

template <class T>
void check_type(const std::string &name) {
    INFO(name);
    CHECK(nk_type_name(type_id<T>) == name);
    CHECK(nk_type_bits(type_id<T>) * elements_per_object<T> == 8 * sizeof(T));
    if constexpr (is_element(type_id<T>)) {
        const std::array<f32, 6> values = {1, 0, 1, 0, 1, 1};
        const auto matrix = convert<T>(View(values, 2, 3));
        CHECK(decoded(matrix) == numbers(values));
        CHECK(numbers(dots(matrix, Pack(matrix))) == Numbers{2, 1, 1, 2});
    }
}

} // namespace

TEST_CASE("the table of result types is the library's") {
    for (nk_metric_t id = -1; id <= NK_METRIC_JACCARD + 1; ++id)
        for (nk_type_t left = 0; left <= NK_TYPE_U1 + 1; ++left)
            for (nk_type_t right = 0; right <= NK_TYPE_U1 + 1; ++right) {
                CAPTURE(id, left, right);
                nk_type_t expected = NK_TYPE_NONE;
                if (nk_result_type(id, left, right, &expected) != NK_SUCCESS) expected = NK_TYPE_NONE;
                CHECK(result_type(id, left, right) == expected);
            }
}

TEST_CASE("every type of the library has its C++ type") {
    CHECK(nk_type_name(NK_TYPE_U1 + 1) == nullptr);
    check_type<f64>("f64");
    check_type<f32>("f32");
    check_type<bf16>("bf16");
    check_type<f16>("f16");
    check_type<e4m3>("e4m3");
    check_type<e5m2>("e5m2");
    check_type<e2m3>("e2m3");
    check_type<e3m2>("e3m2");
    check_type<e2m1>("e2m1");
    check_type<i8>("i8");
    check_type<u8>("u8");
    check_type<i4>("i4");
    check_type<u4>("u4");
    check_type<u1>("u1");
    check_type<i32>("i32");
    check_type<u32>("u32");
    check_type<i64>("i64");
}

TEST_CASE("dots and distances") {
    const Numbers all = {1, 3, 0, 3, 25, 8, 0, 8, 4};
    CHECK(numbers(dots<f32>(points, points)) == all);
    CHECK(numbers(dots_symmetric(points)) == all);
    CHECK(dots(points.row_range(3, 0), points).columns() == 3);

    Matrix<f64> c(3, 3);
    dots_symmetric_into(points, c);
    CHECK(numbers(c) == Numbers{1, 3, 0, 0, 25, 8, 0, 0, 4});
    dots_into(points, points, c.view().transposed(), Flag::accumulate);
    CHECK(numbers(c) == Numbers{2, 6, 0, 3, 50, 16, 0, 8, 8});

    const auto first = points.row_range(0, 1);
    CHECK(numbers(distances(metric::squared_euclidean, first, Pack<i4>(points))) == Numbers{0, 20, 5});
    CHECK(distances(metric::euclidean, first, points)(0, 0) == 0);
    CHECK(distances(metric::angular, first, points)(0, 2) == 1);
    const std::array<u1, 2> bytes = {{{0b0111}, {0b1110}}};
    const View bits(bytes, 2, 4);
    CHECK(numbers(distances_symmetric(metric::hamming, bits)) == Numbers{0, 2, 2, 0});
    CHECK(distances(metric::jaccard, bits, bits)(0, 1) == 0.5F);
    CHECK(numbers(dots(first, Pack<u1>(points), Flag::signed_bits)) == Numbers{1, 1, -1});
}

TEST_CASE("gathering rows") {
    CHECK(numbers(gather_rows(points, {2, 0})) == Numbers{0, 2, 1, 0});
    CHECK(numbers(gather_rows<i8>(Pack<f16>(points), std::array<i64, 1>{1})) == Numbers{3, 4});
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, gather_rows(points, {3}));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, gather_rows_into(points, {0}, Matrix<f32>(2, 2)));
}

TEST_CASE("search, with filters and a workspace") {
    const Pack pack(points);
    const auto queries = points.row_range(0, 2);
    const auto best = search(metric::dot, queries, pack, 2);
    CHECK(numbers(best.values) == Numbers{3, 1, 25, 8});
    CHECK(numbers(best.ids) == Numbers{1, 0, 1, 2});

    const std::array<u1, 3> keep = {{{0b101}, {0b001}, {0}}};
    const auto ids_in = [&](const Scope &scope) { return numbers(search(metric::dot, queries, pack, 2, scope).ids); };
    CHECK(ids_in({View(keep.data(), 1, 3), 10}) == Numbers{10, 12, 12, 10});
    CHECK(ids_in({View(keep.data(), 2, 3)}) == Numbers{0, 2, 0, -1});
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, ids_in({View(keep.data(), 1, 2)}));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, ids_in({View(keep, 3, 3)}));
    CHECK_STATUS(NK_ERROR_STRIDE, ids_in({View(&keep[1], 2, 3, -1)}));
    CHECK_STATUS(NK_ERROR_NULL_POINTER, ids_in({View<const u1>(nullptr, 1, 3, 1)}));

    Neighbors<f32> into{{2, 2}, {2, 2}};
    std::vector<std::byte> workspace(search_workspace_size(metric::dot, queries, pack, into.values, into.ids));
    const auto search_with = [&](std::size_t bytes) {
        search_into(metric::dot, queries, pack, into.values, into.ids, {},
                    Options().workspace(workspace.data(), bytes));
    };
    search_with(workspace.size());
    CHECK(numbers(into.ids) == numbers(best.ids));
    CHECK_STATUS(NK_ERROR_BUFFER_TOO_SMALL, search_with(1));
}

TEST_CASE("candidates, merging and MaxSim") {
    const std::array<i64, 3> candidates = {2, 2, 1};
    CHECK(numbers(score_candidates(metric::dot, points, points, View(candidates, 3, 1))) == Numbers{0, 8, 8});

    const Pack pack(points);
    std::vector<Neighbors<f64>> shards;
    CHECK(merge(metric::dot, shards, 2).ids.rows() == 0);
    shards.push_back(search(metric::dot, points, pack.view().row_range(0, 1), 2));
    shards.push_back(search(metric::dot, points, pack.view().row_range(1, 2), 2, {{}, 1}));
    const auto merged = merge(metric::dot, shards, 2);
    CHECK(numbers(merged.values) == Numbers{3, 1, 25, 8, 8, 4});
    CHECK(numbers(merged.ids) == Numbers{1, 0, 1, 2, 1, 2});

    CHECK(numbers(maxsim(points, {0, 2}, pack, {0, 1, 3})) == Numbers{1 + 3, 3 + 25});
    const auto bytes = convert<i8>(points);
    CHECK(numbers(maxsim(bytes, {0, 3}, bytes, {0, 3})) == Numbers{3 + 25 + 8});
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, maxsim(points, {}, pack, {0, 3}));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, maxsim_into(points, {0, 1}, pack, {0, 3}, Matrix<f32>(1, 2)));
}

TEST_CASE("a scorer measures lists of rows, pairs and batches") {
    const std::array<f32, 4> rows = {3, 4, 6, 8};
    const std::array<f32, 2> origin = {0, 0};
    std::array<i64, 2> ids = {1, 0};
    std::array<f32, 2> values{};
    const Scorer scorer(metric::euclidean, View(rows, 2, 2));
    scorer.rows(origin.data(), ids.data(), ids.size(), values.data());
    CHECK(values == std::array<f32, 2>{10, 5});
    CHECK(scorer.pair(&rows[2], rows.data()) == 5);
    CHECK(numbers(score_candidates<f32>(metric::euclidean, View(origin, 1, 2), View(rows, 2, 2), View(ids, 1, 2),
                                        Flag::along_rows)) == Numbers{10, 5});

    const auto halves = convert<f16>(View(rows, 2, 2));
    CHECK(Scorer<NK_METRIC_DOT, f16, f32>(metric::dot, halves.view()).pair(rows.data(), halves.view().data()) == 25);
    static_assert(std::is_same_v<Scorer<NK_METRIC_HAMMING, u1>::Value, u32>);
    ids[1] = 2;
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, scorer.rows(origin.data(), ids.data(), ids.size(), values.data()));
    CHECK_STATUS(NK_ERROR_NOT_CONTIGUOUS, Scorer(metric::dot, View(rows, 2, 2).transposed()));
}

TEST_CASE("an error has the library's status and message") {
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, dots(points, points.transposed()));
    try {
        dots_into(points, points, Matrix<f64>(2, 2));
        FAIL("nothing was thrown");
    } catch (const std::runtime_error &error) {
        CHECK(error.what() == std::string("NK_ERROR_SHAPE_MISMATCH: ") + nk_last_error());
    }
}

TEST_CASE("threads, parts and progress") {
    Matrix<f32> a(256, 256); // enough work to be shared out
    std::generate(a.begin(), a.end(), [next = 0]() mutable { return static_cast<f32>(next++ % 7); });
    const Numbers alone = numbers(dots(a, a));

    Pool first(2);
    const Pool pool = std::move(first);
    CHECK(pool.threads() == 2);
    CHECK(first.threads() == 1);
    CHECK((numbers(dots(a, a, pool)) == alone));

    std::size_t tasks = 0;
    const HostExecutor host(3, [&tasks](std::size_t count, Task task) {
        std::vector<std::thread> threads;
        for (std::size_t index = 0; index < count; ++index) threads.emplace_back(task, index);
        for (std::thread &thread : threads) thread.join();
        tasks += count;
    });
    CHECK((numbers(dots(a, a, host)) == alone));
    CHECK(tasks > 1);

    Matrix<f64> shared(256, 256);
    dots_into(a, a, shared, Options().part(1, 2));
    CHECK((numbers(shared) != alone));
    dots_into(a, a, shared, Options().part(0, 2));
    CHECK((numbers(shared) == alone));

    double last = 0;
    dots(a, a, Options(pool).progress([&last](double done) { last = done; }));
    CHECK(last == 1);
    CHECK_STATUS(NK_SUCCESS, dots(a, a, Options().progress([](double) { return true; })));
    CHECK_STATUS(NK_ERROR_CANCELLED, dots(a, a, Options().progress([](double) { return false; })));
    struct Interrupted {};
    CHECK_THROWS_AS(dots(a, a, Options(pool).progress([](double) { throw Interrupted(); })), Interrupted);
    CHECK((numbers(dots(a, a, pool)) == alone));
}
